// The references' own elementary functions, and the shortcuts that rest on them, against MPFR.
#include "references/real.hpp"

#include <gtest/gtest.h>

#include "harness/inputs/random.hpp"
#include "references/estimate.hpp"
#include "references/functions.hpp"

namespace ulpgate::references {
namespace {

using MpfrFunction = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

// At centre + d, for offsets d of both signs that fill the precision and are under 2^most_exponent.
void expect_within_1024_places(BigReal (*own)(const BigReal&), MpfrFunction theirs, double centre,
                               int most_exponent) {
  harness::Random random(1, "real", harness::Purpose::samples);
  for (int i = 0; i < 4000; ++i) {
    const int exponent = most_exponent - static_cast<int>(random.between(0, i % 4 == 0 ? 250 : 24));
    const BigReal offset = BigReal(first_bits, scaled(2 * random.fraction() - 1, exponent)) * 1022 / 1023;
    const BigReal x = BigReal(first_bits, centre) + offset;
    const BigReal right = computed(2 * first_bits, theirs, x.get());
    const BigReal got = own(x);
    ASSERT_EQ(mpfr_nan_p(got.get()), mpfr_nan_p(right.get())) << x.rounded();
    if (mpfr_nan_p(right.get()) != 0 || mpfr_equal_p(got.get(), right.get()) != 0) continue;
    ASSERT_LE((right - got).exponent(), right.exponent() - first_bits + 10) << x.rounded();
  }
}

int mpfr_sin_of_pi_times(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_sin(result, computed(4 * first_bits, mpfr_mul, pi(4 * first_bits).get(), x).get(), mode);
}

TEST(BigReal, ElementaryFunctionsKeepTheirBound) {
  expect_within_1024_places(exp, mpfr_exp, 0, 22);
  expect_within_1024_places(expm1, mpfr_expm1, 0, 8);
  expect_within_1024_places(log, mpfr_log, 1, 2);
  expect_within_1024_places(log, mpfr_log, 0, 100);
  expect_within_1024_places(log1p, mpfr_log1p, 0, 4);
  expect_within_1024_places(log1p, mpfr_log1p, -1, 0);
  expect_within_1024_places(sin_of_pi_times, mpfr_sin_of_pi_times, 0, -1);
}

int mpfr_log_of_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, mode);
}

TEST(BigReal, FunctionsThatMpfrHasTooAgreeWithItInEveryBit) {
  const std::vector<std::pair<const char*, MpfrFunction>> functions{
      {"erf", mpfr_erf}, {"erfc", mpfr_erfc}, {"lgamma", mpfr_log_of_gamma}, {"digamma", mpfr_digamma}};
  for (const auto& [name, theirs] : functions) {
    const Function& function = function_named(name);
    for (Bits bits = 1; bits < 0x10000; bits += 61) {
      Big right(exact_bits);
      const int ternary = theirs(right, Big(exact_bits, decode(Type::f16, bits)), MPFR_RNDZ);
      const Exact wanted = from_truncated(right, ternary);
      if (is_nan(wanted.head)) continue;
      const Exact got = truth_at(function, function.signature(Type::f16), {bits}).value();
      ASSERT_EQ(std::tie(got.head, got.tail, got.exponent),
                std::tie(wanted.head, wanted.tail, wanted.exponent))
          << name << " " << decode(Type::f16, bits);
    }
  }
}

}  // namespace
}  // namespace ulpgate::references
