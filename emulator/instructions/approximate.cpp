// The models of v_exp, v_log, v_rcp, v_rsq, v_sqrt, v_sin and v_cos. The function is computed in f64, and the
// model rounds that within the documented error: 0.51 ulp in f16, 1 ulp in f32, and 2^29 ulp in f64. A result
// that is exact stays so, as in all of the manuals' examples.
#include "emulator/instructions/approximate.hpp"

#include <numbers>

#include "emulator/instructions/lanewise.hpp"

namespace ulpgate::emulator {
namespace {

// c(0) + c(1) x + ... with `terms` terms. The even and the odd terms are summed apart, and so on, since the
// processor can then do many steps at once.
template <int terms, auto coefficient, int first = 0, int stride = 1>
[[gnu::always_inline]] inline double series(double x) {
  if constexpr (first + stride >= terms) {
    constexpr double only = coefficient(first);
    return only;
  } else {
    return std::fma(series<terms, coefficient, first + stride, 2 * stride>(x * x), x,
                    series<terms, coefficient, first, 2 * stride>(x * x));
  }
}

constexpr double inverse_factorial(int k) { return k == 0 ? 1 : inverse_factorial(k - 1) / k; }
constexpr double of_atanh(int k) { return 1.0 / (2 * k + 1); }
constexpr double of_sine(int k) { return inverse_factorial(2 * k + 1); }
constexpr double of_cosine(int k) { return inverse_factorial(2 * k); }

// The C library's functions would be several times slower, as they cannot be vectorised. These are Taylor
// series with a relative error below 2^-45, for arguments that an f32 can hold.
constexpr auto two_to_the = [](double x) {
  // Adding this rounds to a whole number, which is then in the sum's lowest bits, with an exponent's bias.
  constexpr double shifter = 0x1.8p52 + 1023;
  // The powers of a tiny argument would be subnormal, and slow.
  const double bounded = std::abs(x) < 0x1p-60 ? 0 : clamped(x, -200.0, 200.0);
  const double shifted = bounded + shifter;
  const double value = series<12, inverse_factorial>((bounded - (shifted - shifter)) * std::numbers::ln2) *
                       std::bit_cast<double>(bits_of(shifted) << 52);
  return std::isnan(x) ? x + x : value;
};

constexpr auto binary_logarithm = [](double x) {
  const u64 field = bits_of(x * std::numbers::sqrt2) >> 52;
  const double exponent = std::bit_cast<double>(bits_of(0x1p52) | field) - (0x1p52 + 1023);
  const double near_one = x * std::bit_cast<double>((2046 - field) << 52);
  const double ratio = (near_one - 1) / (near_one + 1);
  const double value = exponent + 2 * std::numbers::log2e * ratio * series<9, of_atanh>(ratio * ratio);
  const double at_an_edge = x == 0  ? -std::numeric_limits<double>::infinity()
                            : x < 0 ? invalid_result<double>
                                    : x + x;
  return either(is_zero_or_not_finite(x), x < 0) ? at_an_edge : value;
};

// The sine of x turns and a number of quarter turns.
template <int quarters_ahead>
constexpr auto sine_of_turns = [](double x) {
  const double within_a_turn = x - std::nearbyint(x);
  const double quarters = std::nearbyint(4 * within_a_turn);
  const double angle = (within_a_turn - quarters / 4) * (2 * std::numbers::pi);
  const i32 quadrant = static_cast<i32>(std::isnan(quarters) ? 0 : quarters) + quarters_ahead;
  const double cosine = series<8, of_cosine>(-angle * angle);
  const double sine = angle * series<8, of_sine>(-angle * angle);
  const double size = (quadrant & 1) != 0 ? cosine : sine;
  const double value = (quadrant & 2) != 0 ? 0 - size : size;
  const double at_an_edge = std::isnan(x) ? x + x : invalid_result<double>;
  return std::isnan(quarters) ? at_an_edge : quarters_ahead == 0 && x == 0 ? x : value;
};

constexpr auto reciprocal = [](double x) { return 1 / x; };
constexpr auto square_root = [](double x) { return std::sqrt(x); };
constexpr auto reciprocal_square_root = [](double x) { return 1 / std::sqrt(x); };

// Whether the model errs upward for this argument.
template <class T>
u32 errs_upward(Model model, T x) {
  u32 hash = static_cast<u32>(bits_of(x) >> 29 ^ bits_of(x)) * 0x9e3779b1;
  hash = (hash ^ hash >> 15) * 0x85ebca6b;
  return (model == Model::up ? 1 : 0) | (model == Model::scattered ? hash >> 31 : 0);
}

Half within_error(Half /*x*/, double value, u32 upward) {
  const double ulp = power_of_two<double>(clamped(exponent_field(value) - 1023, -14, 16) - 10);
  return {std::copysign(value + (upward != 0 ? 0.0099 : -0.0099) * ulp, value)};
}

float within_error(float /*x*/, double value, u32 upward) {
  const auto nearest = static_cast<float>(value);
  // Scaled, since the difference may be too small for an f32. Only its sign matters.
  const auto shortfall = static_cast<float>((value - nearest) * 0x1p100);
  const bool moves = both((upward != 0 ? shortfall : -shortfall) > 0, !is_zero_or_not_finite(nearest));
  const u32 step = upward != bits_of(nearest) >> 31 ? 1 : -1;
  return std::bit_cast<float>(bits_of(nearest) + (moves ? step : 0));
}

// Keeps 24 significant bits, of a subnormal too.
double within_error(double /*x*/, double value, u32 upward) {
  constexpr u64 dropped = (u64{1} << 29) - 1;
  const double scale = std::abs(value) < 1 ? 0x1p64 : 1;
  const u64 carry = (upward != 0) == (value > 0) ? dropped : 0;
  const double rounded = std::bit_cast<double>((bits_of(value * scale) + carry) & ~dropped) / scale;
  return either(is_zero_or_not_finite(value), is_zero_or_not_finite(rounded)) ? value : rounded;
}

enum Quirk : u8 {
  none = 0,
  flushes_always = 1,
  // Newton's method makes a reciprocal correctly rounded from any close guess, except for a significand of
  // all ones. The manual promises that it does for v_rcp_f32, and LLVM that f64's division is correctly
  // rounded. So for that significand the hardware's guess must be good enough, and every model is exact.
  converges = 2,
  // No error is documented for v_sin and v_cos. Such hardware usually has an absolute error, which beside a
  // zero is many ulps. So the models add half an ulp of 1, or within the first quarter turn, a part of that.
  errs_absolutely = 4,
};

template <class T, class Function, unsigned quirks>
void run_model(Wave& wave, const Instruction& instruction) {
  if (wave.exec() == 0) return;
  wave.approximations |= instruction.approximation;
  const Source<T> source(wave, instruction.operands[1]);
  using Number = std::conditional_t<std::is_same_v<T, Half>, double, T>;
  Lanes<Number> arguments;
  for (int lane = 0; lane < lane_count; ++lane) {
    if constexpr (std::is_same_v<T, Half>) {
      arguments[lane] = source[lane].value;
    } else {
      arguments[lane] = (quirks & flushes_always) != 0 ? flushed(source[lane]) : source[lane];
    }
  }
  Lanes<double> values;
  compute_lanes(Function{}, values.data(), arguments.data());
  Lanes<T> results;
  const Model model = wave.model;
  if (model == Model::nearest) {
    for (int lane = 0; lane < lane_count; ++lane) results[lane] = T(values[lane]);
  } else {
    for (int lane = 0; lane < lane_count; ++lane) {
      const u32 upward = errs_upward(model, arguments[lane]);
      if constexpr ((quirks & errs_absolutely) != 0) {
        const double error = clamped(4.0 * std::abs(arguments[lane]), 0.0, 1.0) * 0x1p-24;
        const double moved = clamped(values[lane] + (upward != 0 ? error : -error), -1.0, 1.0);
        const bool is_exact = either(is_zero_or_not_finite(values[lane]), std::abs(values[lane]) == 1);
        values[lane] = is_exact ? values[lane] : moved;
      }
      results[lane] = within_error(T{}, values[lane], upward);
      if constexpr ((quirks & converges) != 0) {
        const bool is_all_ones =
            std::abs(significand_of(source[lane])) == 1 - std::numeric_limits<T>::epsilon() / 2;
        results[lane] = is_all_ones ? static_cast<T>(values[lane]) : results[lane];
      }
    }
  }
  if constexpr ((quirks & flushes_always) != 0) {
    for (T& result : results) result = flushed(result);
  }
  write_lanes(wave, instruction, instruction.operands[0], results);
}

template <class T, unsigned quirks = none, class Function>
Opcode modelled(Function /*function*/) {
  return opcode_giving<T>(run_model<T, Function, quirks>, 1)
      .rounding_by(RoundingField::none)
      .prepared_by(note_approximation);
}

}  // namespace

void note_approximation(Instruction& instruction) {
  for (const std::string_view name : approximation_names) {
    if (instruction.text.starts_with(name)) instruction.approximation = approximation_bit(name);
  }
}

void add_approximate(Opcodes& table) {
  table["v_exp_f16"] = modelled<Half>(two_to_the);
  table["v_exp_f32"] = modelled<float, flushes_always>(two_to_the);
  table["v_log_f16"] = modelled<Half>(binary_logarithm);
  table["v_log_f32"] = modelled<float, flushes_always>(binary_logarithm);
  table["v_sin_f16"] = modelled<Half>(sine_of_turns<0>);
  table["v_sin_f32"] = modelled<float, errs_absolutely>(sine_of_turns<0>);
  table["v_cos_f16"] = modelled<Half>(sine_of_turns<1>);
  table["v_cos_f32"] = modelled<float, errs_absolutely>(sine_of_turns<1>);
  table["v_rcp_f16"] = modelled<Half>(reciprocal);
  table["v_rcp_f32"] = table["v_rcp_iflag_f32"] = modelled < float, flushes_always | converges > (reciprocal);
  table["v_rcp_f64"] = modelled<double, converges>(reciprocal);
  table["v_rsq_f16"] = modelled<Half>(reciprocal_square_root);
  table["v_rsq_f32"] = modelled<float, flushes_always>(reciprocal_square_root);
  table["v_rsq_f64"] = modelled<double>(reciprocal_square_root);
  table["v_sqrt_f16"] = modelled<Half>(square_root);
  table["v_sqrt_f32"] = modelled<float, flushes_always>(square_root);
  table["v_sqrt_f64"] = modelled<double>(square_root);
}

}  // namespace ulpgate::emulator
