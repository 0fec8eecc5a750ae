// The way from an approximation that may have cancelled, or may lie a hair from a short number, to an Exact.
#pragma once

#include <algorithm>
#include <cmath>
#include <exception>
#include <initializer_list>

#include "references/big.hpp"
#include "references/real.hpp"

namespace ulpgate::references {

// At a precision of p bits, sums stop at terms of 2^(48 - p) and are trusted to 2^(64 - p). The gap covers
// what slowly falling terms leave out, and rounding in logarithms of up to 2^40.
constexpr mpfr_prec_t first_bits = 191;  // MPFR has faster code below 192
constexpr mpfr_prec_t unsummed_bits = 48;
constexpr mpfr_prec_t untrusted_bits = 64;

inline bool is_negligible(const BigReal& term, mpfr_exp_t scale) {
  return term.exponent() < scale - term.bits() + unsummed_bits;
}

// The number base + value. The base is exact, and the value is within 2^(scale + untrusted_bits - p).
// Keeping them apart decides 1 - 1e-500 at the first precision.
struct Estimate {
  BigReal value;
  mpfr_exp_t scale = value.exponent();
  BigReal base{value.bits()};
};

// A sum is only as good as its largest term.
Estimate sum_of(std::initializer_list<BigReal> terms);
// The base is multiplied too, so with a base the product must be exact.
Estimate operator*(const Estimate& estimate, const BigReal& factor);
// 1 - estimate, for a base of 0, 1/2 or 1.
Estimate complement(const Estimate& estimate);
// The exponential of a negative estimate, which keeps its distance from 1.
Estimate probability_from_log(const Estimate& logarithm);

// Past e^10000 either way, no figure depends on the size of a value.
constexpr double far_log = 10000;
inline Estimate vanishing(mpfr_prec_t bits) { return {computed(bits, mpfr_set_si_2exp, 1, -(1 << 20)) / 3}; }
inline Estimate enormous(mpfr_prec_t bits) { return {computed(bits, mpfr_set_si_2exp, 1, 1 << 20) / 3}; }

// For a logarithm that is the difference of terms up to 2^12 times as large as `shape`.
inline bool is_vanishing(const BigReal& logarithm, double shape) {
  return logarithm.rounded() < -far_log - shape * 0x1p-150;
}

inline bool is_integer(double x) { return is_finite(x) && x == std::floor(x); }
inline bool is_odd(double x) { return magnitude(std::fmod(x, 2)) == 1; }

struct WorkLimit : std::exception {};

// Counts the work of one loop, in terms of a series; fewer are allowed at high precision. Throws WorkLimit.
class Work {
 public:
  explicit Work(mpfr_prec_t bits) : left_(std::min(250'000L, 100'000'000 / bits)) {}
  void step(long cost = 1) {
    left_ -= cost;
    if (left_ < 0) throw WorkLimit();
  }

 private:
  long left_;
};

// Doubles the precision until the first `exact_bits` bits are certain. The number must have more than those.
Truth decide(const std::function<Estimate(mpfr_prec_t)>& estimate_at);

}  // namespace ulpgate::references
