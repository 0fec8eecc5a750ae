// MPFR numbers as values on the stack, so that series and continued fractions read as formulas.
#pragma once

#include <mpfr.h>

#include <array>
#include <concepts>
#include <vector>

namespace ulpgate::references {

// A result has the precision of its first BigReal operand, and is rounded to nearest.
class BigReal {
 public:
  static constexpr mpfr_prec_t most_bits = 1535;

  explicit BigReal(mpfr_prec_t bits) { mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, bits, limbs_.data()); }
  BigReal(mpfr_prec_t bits, double value) : BigReal(bits) { mpfr_set_d(value_, value, MPFR_RNDN); }
  BigReal(const BigReal& other) : BigReal(other.bits()) { *this = other; }
  BigReal& operator=(const BigReal& other) {
    if (this != &other) mpfr_set(value_, other.value_, MPFR_RNDN);
    return *this;
  }

  mpfr_ptr get() { return value_; }
  mpfr_srcptr get() const { return value_; }
  mpfr_prec_t bits() const { return mpfr_get_prec(value_); }
  double rounded() const { return mpfr_get_d(value_, MPFR_RNDN); }
  // The magnitude is under 2^exponent, and at least half of that unless it is zero.
  mpfr_exp_t exponent() const { return mpfr_regular_p(value_) != 0 ? mpfr_get_exp(value_) : -(1 << 30); }

  void operator+=(const BigReal& other) { mpfr_add(value_, value_, other.value_, MPFR_RNDN); }
  void operator*=(const BigReal& other) { mpfr_mul(value_, value_, other.value_, MPFR_RNDN); }

 private:
  mpfr_t value_;
  std::array<mp_limb_t, most_bits / GMP_NUMB_BITS + 1> limbs_;
};

template <class Operation, class... Operands>
BigReal computed(mpfr_prec_t bits, Operation operation, Operands... operands) {
  BigReal result(bits);
  operation(result.get(), operands..., MPFR_RNDN);
  return result;
}

inline BigReal operator+(const BigReal& x, const BigReal& y) {
  return computed(x.bits(), mpfr_add, x.get(), y.get());
}
inline BigReal operator-(const BigReal& x, const BigReal& y) {
  return computed(x.bits(), mpfr_sub, x.get(), y.get());
}
inline BigReal operator*(const BigReal& x, const BigReal& y) {
  return computed(x.bits(), mpfr_mul, x.get(), y.get());
}
inline BigReal operator/(const BigReal& x, const BigReal& y) {
  return computed(x.bits(), mpfr_div, x.get(), y.get());
}
inline BigReal operator-(const BigReal& x) { return computed(x.bits(), mpfr_neg, x.get()); }
inline bool operator<(const BigReal& x, const BigReal& y) { return mpfr_less_p(x.get(), y.get()) != 0; }

// Templates, so that a double is never silently cut to an integer.
BigReal operator+(const BigReal& x, std::integral auto n) {
  return computed(x.bits(), mpfr_add_si, x.get(), n);
}
BigReal operator-(const BigReal& x, std::integral auto n) {
  return computed(x.bits(), mpfr_sub_si, x.get(), n);
}
BigReal operator*(const BigReal& x, std::integral auto n) {
  return computed(x.bits(), mpfr_mul_si, x.get(), n);
}
BigReal operator/(const BigReal& x, std::integral auto n) {
  return computed(x.bits(), mpfr_div_si, x.get(), n);
}
BigReal operator-(std::integral auto n, const BigReal& x) {
  return computed(x.bits(), mpfr_si_sub, n, x.get());
}
BigReal operator/(std::integral auto n, const BigReal& x) {
  return computed(x.bits(), mpfr_si_div, n, x.get());
}

inline BigReal abs(const BigReal& x) { return computed(x.bits(), mpfr_abs, x.get()); }
inline BigReal sqrt(const BigReal& x) { return computed(x.bits(), mpfr_sqrt, x.get()); }
inline BigReal pow(const BigReal& x, const BigReal& y) {
  return computed(x.bits(), mpfr_pow, x.get(), y.get());
}
inline BigReal pi(mpfr_prec_t bits) { return computed(bits, mpfr_const_pi); }

// Up to the first term that is under the last place of the leading one. The coefficients must reach that far.
BigReal power_series(const std::vector<BigReal>& coefficients, const BigReal& x);

// These do not round correctly, and so are several times as fast as MPFR's. Each is within 2^10 last places.
BigReal exp(const BigReal& x);
BigReal expm1(const BigReal& x);
BigReal log(const BigReal& x);
BigReal log1p(const BigReal& x);
BigReal sin_of_pi_times(const BigReal& x);  // for |x| <= 1/2

}  // namespace ulpgate::references
