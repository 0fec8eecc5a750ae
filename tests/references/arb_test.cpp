// Every transcendental reference against Arb's ball arithmetic, on the inputs that a quick run uses.
#include <gtest/gtest.h>

#include <map>

#include "harness/inputs/inputs.hpp"
#include "references/values.hpp"
#include "suites/catalogue.hpp"
// Last, since FLINT defines macros such as `ulong`.
#include "tests/support/ball.hpp"

namespace ulpgate {
namespace {

using Unary = void (*)(arb_ptr, arb_srcptr, slong);

template <void (*bessel)(arb_ptr, arb_srcptr, arb_srcptr, slong), int order>
void of_order(arb_ptr result, arb_srcptr x, slong bits) {
  bessel(result, Ball(order), x, bits);
}

template <int base>
void power_of(arb_ptr result, arb_srcptr x, slong bits) {
  arb_pow(result, Ball(base), x, bits);
}

template <int base>
void logarithm(arb_ptr result, arb_srcptr x, slong bits) {
  arb_log_base_ui(result, x, base, bits);
}

void cube_root(arb_ptr result, arb_srcptr x, slong bits) {
  arb_abs(result, x);
  arb_root_ui(result, result, 3, bits);
  if (arb_is_negative(x) != 0) arb_neg(result, result);
}

void times_minus_root_two(arb_ptr value, slong bits) {
  Ball root;
  arb_sqrt_ui(root, 2, bits);
  arb_mul(value, value, root, bits);
  arb_neg(value, value);
}

const std::map<std::string, Unary> second_opinions{
    {"rsqrt", arb_rsqrt},
    {"cbrt", cube_root},
    {"rcbrt",
     [](arb_ptr result, arb_srcptr x, slong bits) {
       cube_root(result, x, bits);
       arb_inv(result, result, bits);
     }},
    {"exp", arb_exp},
    {"exp2", power_of<2>},
    {"exp10", power_of<10>},
    {"expm1", arb_expm1},
    {"log", arb_log},
    {"log2", logarithm<2>},
    {"log10", logarithm<10>},
    {"log1p", arb_log1p},
    {"sin", arb_sin},
    {"cos", arb_cos},
    {"tan", arb_tan},
    {"asin", arb_asin},
    {"acos", arb_acos},
    {"atan", arb_atan},
    {"sinh", arb_sinh},
    {"cosh", arb_cosh},
    {"tanh", arb_tanh},
    {"asinh", arb_asinh},
    {"acosh", arb_acosh},
    {"atanh", arb_atanh},
    {"sinpi", arb_sin_pi},
    {"cospi", arb_cos_pi},
    {"erf", arb_hypgeom_erf},
    {"erfc", arb_hypgeom_erfc},
    {"erfinv", arb_hypgeom_erfinv},
    {"erfcinv", arb_hypgeom_erfcinv},
    {"erfcx",
     [](arb_ptr result, arb_srcptr x, slong bits) {
       Ball factor;
       arb_sqr(factor, x, bits);
       arb_exp(factor, factor, bits);
       arb_hypgeom_erfc(result, x, bits);
       arb_mul(result, result, factor, bits);
     }},
    {"normcdf",
     [](arb_ptr result, arb_srcptr x, slong bits) {
       arb_mul_2exp_si(result, x, -1);
       times_minus_root_two(result, bits);
       arb_hypgeom_erfc(result, result, bits);
       arb_mul_2exp_si(result, result, -1);
     }},
    {"normcdfinv",
     [](arb_ptr result, arb_srcptr x, slong bits) {
       Ball doubled;
       arb_mul_2exp_si(doubled, x, 1);
       arb_hypgeom_erfcinv(result, doubled, bits);
       times_minus_root_two(result, bits);
     }},
    {"tgamma", arb_gamma},
    {"lgamma",
     [](arb_ptr result, arb_srcptr x, slong bits) {
       if (arb_is_positive(x) != 0) return arb_lgamma(result, x, bits);
       arb_gamma(result, x, bits);
       arb_abs(result, result);
       arb_log(result, result, bits);
     }},
    {"j0", of_order<arb_hypgeom_bessel_j, 0>},
    {"j1", of_order<arb_hypgeom_bessel_j, 1>},
    {"y0", of_order<arb_hypgeom_bessel_y, 0>},
    {"y1", of_order<arb_hypgeom_bessel_y, 1>},
    {"bessel_i0", of_order<arb_hypgeom_bessel_i, 0>},
    {"bessel_i1", of_order<arb_hypgeom_bessel_i, 1>},
};

class AgainstArb : public testing::TestWithParam<std::pair<const std::string, Unary>> {};

TEST_P(AgainstArb, AgreesTo104Bits) {
  const std::string& name = GetParam().first;
  const harness::Case& subject = *suites::select({"*/libm/" + name + "/f64"}).at(0);
  const std::vector<Point> points = harness::fixed_inputs(subject, harness::Effort::quick, 1).points;
  int compared = 0;
  for (std::size_t i = 0; i < points.size(); i += 4) {
    const double x = decode(Type::f64, points[i][0]);
    const std::optional<Exact> exact = subject.truth_at(points[i]);
    ASSERT_TRUE(exact) << "undecided at " << hex_text(x);
    // Balls have no special values; far outside every format, a reference only says which way.
    if (!is_finite(x) || !is_ordinary(*exact) || std::abs(exact->exponent) > 1100) continue;
    ASSERT_TRUE(agrees(*exact, [&](arb_ptr result, slong bits) { GetParam().second(result, Ball(x), bits); }))
        << "at " << hex_text(x);
    ++compared;
  }
  EXPECT_GT(compared, 1000);
}

INSTANTIATE_TEST_SUITE_P(Functions, AgainstArb, testing::ValuesIn(second_opinions),
                         [](const auto& each) { return each.param.first; });

}  // namespace
}  // namespace ulpgate
