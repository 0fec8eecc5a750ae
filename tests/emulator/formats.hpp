// The three floating-point formats, written without any of the emulator's code, so as to judge it.
#pragma once

#include <mpfr.h>

#include <cstdint>
#include <random>

namespace ulpgate::emulator {

// A number of MPFR's.
class Exact {
 public:
  explicit Exact(double value = 0, mpfr_prec_t precision = 128) {
    mpfr_init2(number_, precision);
    mpfr_set_d(number_, value, MPFR_RNDN);
  }
  Exact(const Exact&) = delete;
  Exact& operator=(const Exact&) = delete;
  ~Exact() { mpfr_clear(number_); }

  mpfr_ptr get() { return number_; }

 private:
  mpfr_t number_;
};

struct Format {
  int exponent_bits;
  int fraction_bits;

  int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  std::uint64_t sign_bit() const { return std::uint64_t{1} << (exponent_bits + fraction_bits); }
  // Ignores the bits above the sign.
  double value_of(std::uint64_t bits) const;
  // Throws unless the format holds the value.
  std::uint64_t encode(double value) const;
  // The exponent of the last place of a nonzero, finite number.
  long last_place(mpfr_srcptr x) const;
  // Changes x.
  double rounded(mpfr_ptr x, mpfr_rnd_t direction) const;
  // Often with an extreme exponent, or with long runs of ones or zeros.
  std::uint64_t hard_bits(std::mt19937_64& random) const;
};

constexpr Format f16{5, 10};
constexpr Format f32{8, 23};
constexpr Format f64{11, 52};

// All NaNs are alike, and the two zeros are not.
bool is_same_number(double x, double y);

}  // namespace ulpgate::emulator
