#include "references/bessel_orders.hpp"

#include <cmath>

namespace ulpgate::references {
namespace {

constexpr double largest_order = 1024;

bool is_an_int(double n) { return n == std::floor(n) && magnitude(n) <= 0x1p31; }

Truth of_order_by_mpfr(int (*function)(mpfr_ptr, long, mpfr_srcptr, mpfr_rnd_t), double n, double x) {
  if (!is_an_int(n)) return exactly(not_a_number);
  if (magnitude(n) > largest_order && is_finite(x) && x != 0) return std::nullopt;
  Big result(exact_bits);
  const int ternary = function(result, static_cast<long>(n), Big(53, x), MPFR_RNDZ);
  return from_truncated(result, ternary);
}

// Y(k + 1) = 2k / x Y(k) - Y(k - 1). Y never shrinks as k grows, so each step adds only a few roundings of
// the function's amplitude. Beside a zero the value is smaller than that, and the spare bits make up for it.
Truth yn_by_recurrence(long n, double x) {
  return settle([&](mpfr_ptr value) {
    constexpr mpfr_prec_t spare_bits = 80;
    const mpfr_prec_t bits = mpfr_get_prec(value) + spare_bits;
    const Big argument(53, x);
    Big before(bits);
    Big current(bits);
    Big product(bits);
    mpfr_y0(before, argument, MPFR_RNDN);
    mpfr_y1(current, argument, MPFR_RNDN);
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

}  // namespace

Truth jn(double n, double x) { return of_order_by_mpfr(mpfr_jn, n, x); }

Truth yn(double n, double x) {
  // MPFR's own takes up to a third of a second here, where x is too small for its asymptotic series.
  if (is_an_int(n) && 16 <= n && n <= largest_order && 64 <= x && x <= n * n)
    return yn_by_recurrence(static_cast<long>(n), x);
  return of_order_by_mpfr(mpfr_yn, n, x);
}

}  // namespace ulpgate::references
