#include "references/big.hpp"

#include <algorithm>
// Last, since FLINT defines macros such as `ulong`.
#include <flint/flint.h>

namespace ulpgate::references {
namespace {

// Stands for any exponent beyond it, and keeps later arithmetic on exponents from overflowing.
constexpr int farthest_exponent = 1 << 20;
constexpr double last_bit = 0x1p-105;

}  // namespace

void free_caches_at_thread_exit() {
  struct Caches {
    ~Caches() { flint_cleanup(); }  // which frees MPFR's too
  };
  thread_local const Caches caches;
}

Exact from_truncated(mpfr_srcptr value, int ternary) {
  free_caches_at_thread_exit();
  const double sign = mpfr_signbit(value) != 0 ? -1 : 1;
  if (mpfr_nan_p(value) != 0) return {not_a_number};
  if (mpfr_inf_p(value) != 0) return {sign * inf};
  if (mpfr_zero_p(value) != 0)
    return ternary == 0 ? Exact{sign * 0} : Exact{sign, sign * last_bit, -farthest_exponent};

  // The 106 bits stand at the top of two limbs.
  static_assert(GMP_NUMB_BITS == 64);
  const auto* limbs = static_cast<const mp_limb_t*>(mpfr_custom_get_significand(value));
  const Bits head = limbs[1] >> 11;
  const Bits tail = ((limbs[1] & 0x7ff) << 42) | (limbs[0] >> 22) | (ternary != 0 ? 1 : 0);
  return {sign * static_cast<double>(head) * 0x1p-52, sign * static_cast<double>(tail) * last_bit,
          static_cast<int>(
              std::clamp<mpfr_exp_t>(mpfr_get_exp(value) - 1, -farthest_exponent, farthest_exponent))};
}

Exact just_over(double value) { return from_truncated(Big(exact_bits, value), 1); }

Exact just_under(double value) {
  Big number(exact_bits, value);
  (value > 0 ? mpfr_nextbelow : mpfr_nextabove)(number);
  return from_truncated(number, 1);
}

Exact overflowing(double sign) { return {sign, sign * last_bit, farthest_exponent}; }

Truth settle(const std::function<bool(mpfr_ptr)>& approximate) {
  constexpr mpfr_prec_t work_limit = 4096;
  for (mpfr_prec_t precision = 192; precision <= work_limit; precision *= 2) {
    Big value(precision);
    if (!approximate(value) || mpfr_regular_p(value) == 0) return std::nullopt;
    if (mpfr_can_round(value, precision - guard_bits, MPFR_RNDN, MPFR_RNDZ, exact_bits) == 0) continue;
    Big truncated(exact_bits);
    mpfr_set(truncated, value, MPFR_RNDZ);
    return from_truncated(truncated, 1);
  }
  return std::nullopt;
}

}  // namespace ulpgate::references
