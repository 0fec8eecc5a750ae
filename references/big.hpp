// MPFR numbers, and the way from them to an Exact.
#pragma once

#include <mpfr.h>

#include <functional>
#include <optional>

#include "numbers/exact.hpp"

namespace ulpgate::references {

// No value means undecided.
using Truth = std::optional<Exact>;

constexpr mpfr_prec_t exact_bits = 106;

// MPFR and Arb keep caches for each thread, and leak them unless the thread frees them before it ends.
void free_caches_at_thread_exit();

class Big {
 public:
  explicit Big(mpfr_prec_t precision) {
    free_caches_at_thread_exit();
    mpfr_init2(value_, precision);
  }
  Big(mpfr_prec_t precision, double value) : Big(precision) { mpfr_set_d(value_, value, MPFR_RNDN); }
  Big(const Big&) = delete;
  Big& operator=(const Big&) = delete;
  ~Big() { mpfr_clear(value_); }

  operator mpfr_ptr() { return value_; }           // NOLINT(google-explicit-constructor)
  operator mpfr_srcptr() const { return value_; }  // NOLINT(google-explicit-constructor)
  // Some of MPFR's functions are macros that reach into the number.
  mpfr_srcptr operator->() const { return value_; }

 private:
  mpfr_t value_;
};

// `value` has `exact_bits` bits and was rounded toward zero; `ternary` is MPFR's return value, which is 0 if
// that was exact.
Exact from_truncated(mpfr_srcptr value, int ternary);

// `operation` is one of MPFR's functions, which round correctly and say whether they were exact.
template <class Operation, class... Operands>
Exact truncated_result(Operation operation, const Operands&... operands) {
  Big result(exact_bits);
  const int ternary = operation(result, operands..., MPFR_RNDZ);
  return from_truncated(result, ternary);
}

// For a value that is a hair larger, or smaller, in magnitude than a nonzero double: less than 2^-106 of it.
Exact just_over(double value);
Exact just_under(double value);

// For a value far past the overflow threshold of every format. `sign` is 1 or -1.
Exact overflowing(double sign);

// Finds an irrational value by raising the precision until its first `exact_bits` bits are certain.
// `approximate` fills a number of p bits to within 2^(guard_bits - p) of the value, relatively, or answers
// false.
constexpr mpfr_prec_t guard_bits = 32;
Truth settle(const std::function<bool(mpfr_ptr)>& approximate);

}  // namespace ulpgate::references
