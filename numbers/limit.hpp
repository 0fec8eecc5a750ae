// How large an error may be.
#pragma once

#include <cstdint>

#include "numbers/error.hpp"

namespace ulpgate {

// An error passes by any one of the measures that are set.
struct Limit {
  static constexpr double unset = -1;

  double max_ulp = unset;
  double max_steps = unset;
  double steps_per_abs_x = 0;  // adds floor(|x| * this) to max_steps
  double max_abs = unset;
  double max_rel = unset;
  double max_nearby_ulp = unset;
  bool bit_exact = false;
  bool allow_ftz = false;
  std::uint8_t allowed_mismatches = 0;
  // Only for a known failure's ceiling.
  double least_output = 0;  // the sizes of the outputs that it admits; a NaN has none
  double largest_output = inf;
  std::int8_t output_sign = 0;  // 1 or -1 if they all have that sign, zeros included
  bool wrong_sign = false;      // it admits the right result with the other sign
  bool any_output = false;

  constexpr bool is_bounded() const {
    return bit_exact || max_ulp >= 0 || max_steps >= 0 || max_abs >= 0 || max_rel >= 0 || max_nearby_ulp >= 0;
  }
  constexpr bool allows(Mismatch kind) const {
    return ((allowed_mismatches >> static_cast<int>(kind)) & 1) != 0;
  }
  constexpr void allow(Mismatch kind) { allowed_mismatches |= 1U << static_cast<int>(kind); }
};

// Whether an error's size meets a limit at first argument x. A limit without a bound is met by nothing.
ULPGATE_PORTABLE bool meets(const Limit& limit, const Error& error, double x) {
  const double extra_steps = is_finite(x) ? magnitude(x) * limit.steps_per_abs_x : 0;
  return (limit.bit_exact && error.steps == 0) || error.ulp <= limit.max_ulp ||
         (limit.max_steps >= 0 && static_cast<double>(error.steps) - limit.max_steps <= extra_steps) ||
         error.absolute <= limit.max_abs || error.relative <= limit.max_rel ||
         error.nearby_ulp <= limit.max_nearby_ulp;
}

}  // namespace ulpgate
