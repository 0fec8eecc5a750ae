// Rounding and the error measures against MPFR's own, on seeded values crowded around the hard places.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>
#include <cstdlib>

#include "numbers/error.hpp"
#include "numbers/names.hpp"
#include "references/big.hpp"

namespace ulpgate {
namespace {

using references::Big;

constexpr mpfr_prec_t ample = 2400;
constexpr std::array modes{MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};

template <class T>
T between(T low, T high) {
  return *rc::gen::resize(100, rc::gen::inRange<T>(low, high + 1));
}

// Finite, and mostly near zero, the least normal, a power of two or the largest value.
Bits hard_encoding(Format format) {
  const auto last = static_cast<std::int64_t>(format.max_finite());
  const auto binade = static_cast<std::int64_t>(format.min_normal());
  const std::array<std::int64_t, 5> anchors{0, binade, between<std::int64_t>(0, last / binade) * binade, last,
                                            between<std::int64_t>(0, last)};
  const std::int64_t rank = std::clamp<std::int64_t>(anchors.at(between(0, 4)) + between(-2, 2), 0, last);
  return format.at_rank(between(0, 1) == 0 ? rank : -rank);
}

// Some quarters of an ulp from an encoding, and then perhaps a hair further. Never zero.
void set_hard_value(Big& value, Format format) {
  const double base = decode(format, hard_encoding(format));
  mpfr_set_si_2exp(value, between(-1, 1), -between(20, 200), MPFR_RNDN);
  mpfr_add_d(value, value, between(-4, 4) * 0.25, MPFR_RNDN);
  mpfr_mul_2si(value, value, ulp_exponent(format, exactly(base)), MPFR_RNDN);
  mpfr_add_d(value, value, base, MPFR_RNDN);
  RC_PRE(mpfr_zero_p(value) == 0);
}

Exact to_exact(const Big& value) {
  Big cut(references::exact_bits);
  const int ternary = mpfr_set(cut, value, MPFR_RNDZ);
  return references::from_truncated(cut, ternary);
}

double rounded_by_mpfr(Format format, const Big& value, mpfr_rnd_t mode) {
  Big rounded(format.precision);
  const int ternary = mpfr_set(rounded, value, mode);
  const mpfr_exp_t emin = mpfr_get_emin();
  const mpfr_exp_t emax = mpfr_get_emax();
  mpfr_set_emin(format.emin() - format.precision + 2);
  mpfr_set_emax(format.emax() + 1);
  mpfr_subnormalize(rounded, mpfr_check_range(rounded, ternary, mode), mode);
  mpfr_set_emin(emin);
  mpfr_set_emax(emax);
  return mpfr_get_d(rounded, MPFR_RNDN);
}

class Property : public testing::TestWithParam<Type> {
 protected:
  static void SetUpTestSuite() { setenv("RC_PARAMS", "seed=1 max_success=5000", 0); }
  Format format = format_of(GetParam());
};

TEST_P(Property, DecodingThenRoundingGivesTheSameBits) {
  EXPECT_TRUE(rc::check([&] {
    const Bits bits = hard_encoding(format);
    RC_ASSERT(round_to(format, decode(format, bits), static_cast<Rounding>(between(0, 3))) == bits);
  }));
}

TEST_P(Property, RoundingAgreesWithMpfrInEveryMode) {
  EXPECT_TRUE(rc::check([&] {
    Big value(ample);
    set_hard_value(value, format);
    const int mode = between(0, 3);
    const double ours = decode(format, round_to(format, to_exact(value), static_cast<Rounding>(mode)));
    RC_ASSERT(bit_cast<Bits>(ours) == bit_cast<Bits>(rounded_by_mpfr(format, value, modes.at(mode))));
  }));
}

TEST_P(Property, UlpAndStepsFollowTheirDefinitions) {
  EXPECT_TRUE(rc::check([&] {
    Big value(ample);
    set_hard_value(value, format);
    const Bits expected = round_to(format, to_exact(value));
    const int steps = between(-3, 3);
    const std::int64_t rank = format.rank(expected) + steps;
    RC_PRE(std::abs(rank) <= format.rank(format.max_finite()));
    const Bits got = steps == 0 ? expected : format.at_rank(rank);
    const Error error = measure(format, got, to_exact(value));

    const auto exponent = std::max<long>(mpfr_get_exp(value) - 1, format.emin());
    mpfr_sub_d(value, value, decode(format, got), MPFR_RNDN);
    mpfr_mul_2si(value, value, format.precision - 1 - exponent, MPFR_RNDN);
    const double ulp = std::abs(mpfr_get_d(value, MPFR_RNDA));
    RC_ASSERT(error.mismatch == Mismatch::none);
    RC_ASSERT(error.steps == static_cast<std::uint64_t>(std::abs(steps)));
    RC_ASSERT(std::abs(error.ulp - ulp) <= 0x1p-49);
    RC_ASSERT((error.ulp <= 0.5) == (ulp <= 0.5));
    RC_ASSERT(steps != 0 || error.ulp <= 0.5);
  }));
}

INSTANTIATE_TEST_SUITE_P(Formats, Property, testing::Values(Type::f16, Type::bf16, Type::f32, Type::f64),
                         [](const auto& each) { return std::string(name_of(each.param)); });

}  // namespace
}  // namespace ulpgate
