// Arithmetic in f64 with a running error bound.
#pragma once

#include <type_traits>

#include "screens/enclosure.hpp"
#include "screens/formula/program.hpp"

namespace ulpgate::screen::formula {

using Number = Bounded<Real>;
// For functions that are not inlined. A reference would send a GPU's numbers through memory.
using Operand = std::conditional_t<std::is_same_v<Real, double>, Number, const Number&>;

// An open interval, or exactly 0.
struct Interval {
  Real low;
  Real high;
};

// Covers the rounding of a term, and of the three sums that it may go into.
constexpr double rounding_error = 0x1p-50;

ULPGATE_DEVICE Number exactly(Real value) { return {value, 0, 0}; }
ULPGATE_DEVICE Number unknown() { return {0, not_a_number, not_a_number}; }
ULPGATE_DEVICE bool is_known(const Number& x) { return x.low <= x.high; }
ULPGATE_DEVICE bool is_exact(const Number& x) { return x.low == x.high; }
ULPGATE_DEVICE Number negative_of(const Number& x) { return {-x.head, -x.high, -x.low}; }
ULPGATE_DEVICE Interval negative_of(const Interval& gap) { return {-gap.high, -gap.low}; }
ULPGATE_DEVICE Interval tail_of(const Number& x) { return {x.low, x.high}; }
ULPGATE_DEVICE Real largest_in(const Interval& gap) { return f64::fmax(-gap.low, gap.high); }
// Negative if the gap holds 0.
ULPGATE_DEVICE Real least_in(const Interval& gap) { return f64::fmax(gap.low, -gap.high); }

ULPGATE_DEVICE Interval widened(const Interval& gap, double error = rounding_error) {
  return {gap.low * (1 - f64::copysign(error, gap.low)), gap.high * (1 + f64::copysign(error, gap.high))};
}
ULPGATE_DEVICE Interval gap_around(Real value) { return widened({value, value}); }
ULPGATE_DEVICE Interval hull_of(const Number& x) { return widened({x.head + x.low, x.head + x.high}); }
// For terms that have been widened.
ULPGATE_DEVICE Interval operator+(const Interval& a, const Interval& b) {
  return {a.low + b.low, a.high + b.high};
}

ULPGATE_DEVICE Real kept_below(Real end) {
  const Real size = f64::abs(end);
  if (size < least_bound) return end < 0 ? -least_bound : 0;
  if (size > most_kept) return end < 0 ? -inf : most_kept;
  return end;
}
ULPGATE_DEVICE Interval kept(const Interval& gap) { return {kept_below(gap.low), -kept_below(-gap.high)}; }

// For a factor that is not 0.
ULPGATE_DEVICE Interval times(const Interval& gap, Real factor) {
  const Real one = gap.low * factor;
  const Real other = gap.high * factor;
  return widened({f64::fmin(one, other), f64::fmax(one, other)});
}

// The sign of a rounding error differs from one input to the next, so lanes must not branch on it.
ULPGATE_DEVICE Interval with_sign_of_product(const Interval& size, Real a, Real b) {
#if ULPGATE_HAS_LANES
  const auto is_positive = (a.values() < 0) == (b.values() < 0);
  return {is_positive ? size.low.values() : -size.high.values(),
          is_positive ? size.high.values() : -size.low.values()};
#else
  return (a < 0) == (b < 0) ? size : negative_of(size);
#endif
}

// For gaps that are not exactly 0.
ULPGATE_DEVICE Interval times(const Interval& a, const Interval& b) {
  // The last term keeps a product that underflows from coming out as exactly 0.
  const Real largest = f64::fma(largest_in(a) * largest_in(b), 1 + rounding_error, 0x1p-1000);
  if (f64::fmin(least_in(a), least_in(b)) < 0) return {-largest, largest};
  const Interval size{least_in(a) * least_in(b) * (1 - rounding_error), largest};
  return with_sign_of_product(size, a.low, b.low);
}

// For a gap that does not hold 0.
ULPGATE_DEVICE Interval reciprocal_of(const Interval& gap) {
  const Interval size = widened({1 / largest_in(gap), 1 / f64::abs(least_in(gap))});
  return gap.low < 0 ? negative_of(size) : size;
}

ULPGATE_DEVICE Number number_in(const Interval& gap) {
  const Interval tail = kept(gap);
  return {0, tail.low, tail.high};
}

ULPGATE_DEVICE Number number_of(Real head, const Interval& gap) {
  const Interval tail = kept(gap);
  const Real size = f64::abs(head);
  if (size >= f64::fmax(2 * largest_in(tail), least_kept) && size <= most_kept)
    return {head, tail.low, tail.high};
  return size == 0 ? Number{0, tail.low, tail.high} : number_in(widened({head + gap.low, head + gap.high}));
}

constexpr int unknown_sign = 2;

ULPGATE_DEVICE int sign_of(const Number& x) {
  if (x.head > 0) return 1;
  if (x.head < 0) return -1;
  if (is_exact(x)) return 0;
  if (x.low >= 0) return 1;
  return x.high <= 0 ? -1 : unknown_sign;
}

ULPGATE_DEVICE Number inlined_sum(Operand a, Operand b) {
  const Real head = a.head + b.head;
  const Real b_kept = head - a.head;
  const Real lost = (a.head - (head - b_kept)) + (b.head - b_kept);
  return number_of(head, gap_around(lost) + widened(tail_of(a)) + widened(tail_of(b)));
}

ULPGATE_DEVICE_COLD inline Number sum(Operand a, Operand b) { return inlined_sum(a, b); }

ULPGATE_DEVICE Number difference(const Number& a, const Number& b) { return sum(a, negative_of(b)); }

ULPGATE_DEVICE Number inlined_product(Operand a, Operand b) {
  const Real head = a.head * b.head;
  Interval tail = gap_around(f64::fma(a.head, b.head, -head));
  if (is_exact(b)) {
    if (b.head == 0) return exactly(0);
    tail = tail + times(tail_of(a), b.head);
  } else if (is_exact(a)) {
    if (a.head == 0) return exactly(0);
    tail = tail + times(tail_of(b), a.head);
  } else if (head == 0) {
    tail = times(hull_of(a), hull_of(b));
  } else {
    tail = tail + times(tail_of(b), a.head) + times(tail_of(a), hull_of(b));
  }
  return number_of(head, tail);
}

ULPGATE_DEVICE_COLD inline Number product(Operand a, Operand b) { return inlined_product(a, b); }

// For a divisor whose sign is known.
ULPGATE_DEVICE_COLD inline Number quotient(Operand a, Operand b) {
  if (is_exact(a) && a.head == 0) return exactly(0);
  const Real head = a.head / b.head;
  const Interval reciprocal = reciprocal_of(hull_of(b));
  if (!(f64::abs(head) >= least_kept && f64::abs(head) <= most_kept))
    return number_in(times(hull_of(a), reciprocal));
  const Interval rest =
      kept(gap_around(f64::fma(-head, b.head, a.head)) + widened(tail_of(a)) + times(tail_of(b), -head));
  return rest.low == rest.high ? exactly(head) : number_of(head, times(rest, reciprocal));
}

}  // namespace ulpgate::screen::formula
