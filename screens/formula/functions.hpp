// The functions that a formula's screen computes directly. Near 0 and near a limit, each keeps the distance
// from the short number that it is close to.
#pragma once

#include "screens/formula/arithmetic.hpp"

namespace ulpgate::screen::formula {

// At least 16 ulps of f64; the libraries document 5 at most.
constexpr double library_error = 0x1p-48;
// Past these, exp and erfc are outside the sizes that are kept.
constexpr double farthest_exponent = 390;
constexpr double farthest_erfc = 19.8;

// The asymptotic series, for x over 16. Its first term left out is under 2^-60 of the sum.
ULPGATE_DEVICE Real far_erfcx(Real x) {
  constexpr double reciprocal_root_pi = 0.5641895835477563;
  const Real step = -0.5 / (x * x);
  Real series = 1;
  for (int k = 17; k > 0; k -= 2) series = f64::fma(series, step * k, 1);
  return series * reciprocal_root_pi / x;
}

// Most of the inputs that need a run of their own are under this size. There a few terms of a Taylor series
// are good to 3 ulps, and take a fraction of a library's time.
constexpr double small_size = 0.0625;
constexpr double erf_slope = 1.1283791670955126;

// The terms left out are under 2^-61 of it.
ULPGATE_DEVICE Real small_erf(Real x) {
  const Real square = x * x;
  const Real higher = f64::fma(f64::fma(-1.0 / 1320, square, 1.0 / 216), square, -1.0 / 42);
  return f64::fma(f64::fma(f64::fma(higher, square, 1.0 / 10), square, -1.0 / 3), square, 1) * erf_slope * x;
}

// The terms left out are under 2^-57 of it.
ULPGATE_DEVICE Real small_expm1(Real x) {
  const Real highest = f64::fma(f64::fma(1.0 / 362880, x, 1.0 / 40320), x, 1.0 / 5040);
  const Real higher = f64::fma(f64::fma(f64::fma(highest, x, 1.0 / 720), x, 1.0 / 120), x, 1.0 / 24);
  return f64::fma(f64::fma(f64::fma(higher, x, 1.0 / 6), x, 0.5), x, 1) * x;
}

ULPGATE_DEVICE_COLD inline Real from_library(Step function, Real x) {
  switch (function) {
    case Step::cbrt:
      return f64::abs(x) == inf || x == 0 ? x : f64::cbrt(x);
    case Step::exp:
      return f64::exp(f64::fmin(f64::fmax(x, -farthest_exponent), farthest_exponent));
    case Step::expm1:
      return f64::abs(x) < small_size ? small_expm1(x) : f64::expm1(x);
    case Step::log:
      return f64::log(x);
    case Step::log1p:
      return x == inf ? x : f64::log1p(x);
    case Step::sin:
      return f64::sin(x);
    case Step::cos:
      return f64::cos(x);
    case Step::asin:
      return f64::asin(x);
    case Step::atan:
      return f64::atan(x);
    case Step::sinh:
      return f64::sinh(f64::fmin(f64::fmax(x, -farthest_exponent), farthest_exponent));
    case Step::asinh:
      return f64::asinh(x);
    case Step::acosh:
      return f64::acosh(x);
    case Step::atanh:
      return f64::atanh(x);
    case Step::erf:
      return f64::abs(x) < small_size ? small_erf(x) : f64::erf(x);
    // These two are negated, so that they rise like the others.
    case Step::far_erfcx:
      return -far_erfcx(x);
    default:
      return -f64::erfc(f64::fmin(x, farthest_erfc));
  }
}

ULPGATE_DEVICE_COLD inline Number rising(Step function, Operand x) {
  const Interval hull = is_exact(x) ? Interval{x.head, x.head} : hull_of(x);
  const Real low = from_library(function, hull.low);
  const Interval image = widened({low, is_exact(x) ? low : from_library(function, hull.high)}, library_error);
  return image.low <= image.high && image.low < inf && image.high > -inf ? number_in(image) : unknown();
}

// Within `series_reach` of 0 a function is x + coefficient * x^order, and the next term is under 2^-43 of the
// last.
struct Series {
  int order = 0;  // for a function that does not begin with x
  double coefficient = 0;
};

ULPGATE_DEVICE double series_reach(int order) { return order == 2 ? +first_order : +second_order; }
constexpr double series_error = 0x1p-42;

ULPGATE_DEVICE Series series_of(Step function) {
  switch (function) {
    case Step::expm1:
      return {2, 0.5};
    case Step::log1p:
      return {2, -0.5};
    case Step::asin:
    case Step::sinh:
      return {3, 1.0 / 6};
    case Step::sin:
    case Step::asinh:
      return {3, -1.0 / 6};
    case Step::atan:
    case Step::tanh:
      return {3, -1.0 / 3};
    case Step::atanh:
      return {3, 1.0 / 3};
    default:
      return {};
  }
}

ULPGATE_DEVICE_COLD inline Number with_series(Step function, Operand x, int order, double coefficient) {
  const Interval hull = hull_of(x);
  if (largest_in(hull) >= series_reach(order)) return rising(function, x);
  if (x.head == 0) return number_in(widened(hull, first_order));
  Interval power = times(hull, hull);
  if (order == 3) power = times(kept(power), hull);
  return number_of(x.head, widened(tail_of(x)) + widened(times(power, coefficient), series_error));
}

ULPGATE_DEVICE Number with_series(Step function, const Number& x) {
  const Series series = series_of(function);
  return with_series(function, x, series.order, series.coefficient);
}

ULPGATE_DEVICE_COLD inline Number exp_of(Operand x) {
  const Interval hull = hull_of(x);
  if (largest_in(hull) < first_order) return number_of(1, widened(hull, first_order));
  if (hull.low > farthest_exponent) return {0, most_kept, inf};
  if (hull.high < -farthest_exponent) return {0, 0, least_bound};
  return largest_in(hull) < 0.25 ? number_of(1, tail_of(rising(Step::expm1, x))) : rising(Step::exp, x);
}

ULPGATE_DEVICE Number expm1_of(const Number& x) {
  return largest_in(hull_of(x)) < 1 ? with_series(Step::expm1, x) : sum(exp_of(x), exactly(-1));
}

ULPGATE_DEVICE Number log1p_of(const Number& x) { return with_series(Step::log1p, x); }

ULPGATE_DEVICE Number log_of(const Number& x) {
  const Interval hull = hull_of(x);
  return hull.low > 0.5 && hull.high < 1.5 ? log1p_of(sum(x, exactly(-1))) : rising(Step::log, x);
}

ULPGATE_DEVICE Number sqrt_of(const Number& x) {
  const Interval hull = hull_of(x);
  if (hull.low < 0) return unknown();
  const Interval roots = widened({f64::sqrt(hull.low), f64::sqrt(hull.high)});
  if (x.head == 0) return number_in(roots);
  const Real head = f64::sqrt(x.head);
  const Interval rest = kept(gap_around(f64::fma(-head, head, x.head)) + widened(tail_of(x)));
  if (rest.low == rest.high) return exactly(head);
  return number_of(head, times(rest, reciprocal_of(gap_around(head) + roots)));
}

// A sine or a cosine changes no faster than its angle.
ULPGATE_DEVICE Number wave(Step function, const Number& x) {
  const Interval hull = is_exact(x) ? Interval{x.head, x.head} : hull_of(x);
  const Real width = (hull.high - hull.low) * (1 + rounding_error);
  if (width > 1) return {0, -2, 2};
  const Real value = from_library(function, hull.low);
  return number_in(widened({value, value}, library_error) + Interval{-width, width});
}

ULPGATE_DEVICE_COLD inline Number sin_of(Operand x) {
  return largest_in(hull_of(x)) < 1 ? with_series(Step::sin, x) : wave(Step::sin, x);
}

ULPGATE_DEVICE Number cos_of(const Number& x) {
  if (largest_in(hull_of(x)) >= 1) return wave(Step::cos, x);
  const Number half_sine = sin_of(product(x, exactly(0.5)));
  return sum(exactly(1), product(product(half_sine, half_sine), exactly(-2)));
}

// (tanh(x) - x) / x^3, which rises with x^2. For x under 1/16, the terms left out are under 2^-55 of it.
ULPGATE_DEVICE Real tanh_cubic_coefficient(Real size) {
  const Real square = size * size;
  const Real higher = f64::fma(f64::fma(21844.0 / 6081075, square, -1382.0 / 155925), square, 62.0 / 2835);
  return f64::fma(f64::fma(f64::fma(higher, square, -17.0 / 315), square, 2.0 / 15), square, -1.0 / 3);
}

// Through expm1, whose bounds are closer than those of the libraries' tanh.
ULPGATE_DEVICE Number tanh_of(const Number& x) {
  const Interval hull = hull_of(x);
  if (largest_in(hull) < second_order) return with_series(Step::tanh, x);
  if (least_in(hull) < 0) return unknown();
  // Keeping x apart leaves enough of x - tanh(x).
  if (largest_in(hull) < 0.0625 && !(x.head == 0)) {
    const Interval coefficient = widened(
        {tanh_cubic_coefficient(least_in(hull)), tanh_cubic_coefficient(largest_in(hull))}, library_error);
    return number_of(x.head, widened(tail_of(x)) + times(times(times(hull, hull), hull), coefficient));
  }
  const double sign = hull.low < 0 ? -1 : 1;
  const Number less_one = expm1_of(product(x, exactly(-2 * sign)));
  const Number size = quotient(negative_of(less_one), sum(less_one, exactly(2)));
  return sign < 0 ? negative_of(size) : size;
}

ULPGATE_DEVICE_COLD inline Number erf_of(Operand x) {
  const Interval hull = hull_of(x);
  if (largest_in(hull) < second_order) return number_in(widened(times(hull, erf_slope), 0x1p-45));
  if (least_in(hull) < 0.5) return rising(Step::erf, x);
  const bool negative = hull.low < 0;
  const Number size = least_in(hull) > farthest_erfc
                          ? Number{1, -least_bound, 0}
                          : number_of(1, tail_of(rising(Step::erfc, negative ? negative_of(x) : x)));
  return negative ? negative_of(size) : size;
}

ULPGATE_DEVICE Number floor_of(const Number& x) {
  if (is_exact(x)) return exactly(f64::floor(x.head));
  const Interval hull = hull_of(x);
  const Real whole = f64::floor(hull.high);
  if (whole <= hull.low) return exactly(whole);
  if (!(hull.high - hull.low < 0.5)) return unknown();
  const int side = sign_of(sum(x, exactly(-whole)));
  return side == unknown_sign ? unknown() : exactly(side < 0 ? whole - 1 : whole);
}

ULPGATE_DEVICE Number function_of(Step function, const Number& x) {
  switch (function) {
    case Step::floor:
      return floor_of(x);
    case Step::sqrt:
      return sqrt_of(x);
    case Step::exp:
      return exp_of(x);
    case Step::expm1:
      return expm1_of(x);
    case Step::log:
      return log_of(x);
    case Step::log1p:
      return log1p_of(x);
    case Step::sin:
      return sin_of(x);
    case Step::cos:
      return cos_of(x);
    case Step::tanh:
      return tanh_of(x);
    case Step::asin:
    case Step::sinh:
    case Step::atan:
    case Step::asinh:
    case Step::atanh:
      return with_series(function, x);
    case Step::erf:
      return erf_of(x);
    case Step::erfc: {
      const Number rest = erf_of(x);
      return is_known(rest) ? difference(exactly(1), rest) : rest;
    }
    case Step::far_erfcx:
      return negative_of(rising(function, x));
    default:
      return rising(function, x);
  }
}

}  // namespace ulpgate::screen::formula
