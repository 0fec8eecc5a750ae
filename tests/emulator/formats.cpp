#include "tests/emulator/formats.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace ulpgate::emulator {

double Format::value_of(std::uint64_t bits) const {
  const std::uint64_t one = std::uint64_t{1} << fraction_bits;
  const auto exponent = static_cast<int>(bits % sign_bit() / one);
  const auto significand = static_cast<double>(bits % one + (exponent == 0 ? 0 : one));
  const double finite = std::ldexp(significand, std::max(exponent, 1) - bias() - fraction_bits);
  const double size = exponent <= 2 * bias() ? finite : bits % one == 0 ? HUGE_VAL : std::nan("");
  return (bits & sign_bit()) != 0 ? -size : size;
}

std::uint64_t Format::encode(double value) const {
  // Sizes are in the order of their bits.
  std::uint64_t bits = 0;
  for (std::uint64_t bit = sign_bit() / 2; bit != 0; bit /= 2) {
    if (value_of(bits | bit) <= std::abs(value)) bits |= bit;
  }
  if (value_of(bits) != std::abs(value)) throw std::invalid_argument("the format does not hold this number");
  return std::signbit(value) ? bits | sign_bit() : bits;
}

long Format::last_place(mpfr_srcptr x) const {
  return std::max<long>(mpfr_get_exp(x) - 1, 1 - bias()) - fraction_bits;
}

double Format::rounded(mpfr_ptr x, mpfr_rnd_t direction) const {
  if (mpfr_regular_p(x) == 0) return mpfr_get_d(x, direction);
  const long place = last_place(x);
  mpfr_div_2si(x, x, place, direction);
  mpfr_rint(x, x, direction);
  mpfr_mul_2si(x, x, place, direction);
  const double value = mpfr_get_d(x, MPFR_RNDN);
  const double largest = std::ldexp(2 - std::ldexp(1, -fraction_bits), bias());
  if (std::abs(value) <= largest) return value;
  const bool is_toward_zero = direction == MPFR_RNDZ || direction == (value > 0 ? MPFR_RNDD : MPFR_RNDU);
  return std::copysign(is_toward_zero ? largest : HUGE_VAL, value);
}

std::uint64_t Format::hard_bits(std::mt19937_64& random) const {
  const auto below = [&](std::uint64_t end) { return random() % end; };
  const std::uint64_t ones = (std::uint64_t{1} << fraction_bits) - 1;
  const std::uint64_t top = 2 * bias() + 1;
  const std::array exponents{below(top),     below(top),     below(3),
                             top - below(4), below(top / 4), bias() - 4 + below(9)};
  const std::array fractions{random(),
                             random(),
                             ones - below(3),
                             below(3),
                             ones >> below(fraction_bits),
                             random() << below(fraction_bits)};
  const std::uint64_t exponent = exponents[below(exponents.size())];
  const std::uint64_t fraction = fractions[below(fractions.size())] & ones;
  return below(2) * sign_bit() | exponent << fraction_bits | fraction;
}

bool is_same_number(double x, double y) {
  return std::isnan(x) ? std::isnan(y) : x == y && std::signbit(x) == std::signbit(y);
}

}  // namespace ulpgate::emulator
