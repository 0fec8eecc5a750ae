// Screens for conversions from f32, and for expressions that f64 computes exactly.
#include "screens/rows.hpp"

namespace ulpgate::screen {
namespace {

// To nearest, ties to even, in a format with no upper limit.
template <int precision, int emin>
ULPGATE_DEVICE Real rounded(Real x) {
  const double least = power_of_two(emin - precision + 1);
  if (f64::abs(x) < power_of_two(emin)) return f64::rint(x * (1 / least)) * least;
  // Veltkamp's splitting.
  const Real spread = x * (power_of_two(53 - precision) + 1);
  return spread - (spread - x);
}

// `limit` is the largest value that does not round past the format's largest.
template <int precision, int emin>
ULPGATE_DEVICE Enclosure to_fp8(Real x, double limit, Real beyond) {
  return exact(f64::abs(x) <= limit ? rounded<precision, emin>(x) : beyond);
}

ULPGATE_DEVICE Enclosure to_integer(Real x, double lowest, double end) {
  if (x < lowest) return exact(lowest);
  return exact(x > end ? Real(end) : f64::trunc(x) + 0.0);
}

ULPGATE_ANY_ROUNDING_NARROWING_SCREEN(to_f16, f16) { return exact(x); }
ULPGATE_ANY_ROUNDING_NARROWING_SCREEN(to_bf16, bf16) { return exact(x); }
ULPGATE_NARROWING_SCREEN(to_e4m3, f16) { return to_fp8<4, -6>(x, 464, not_a_number); }
ULPGATE_NARROWING_SCREEN(to_e4m3_saturating, f16) { return to_fp8<4, -6>(x, 464, f64::copysign(448, x)); }
ULPGATE_NARROWING_SCREEN(to_e5m2, f16) { return to_fp8<3, -14>(x, 61439.999, x * inf); }
ULPGATE_NARROWING_SCREEN(to_e5m2_saturating, f16) {
  return to_fp8<3, -14>(x, 57344, f64::copysign(57344, x));
}
// Adding zero turns -0, which these formats lack, into +0. Their ties at the top overflow.
ULPGATE_NARROWING_SCREEN(to_e4m3fnuz, f16) {
  return exact(f64::abs(x) < 248 ? rounded<4, -7>(x) + 0.0 : Real(not_a_number));
}
ULPGATE_NARROWING_SCREEN(to_e4m3fnuz_saturating, f16) {
  return exact(f64::abs(x) < 248 ? rounded<4, -7>(x) + 0.0 : f64::copysign(240, x));
}
ULPGATE_NARROWING_SCREEN(to_e5m2fnuz, f16) {
  return exact(f64::abs(x) < 61440 ? rounded<3, -15>(x) + 0.0 : Real(not_a_number));
}
ULPGATE_NARROWING_SCREEN(to_e5m2fnuz_saturating, f16) {
  return exact(f64::abs(x) < 61440 ? rounded<3, -15>(x) + 0.0 : f64::copysign(57344, x));
}

ULPGATE_TOTAL_SCREEN(to_i8, 0) { return to_integer(x, -0x1p7, 0x1p7); }
ULPGATE_TOTAL_SCREEN(to_i16, 0) { return to_integer(x, -0x1p15, 0x1p15); }
ULPGATE_TOTAL_SCREEN(to_i32, 0) { return to_integer(x, -0x1p31, 0x1p31); }
ULPGATE_TOTAL_SCREEN(to_u32, 0) { return to_integer(x, 0, 0x1p32); }

ULPGATE_TOTAL_SCREEN(isnan, 1) { return exact(0); }
ULPGATE_SCREEN(abs) { return exact(f64::abs(x)); }
ULPGATE_SCREEN(triple) { return exact(x * 3); }
ULPGATE_SCREEN(square) { return exact(x * x); }

}  // namespace
}  // namespace ulpgate::screen
