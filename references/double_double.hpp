// A number held as the sum of two doubles, which has about 106 bits.
//
// Each operation is within 2^-100 of its exact result, or for a sum within 2^-100 of the operands'
// magnitudes. That holds for finite operands whose results are between 2^-900 and 2^1023 in size.
#pragma once

#include <cmath>

#include "numbers/error.hpp"

namespace ulpgate::references {

struct DoubleDouble {
  double head = 0;
  double tail = 0;  // at most half of the head's last bit

  DoubleDouble() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): templates use it wherever they would use a double.
  DoubleDouble(double value) : head(value) {}
  DoubleDouble(double a, double b) : head(a + b), tail(detail::rounding_loss(a, b, head)) {}
};

inline DoubleDouble operator+(const DoubleDouble& a, const DoubleDouble& b) {
  const DoubleDouble heads(a.head, b.head);
  return {heads.head, heads.tail + (a.tail + b.tail)};
}

inline DoubleDouble operator-(const DoubleDouble& a, DoubleDouble b) {
  b.head = -b.head;
  b.tail = -b.tail;
  return a + b;
}

inline DoubleDouble operator*(const DoubleDouble& a, const DoubleDouble& b) {
  const double head = a.head * b.head;
  return {head, std::fma(a.head, b.head, -head) + (a.head * b.tail + a.tail * b.head)};
}

inline DoubleDouble operator/(const DoubleDouble& a, const DoubleDouble& b) {
  const double head = a.head / b.head;
  return {head, (a - b * head).head / b.head};
}

inline double nearest_double(double value) { return value; }
inline double nearest_double(const DoubleDouble& value) { return value.head; }

}  // namespace ulpgate::references
