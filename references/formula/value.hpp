// A real number as an exact fraction plus a ball. A ball alone could never tell x * (1 - e^-1e30) from x, nor
// that 10 * 0.1 is 1.
#pragma once

#include <optional>
#include <string>

#include "references/big.hpp"
// Last, since FLINT defines macros such as `ulong`.
#include <arb.h>
#include <flint/fmpq.h>

namespace ulpgate::references::formula {

// The precision, in bits, of the balls that this thread computes.
inline thread_local slong precision = 64;

// Beyond it, an Exact keeps only its sign.
constexpr slong farthest_exponent = 1 << 20;
inline Exact underflowing(double sign) { return {sign, sign * 0x1p-105, -farthest_exponent}; }

// Any two NaNs are the same, and the two zeros are not.
inline bool is_same(const Exact& a, const Exact& b) {
  if (is_nan(a.head)) return is_nan(b.head);
  return bit_cast<Bits>(a.head) == bit_cast<Bits>(b.head) && a.tail == b.tail && a.exponent == b.exponent;
}

class Ball {
 public:
  Ball() {
    free_caches_at_thread_exit();
    arb_init(ball_);
  }
  explicit Ball(double value) : Ball() { arb_set_d(ball_, value); }
  Ball(const Ball& other) : Ball() { arb_set(ball_, other.ball_); }
  Ball& operator=(Ball other) {
    arb_swap(ball_, other.ball_);
    return *this;
  }
  ~Ball() { arb_clear(ball_); }

  arb_ptr get() { return ball_; }
  arb_srcptr get() const { return ball_; }
  // Of every number in the ball.
  bool is_under(slong exponent) const;
  bool is_over(slong exponent) const;
  // Of a finite ball.
  Exact lowest() const;
  Exact highest() const;

 private:
  arb_t ball_;
};

// Calls one of Arb's functions.
template <class Function, class... Balls>
Ball ball_of(Function function, const Balls&... operands) {
  Ball result;
  function(result.get(), operands.get()..., precision);
  return result;
}

class Fraction {
 public:
  Fraction() { fmpq_init(fraction_); }
  Fraction(const Fraction& other) : Fraction() { fmpq_set(fraction_, other.fraction_); }
  Fraction& operator=(Fraction other) {
    fmpq_swap(fraction_, other.fraction_);
    return *this;
  }
  ~Fraction() { fmpq_clear(fraction_); }

  fmpq* get() { return fraction_; }
  const fmpq* get() const { return fraction_; }
  bool is_zero() const { return fmpq_is_zero(fraction_) != 0; }
  Ball ball() const;

 private:
  fmpq_t fraction_;
};

struct Value {
  Fraction head;
  Ball tail;

  Value() = default;
  Value(double finite);     // NOLINT(google-explicit-constructor)
  Value(const Ball& ball);  // NOLINT(google-explicit-constructor)
  explicit Value(const std::string& fraction);

  Ball ball() const;
  bool is_exact() const { return arb_is_zero(tail.get()) != 0; }
  bool is_known() const { return arb_is_finite(tail.get()) != 0; }
  // These have no value where they cannot tell.
  std::optional<int> sign() const;
  std::optional<double> as_double() const;
};

// What more precision may or may not find. It passes through all arithmetic.
Value unknown_value();

Value operator-(Value x);
Value operator+(const Value& x, const Value& y);
Value operator-(const Value& x, const Value& y);
Value operator*(const Value& x, const Value& y);
Value operator/(const Value& x, const Value& y);

}  // namespace ulpgate::references::formula
