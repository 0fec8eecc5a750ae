// The three instructions from which, with a reciprocal and fused multiply-adds, a compiler builds a division.
//
// v_div_scale scales the numerator or the denominator so that no step meets a subnormal or overflows, and
// sets a flag where that has changed the quotient. v_div_fmas is the last step, which then scales the
// quotient back. v_div_fixup puts in the results for zeros, infinities and NaNs.
//
// AMD's manuals contradict themselves here. They have v_div_scale change a quotient by 2^64 or 2^-64, and
// v_div_fmas undo that with 2^32, and they scale a huge denominator up until it overflows. LLVM documents the
// whole sequence as correctly rounded, which leaves one reading of each. They are marked below.
#include <cfenv>

#include "emulator/instructions/lanewise.hpp"

namespace ulpgate::emulator {
namespace {

template <class T>
constexpr T scale_up = sizeof(T) == 4 ? 0x1p64 : 0x1p128;

template <class T>
struct Scaling {
  T of_denominator;
  T of_numerator;
};

template <class T>
Scaling<T> scaling_for(T denominator, T numerator) {
  constexpr T least_normal = std::numeric_limits<T>::min();
  constexpr T up = scale_up<T>;
  const bool quotient_is_huge =
      exponent_field(numerator) - exponent_field(denominator) >= (sizeof(T) == 4 ? 96 : 768);
  const bool quotient_is_tiny = std::abs(numerator / denominator) < least_normal;
  const bool denominator_is_tiny = std::abs(denominator) < least_normal;
  const bool reciprocal_is_tiny = std::abs(denominator) > 1 / least_normal;
  const bool numerator_is_tiny = exponent_field(numerator) <= (sizeof(T) == 4 ? 23 : 53);
  if (quotient_is_huge) return {up, 1};
  if (denominator_is_tiny) return {up, up};
  if (reciprocal_is_tiny) return {1 / up, quotient_is_tiny ? 1 : 1 / up};  // the first reading
  if (quotient_is_tiny) return {1, up};
  return numerator_is_tiny ? Scaling<T>{up, up} : Scaling<T>{1, 1};
}

template <class T>
void div_scale(Wave& wave, const Instruction& instruction) {
  const Source<T> scaled(wave, instruction.operands[2]);
  const Source<T> denominators(wave, instruction.operands[3]);
  const Source<T> numerators(wave, instruction.operands[4]);
  Lanes<T> results;
  Lanes<Flag> flags;
  for (int lane = 0; lane < lane_count; ++lane) {
    const T denominator = denominators[lane];
    const auto [of_denominator, of_numerator] = scaling_for(denominator, numerators[lane]);
    const bool has_zero = (denominator == 0) | (numerators[lane] == 0);
    const T result = scaled[lane] * (scaled[lane] == denominator ? of_denominator : of_numerator);
    results[lane] = has_zero ? invalid_result<T> : result;
    flags[lane] = {static_cast<u32>(!has_zero & (of_denominator != of_numerator))};
  }
  write_lanes(wave, instruction, instruction.operands[0], results);
  write_lanes(wave, instruction, instruction.operands[1], flags);
}

// (x * y + z) * scale with one rounding, though the result may be subnormal. The sum is first rounded to odd
// in a wider type: of the two numbers on either side of it, that is the one whose last bit is set.
template <class T>
T scaled_fma(T x, T y, T z, T scale) {
  using Wide = std::conditional_t<sizeof(T) == 4, double, long double>;
  const int mode = std::fegetround();
  const auto rounded = [&](int direction) {
    std::fesetround(direction);
    const volatile Wide first = x;
    const volatile Wide sum = std::fma(first, Wide{y}, Wide{z});
    return Wide{sum};
  };
  const Wide below = rounded(FE_DOWNWARD);
  const Wide above = rounded(FE_UPWARD);
  std::fesetround(mode);
  u8 lowest_byte = 0;
  std::memcpy(&lowest_byte, &below, 1);
  const volatile Wide odd = lowest_byte % 2 != 0 ? below : above;
  return static_cast<T>(odd * scale);
}

template <class T>
void div_fmas(Wave& wave, const Instruction& instruction) {
  // The remainder may be subnormal, and counts even in a mode that flushes.
  Lanes<T> x;
  Lanes<T> y;
  Lanes<T> quotient;
  read_unflushed_lanes(wave, instruction.operands[1], x);
  read_unflushed_lanes(wave, instruction.operands[2], y);
  read_unflushed_lanes(wave, instruction.operands[3], quotient);
  Lanes<T> results;
  for (int lane = 0; lane < lane_count; ++lane) results[lane] = std::fma(x[lane], y[lane], quotient[lane]);
  const bool rounds_to_nearest = !wave.mode.has(Mode::rounding_bits);
  for_each_lane_in(wave.pair(vcc_register) & wave.exec(), [&](int lane) {
    // The second reading: a quotient that was scaled down is still large, and one that was scaled up still
    // small.
    if (exponent_field(quotient[lane]) > Layout<T>::bias) {
      results[lane] *= scale_up<T>;
    } else if (sizeof(T) == 4 && rounds_to_nearest) {
      results[lane] =
          static_cast<T>(sum_rounded_to_odd(double{x[lane]} * y[lane], quotient[lane]) / scale_up<T>);
    } else {
      results[lane] = scaled_fma(x[lane], y[lane], quotient[lane], 1 / scale_up<T>);
    }
  });
  write_lanes(wave, instruction, instruction.operands[0], results);
}

template <class T>
T fixed_quotient(T quotient, T denominator, T numerator) {
  using Limits = std::numeric_limits<T>;
  const T sign = std::copysign(T{1}, numerator) * std::copysign(T{1}, denominator);
  // These two are products, so that they round as the mode says.
  const T underflow = sign * Limits::min() * Limits::min();
  const T overflow = sign * Limits::max() * Limits::max();
  const bool underflows =
      exponent_field(numerator) - exponent_field(denominator) < (sizeof(T) == 4 ? -150 : -1075);
  // The steps overflow where the quotient is far too large, and then give an infinity or a NaN.
  const bool overflows = exponent_field(quotient) == Layout<T>::top_exponent;
  const T ordinary = underflows ? underflow : overflows ? overflow : std::copysign(quotient, sign);
  // IEEE 754's quotient for zeros, infinities and NaNs is what the manual lists.
  const T special = numerator / denominator;
  return either(is_zero_or_not_finite(numerator), is_zero_or_not_finite(denominator)) ? special : ordinary;
}

// An f16 is divided in f32, where no step overflows, so only the sign and the special cases are mended.
Half fixed_half_quotient(double quotient, double denominator, double numerator) {
  const double special = numerator / denominator;
  return {either(is_zero_or_not_finite(numerator), is_zero_or_not_finite(denominator))
              ? special
              : std::copysign(quotient, special)};
}

}  // namespace

void add_division(Opcodes& table) {
  table["v_div_scale_f32"] = {div_scale<float>, 5, writes_carry};
  table["v_div_scale_f64"] = {div_scale<double>, 5, writes_carry};
  table["v_div_fmas_f32"] = opcode_giving<float>(div_fmas<float>, 3);
  table["v_div_fmas_f64"] = opcode_giving<double>(div_fmas<double>, 3);
  const auto fixup = [](auto quotient, auto denominator, auto numerator) {
    return fixed_quotient(quotient, denominator, numerator);
  };
  table["v_div_fixup_legacy_f16"] = lanewise([](Half quotient, Half denominator, Half numerator) {
    return fixed_half_quotient(quotient.value, denominator.value, numerator.value);
  });
  table["v_div_fixup_f16"] = table["v_div_fixup_legacy_f16"].with(keeps_other_half);
  table["v_div_fixup_f32"] = lanewise_in<float, 3>(fixup);
  table["v_div_fixup_f64"] = lanewise_in<double, 3>(fixup);
}

}  // namespace ulpgate::emulator
