// Screens for Bessel functions of orders 0 and 1. The f64 libraries are of no use here: near the zeros, and
// for large x, they promise only an absolute error.
#include "screens/functions/half_turns.hpp"
#include "screens/rows.hpp"

namespace ulpgate::screen {
namespace {

constexpr double series_end = 2;
constexpr double asymptotic_start = 32;
// Where three terms of a series in x or in 1/x are enough.
constexpr double near_zero = 0x1p-9;
constexpr double near_infinity = 0x1p18;
// Of a sum, relative to the size of its terms.
constexpr double sum_error = 0x1p-48;

enum class BesselKind : std::uint8_t { j, y };

// J for sign = -1 and I for sign = 1, by the power series.
template <int order, int terms>
ULPGATE_DEVICE Real power_series(Real x, double sign) {
  const Real step = x * x * (sign / 4);
  Real sum = 1;
  for (int k = terms - 1; k > 0; --k) sum = f64::fma(sum, step * (1.0 / (k * (k + order))), 1);
  return order == 0 ? sum : sum * x * 0.5;
}

ULPGATE_DEVICE Real log_factor(Real x) { return f64::log(x * 0.5) + euler_gamma; }

template <int order, int terms>
ULPGATE_DEVICE Enclosure y_series(Real x) {
  const Real step = x * x * -0.25;
  Real term = order == 0 ? Real(1) : x * 0.5;
  double harmonic = order * 0.5;  // the mean of the harmonic numbers k and k + order
  Real plain = term;
  Real weighted = term * harmonic;
  for (int k = 1; k < terms; ++k) {
    term = term * step * (1.0 / (k * (k + order)));
    harmonic += 0.5 / k + 0.5 / (k + order);
    plain = plain + term;
    weighted = f64::fma(term, harmonic, weighted);
  }
  const Real value = (log_factor(x) * plain - weighted - (order == 0 ? Real(0) : 1 / x)) * (2 / pi);
  return within(value, (f64::abs(value) + 0.5) * sum_error);
}

// Miller's backward recurrence, normalised by 1 = J0 + 2 J2 + 2 J4 + ..., with Neumann's series for Y.
template <BesselKind kind, int order>
ULPGATE_DEVICE Enclosure recurrence(Real x) {
  const Real two_over_x = 2 / x;
  Real even = 1;  // J of order 2k, and of order 2k + 1, up to a common factor
  Real odd = 0;
  Real norm = 0;
  Real neumann = 0;
  for (int k = 40; k > 0; --k) {
    const Real lower_odd = f64::fma(two_over_x * (2.0 * k), even, -odd);
    norm = norm + even;
    neumann = f64::fma(order == 0 ? even * -2 : lower_odd - odd, (k % 2 == 0 ? 1.0 : -1.0) / k, neumann);
    even = f64::fma(two_over_x * (2.0 * k - 1), lower_odd, -even);
    odd = lower_odd;
  }
  const Real j = order == 0 ? even : odd;
  const Real scaled_value =
      kind == BesselKind::j ? j
                            : (log_factor(x) * j + neumann - (order == 0 ? Real(0) : even / x)) * (2 / pi);
  return within(scaled_value / (2 * norm + even), sum_error);
}

// The ratio of terms k and k - 1 of Hankel's expansions, without the 1/x.
constexpr double hankel_ratio(int order, int k) {
  return (4.0 * order * order - (2 * k - 1) * (2 * k - 1)) / (8 * k);
}

template <BesselKind kind, int order, int pairs>
ULPGATE_DEVICE Enclosure hankel(Real x) {
  const Real reciprocal = 1 / x;
  const Real step = -reciprocal * reciprocal;
  Real p = 1;
  Real q = 1;
  for (int k = 2 * pairs - 2; k > 0; k -= 2) {
    p = f64::fma(p, step * (hankel_ratio(order, k) * hankel_ratio(order, k - 1)), 1);
    q = f64::fma(q, step * (hankel_ratio(order, k) * hankel_ratio(order, k + 1)), 1);
  }
  constexpr double phase = (kind == BesselKind::j ? 0.25 : -0.25) - 0.5 * order;
  const Real leading = p * sine(reduce(x, phase));
  const Real correction = q * reciprocal * hankel_ratio(order, 1) * sine(reduce(x, phase + 0.5));
  const Real amplitude = f64::sqrt(reciprocal * (2 / pi));
  return within(amplitude * (leading + correction),
                amplitude * f64::fma(f64::abs(leading) + f64::abs(correction), sum_error, 0x1p-82));
}

// For x >= series_end.
template <BesselKind kind, int order>
ULPGATE_DEVICE Enclosure oscillating(Real x) {
  if (x > near_infinity) return x == inf ? exact(0) : hankel<kind, order, 2>(x);
  return x < asymptotic_start ? recurrence<kind, order>(x) : hankel<kind, order, 9>(x);
}

// J0 and I0 are even, J1 and I1 odd.
template <int order>
ULPGATE_DEVICE Enclosure mirrored(Enclosure at_magnitude, Real x) {
  const Real sign = order == 0 ? Real(1) : f64::copysign(1, x);
  return {at_magnitude.one * sign, at_magnitude.other * sign};
}

// J or I, by `sign` as in power_series, for |x| < series_end.
template <int order>
ULPGATE_DEVICE Enclosure near_origin(Real x, double sign) {
  if (f64::abs(x) < 2 * second_order) return beside(order == 0 ? Real(1) : x * 0.5, f64::abs(x) * sign);
  return around(f64::abs(x) < near_zero ? power_series<order, 3>(x, sign) : power_series<order, 13>(x, sign));
}

template <int order>
ULPGATE_DEVICE Enclosure first_kind(Real x) {
  if (f64::abs(x) < series_end) return near_origin<order>(x, -1);
  return mirrored<order>(oscillating<BesselKind::j, order>(f64::abs(x)), x);
}

template <int order>
ULPGATE_DEVICE Enclosure second_kind(Real x) {
  if (x <= 0) return x == 0 ? exact(-inf) : undefined();
  if (x < series_end) return x < near_zero ? y_series<order, 3>(x) : y_series<order, 13>(x);
  return oscillating<BesselKind::y, order>(x);
}

// I(x) / e^x, for x >= asymptotic_start.
template <int order>
ULPGATE_DEVICE Real scaled_asymptotic(Real x) {
  const Real step = -1 / x;
  Real series = 1;
  ULPGATE_UNROLL
  for (int k = 16; k > 0; --k) series = f64::fma(series, step * hankel_ratio(order, k), 1);
  return series / f64::sqrt(2 * pi * x);
}

template <int order>
ULPGATE_DEVICE Enclosure scaled_modified(Real x) {
  const Real size = f64::abs(x);
  if (size < first_order) return beside(order == 0 ? Real(1) : x * 0.5, -size);
  if (size >= asymptotic_start) return mirrored<order>(around(scaled_asymptotic<order>(size)), x);
  return around((size < series_end ? power_series<order, 13>(x, 1) : power_series<order, 56>(x, 1)) *
                f64::exp(-size));
}

template <int order>
ULPGATE_DEVICE Enclosure modified(Real x) {
  const Real size = f64::abs(x);
  if (size < series_end) return near_origin<order>(x, 1);
  if (size < asymptotic_start) return around(power_series<order, 56>(x, 1));
  if (size > 145) return mirrored<order>(size == inf ? exact(size) : overflow(1), x);
  return mirrored<order>(around(f64::exp(size) * scaled_asymptotic<order>(size)), x);
}

ULPGATE_SCREEN(j0) { return first_kind<0>(x); }
ULPGATE_SCREEN(j1) { return first_kind<1>(x); }
ULPGATE_SCREEN(y0) { return second_kind<0>(x); }
ULPGATE_SCREEN(y1) { return second_kind<1>(x); }
ULPGATE_SCREEN(bessel_i0) { return modified<0>(x); }
ULPGATE_SCREEN(bessel_i1) { return modified<1>(x); }
ULPGATE_SCREEN(bessel_i0e) { return scaled_modified<0>(x); }
ULPGATE_SCREEN(bessel_i1e) { return scaled_modified<1>(x); }

}  // namespace
}  // namespace ulpgate::screen
