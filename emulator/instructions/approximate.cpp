// The models of v_exp, v_log, v_rcp, v_rsq, v_sqrt, v_sin and v_cos. The function is computed in f64, and the
// model rounds that within the documented error: 0.51 ulp in f16, 1 ulp in f32, and 2^29 ulp in f64. The
// manuals give none for v_sin and v_cos, which are taken to be like the rest. A result that is exact stays
// so, as in all of the manuals' examples.
#include "emulator/instructions/approximate.hpp"

#include <numbers>

#include "emulator/instructions/lanewise.hpp"

namespace ulpgate::emulator {
namespace {

// c(0) + c(1) x + ... with `terms` terms, in straight-line code.
template <int terms, auto coefficient, int k = 0>
[[gnu::always_inline]] inline double series(double x) {
  constexpr double own = coefficient(k);
  if constexpr (k + 1 == terms) {
    return own;
  } else {
    return std::fma(series<terms, coefficient, k + 1>(x), x, own);
  }
}

constexpr double inverse_factorial(int k) { return k == 0 ? 1 : inverse_factorial(k - 1) / k; }
constexpr double of_atanh(int k) { return 1.0 / (2 * k + 1); }
constexpr double of_sine(int k) { return inverse_factorial(2 * k + 1); }
constexpr double of_cosine(int k) { return inverse_factorial(2 * k); }

// The C library's functions would be several times slower, as they cannot be vectorised. These are Taylor
// series with a relative error below 2^-45, for arguments that an f32 can hold.
constexpr auto two_to_the = [](double x) {
  const double bounded = std::min(200.0, std::max(-200.0, x));
  const double whole = std::nearbyint(bounded);
  const double value = series<12, inverse_factorial>((bounded - whole) * std::numbers::ln2) *
                       power_of_two<double>(static_cast<i32>(whole));
  return std::isnan(x) ? x + x : value;
};

constexpr auto binary_logarithm = [](double x) {
  const i32 exponent = exponent_field(x * std::numbers::sqrt2) - 1023;
  const double near_one = x * power_of_two<double>(-exponent);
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
u32 errs_upward(Model model, double x) {
  u32 hash = static_cast<u32>(bits_of(x) >> 29 ^ bits_of(x)) * 0x9e3779b1;
  hash = (hash ^ hash >> 15) * 0x85ebca6b;
  return (model == Model::up ? 1 : 0) | (model == Model::scattered ? hash >> 31 : 0);
}

Half within_error(Half /*x*/, double value, u32 upward) {
  const double ulp = power_of_two<double>(std::clamp(exponent_field(value) - 1023, -14, 16) - 10);
  return {std::copysign(value + (upward != 0 ? 0.0099 : -0.0099) * ulp, value)};
}

float within_error(float /*x*/, double value, u32 upward) {
  const auto nearest = static_cast<float>(value);
  const bool is_on_other_side = upward != 0 ? nearest < value : nearest > value;
  const u32 step = (upward != 0) == (value > 0) ? 1 : -1;
  return both(is_on_other_side, !is_zero_or_not_finite(nearest))
             ? std::bit_cast<float>(bits_of(nearest) + step)
             : nearest;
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
};

template <class T, class Function, unsigned quirks>
void run_model(Wave& wave, const Instruction& instruction) {
  if (wave.exec() == 0) return;
  wave.approximations |= static_cast<u32>(instruction.offset);
  const Source<T> source(wave, instruction.operands[1]);
  Lanes<double> arguments;
  Lanes<double> values;
  for (int lane = 0; lane < lane_count; ++lane) {
    if constexpr (std::is_same_v<T, Half>) {
      arguments[lane] = source[lane].value;
    } else {
      arguments[lane] = (quirks & flushes_always) != 0 ? flushed(source[lane]) : source[lane];
    }
    values[lane] = Function{}(arguments[lane]);
  }
  Lanes<T> results;
  const Model model = wave.model;
  if (model == Model::nearest) {
    for (int lane = 0; lane < lane_count; ++lane) results[lane] = T(values[lane]);
  } else {
    for (int lane = 0; lane < lane_count; ++lane) {
      results[lane] = within_error(T{}, values[lane], errs_upward(model, arguments[lane]));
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

// The instruction's offset holds its bit.
void note_name(Instruction& instruction) {
  for (const std::string_view name : approximation_names) {
    if (instruction.text.starts_with(name)) instruction.offset = static_cast<i32>(approximation_bit(name));
  }
}

template <class T, unsigned quirks = none, class Function>
Opcode modelled(Function /*function*/) {
  return opcode_giving<T>(run_model<T, Function, quirks>, 1)
      .rounding_by(RoundingField::none)
      .prepared_by(note_name);
}

}  // namespace

void add_approximate(Opcodes& table) {
  table["v_exp_f16"] = modelled<Half>(two_to_the);
  table["v_exp_f32"] = modelled<float, flushes_always>(two_to_the);
  table["v_log_f16"] = modelled<Half>(binary_logarithm);
  table["v_log_f32"] = modelled<float, flushes_always>(binary_logarithm);
  table["v_sin_f16"] = modelled<Half>(sine_of_turns<0>);
  table["v_sin_f32"] = modelled<float>(sine_of_turns<0>);
  table["v_cos_f16"] = modelled<Half>(sine_of_turns<1>);
  table["v_cos_f32"] = modelled<float>(sine_of_turns<1>);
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
