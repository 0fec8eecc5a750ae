#include "references/bessel_orders.hpp"

#include <algorithm>
#include <cmath>

namespace ulpgate::references {
namespace {

using OfOrder = int (*)(mpfr_ptr, long, mpfr_srcptr, mpfr_rnd_t);

constexpr long largest_order = 1024;

// F(k + 1) = 2k / x F(k) - F(k - 1). As k grows, Y does not shrink, nor does J until k reaches x. So each
// step adds only a few roundings of the function's amplitude. Beside a zero the value is smaller than that,
// and the spare bits make up for it.
Truth by_upward_recurrence(OfOrder function, long n, double x) {
  return settle([&](mpfr_ptr value) {
    constexpr mpfr_prec_t spare_bits = 80;
    const mpfr_prec_t bits = mpfr_get_prec(value) + spare_bits;
    const Big argument(53, x);
    Big before(bits);
    Big current(bits);
    Big product(bits);
    function(before, 0, argument, MPFR_RNDN);
    function(current, 1, argument, MPFR_RNDN);
    for (long k = 1; k < n; ++k) {
      mpfr_mul_si(product, current, 2 * k, MPFR_RNDN);
      mpfr_div(product, product, argument, MPFR_RNDN);
      mpfr_sub(before, product, before, MPFR_RNDN);
      mpfr_swap(before, current);
    }
    mpfr_set(value, current, MPFR_RNDN);
    mpfr_mul_2si(before, before, -spare_bits, MPFR_RNDN);
    return mpfr_cmpabs(current, before) > 0;
  });
}

// The recurrence is used only where |x| is at least `stable_from`.
Truth of_any_order(OfOrder function, double order, double x, double stable_from) {
  if (order != std::floor(order) || magnitude(order) > 0x1p31) return exactly(not_a_number);
  // MPFR is never given a negative order, with which it can run out of memory for a large x.
  const auto n = static_cast<long>(magnitude(order));
  if (n > largest_order && is_finite(x) && x != 0) return std::nullopt;
  Truth truth;
  // MPFR's own can take seconds here, where x is too small for its asymptotic series.
  if (n >= 16 && std::max(stable_from, 64.0) <= magnitude(x) && magnitude(x) <= order * order) {
    truth = by_upward_recurrence(function, n, x);
  } else {
    Big result(exact_bits);
    const int ternary = function(result, n, Big(53, x), MPFR_RNDZ);
    truth = from_truncated(result, ternary);
  }
  if (truth && order < 0 && n % 2 != 0) return Exact{-truth->head, -truth->tail, truth->exponent};
  return truth;
}

}  // namespace

Truth jn(double n, double x) { return of_any_order(mpfr_jn, n, x, magnitude(n)); }
Truth yn(double n, double x) { return x < 0 ? exactly(not_a_number) : of_any_order(mpfr_yn, n, x, 0); }

}  // namespace ulpgate::references
