// The complex references against Arb's complex balls, and at Annex G's special values.
#include "references/complex.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "harness/inputs/inputs.hpp"
#include "references/values.hpp"
#include "suites/catalogue.hpp"
// Last, since FLINT defines macros such as `ulong`.
#include "tests/support/ball.hpp"

namespace ulpgate {
namespace {

using Binary = void (*)(acb_ptr, acb_srcptr, acb_srcptr, slong);

template <void (*function)(acb_ptr, acb_srcptr, slong)>
void unary(acb_ptr result, acb_srcptr x, acb_srcptr /*y*/, slong bits) {
  function(result, x, bits);
}

void modulus(acb_ptr result, acb_srcptr x, slong bits) { acb_abs(acb_realref(result), x, bits); }

void phase(acb_ptr result, acb_srcptr x, slong bits) { acb_arg(acb_realref(result), x, bits); }
// Of a finite number.
void projected(acb_ptr result, acb_srcptr x, slong /*bits*/) { acb_set(result, x); }
void conjugated(acb_ptr result, acb_srcptr x, slong /*bits*/) { acb_conj(result, x); }

const std::map<std::string, Binary> complex_opinions{
    {"add", acb_add},
    {"sub", acb_sub},
    {"mul", acb_mul},
    {"div", acb_div},
    {"pow", acb_pow},
    {"abs", unary<modulus>},
    {"arg", unary<phase>},
    {"proj", unary<projected>},
    {"conj", unary<conjugated>},
    {"sqrt", unary<acb_sqrt>},
    {"exp", unary<acb_exp>},
    {"log", unary<acb_log>},
    {"sin", unary<acb_sin>},
    {"cos", unary<acb_cos>},
    {"tan", unary<acb_tan>},
    {"sinh", unary<acb_sinh>},
    {"cosh", unary<acb_cosh>},
    {"tanh", unary<acb_tanh>},
    {"asin", unary<acb_asin>},
    {"acos", unary<acb_acos>},
    {"atan", unary<acb_atan>},
    {"asinh", unary<acb_asinh>},
    {"acosh", unary<acb_acosh>},
    {"atanh", unary<acb_atanh>},
};

// Whether the truth, give or take 2^-104 of it, holds all of the ball.
bool holds_ball(const Exact& exact, arb_srcptr ball) {
  ComplexBall ours(exact.head, exact.tail);
  arb_add(ours.part(0), ours.part(0), ours.part(1), 128);
  arb_add_error_2exp_si(ours.part(0), -104);
  arb_mul_2exp_si(ours.part(0), ours.part(0), exact.exponent);
  return arb_contains(ours.part(0), ball) != 0;
}

TEST(ComplexTruth, AgreesWithArbTo104Bits) {
  for (const auto& [name, second_opinion] : complex_opinions) {
    const harness::Case& subject = suites::case_named("elementwise/libm/" + name + "/c128");
    const references::ComplexFunction& function = references::complex_function_named(name);
    std::vector<Point> points = harness::fixed_inputs(subject, harness::Effort::quick, 1).points;
    // At 1.25 + 0.75i and its mirror image, a part of 1 - z^2 or 1 + z^2 is exactly zero.
    for (const auto& [x, y] : {std::pair(1.25, 0.75), std::pair(0.75, 1.25)})
      points.push_back({bit_cast<Bits>(x), bit_cast<Bits>(y), bit_cast<Bits>(1.0)});
    int compared = 0;
    for (std::size_t i = 0; i < points.size(); i += points.size() > 3000 ? 3 : 1) {
      references::Parts at{};
      for (std::size_t k = 0; k < at.size(); ++k) at[k] = decode(Type::f64, points[i][k]);
      if (!std::ranges::all_of(at, is_finite) || (at[0] == 0 && at[1] == 0)) continue;
      // A ball has no signed zero, so it is moved a hair to the zero's side of any cut.
      ComplexBall z(at[0], at[1]);
      for (int part = 0; part < 2; ++part) {
        if (at.at(part) != 0) continue;
        arb_set_si(z.part(part), is_negative(at.at(part)) ? -1 : 1);
        arb_mul_2exp_si(z.part(part), z.part(part), -4000);
      }
      const references::ComplexTruth truth = function.evaluate(at);
      for (int part = 0; part < function.result_parts; ++part) {
        const Exact& exact = truth.parts.at(part);
        if (!is_ordinary(exact) || std::abs(exact.exponent) > 1100) continue;
        ComplexBall theirs;
        bool agrees = false;
        for (slong bits = 200; !agrees && bits < 20000; bits *= 3) {
          second_opinion(theirs, z, ComplexBall(at[2], at[3]), bits);
          agrees = holds_ball(exact, theirs.part(part));
        }
        ASSERT_TRUE(agrees) << name << " " << hex_text(at[0]) << " " << hex_text(at[1]) << " "
                            << hex_text(at[2]) << " " << hex_text(at[3]);
        ++compared;
      }
    }
    EXPECT_GT(compared, 1000) << name;
  }
}

std::string complex_truth(const char* name, const references::Parts& at) {
  const auto parts = references::complex_function_named(name).evaluate(at).parts;
  const auto text = [](const Exact& part) {
    return value_text(Type::f64, round_to(format_of(Type::f64), part));
  };
  return text(parts[0]) + " " + text(parts[1]);
}

TEST(ComplexTruth, FollowsAnnexG) {
  EXPECT_EQ(complex_truth("sqrt", {-4, -0.0}), "0x0p+0 -0x1p+1");
  EXPECT_EQ(complex_truth("sqrt", {not_a_number, inf}), "inf inf");
  EXPECT_EQ(complex_truth("log", {-0.0, 0}), "-inf 0x1.921fb54442d18p+1");
  EXPECT_EQ(complex_truth("exp", {-inf, 2}), "-0x0p+0 0x0p+0");
  EXPECT_EQ(complex_truth("exp", {1e300, 0x1p-1074}), "inf inf");
  EXPECT_EQ(complex_truth("tanh", {-1e300, 2}), "-0x1p+0 -0x0p+0");
  EXPECT_EQ(complex_truth("div", {1e308, 1e308, 1e308, 1e308}), "0x1p+0 0x0p+0");
  EXPECT_THAT(complex_truth("pow", {-4, -0.0, 0.5, 0}), testing::EndsWith("0x0p+0 -0x1p+1"));
}

// A part as Annex G writes it. "+-" stands before one whose sign is left open.
std::string annex_text(const references::ComplexTruth& truth, std::size_t part) {
  const double value = decode(Type::f64, round_to(format_of(Type::f64), truth.parts.at(part)));
  if (is_nan(value)) return "nan";
  const bool is_open =
      truth.any_sign.at(part) && (value == 0 || !is_finite(value) || truth.may_be_nan.at(part));
  return fmt::format("{}{:.3g}", is_open ? "+-" : "", is_open ? magnitude(value) : value);
}

TEST(ComplexTruth, LeavesOpenOnlyTheSignsThatAnnexGDoes) {
  constexpr double nan = not_a_number;
  const std::vector<std::tuple<const char*, double, double, const char*>> rows{
      {"acos", -0.0, 0, "1.57 -0"},
      {"acos", 0, nan, "1.57 nan"},
      {"acos", -inf, 1, "3.14 -inf"},
      {"acos", inf, 1, "0 -inf"},
      {"acos", -inf, inf, "2.36 -inf"},
      {"acos", inf, nan, "nan +-inf"},
      {"acos", nan, inf, "nan -inf"},
      {"acosh", -0.0, 0, "0 1.57"},
      {"acosh", 0, nan, "nan +-1.57"},
      {"acosh", -inf, -1, "inf -3.14"},
      {"acosh", -inf, nan, "inf nan"},
      {"acosh", nan, inf, "inf nan"},
      {"asinh", inf, inf, "inf 0.785"},
      {"asinh", nan, 0, "nan 0"},
      {"asinh", nan, inf, "+-inf nan"},
      {"asinh", -inf, nan, "-inf nan"},
      {"asinh", -67108050, 1, "-18.7 1.49e-08"},
      {"asin", inf, nan, "nan +-inf"},
      {"atanh", 1, 0, "inf 0"},
      {"atanh", -0.0, nan, "-0 nan"},
      {"atanh", inf, nan, "0 nan"},
      {"atanh", nan, inf, "+-0 1.57"},
      {"atanh", 2, -0.0, "0.549 -1.57"},
      {"atan", -0.0, 2, "-1.57 0.549"},
      {"atan", inf, nan, "1.57 +-0"},
      {"cosh", 0, inf, "nan +-0"},
      {"cosh", inf, inf, "+-inf nan"},
      {"cosh", inf, nan, "inf nan"},
      {"cosh", nan, 0, "nan +-0"},
      {"sinh", 0, inf, "+-0 nan"},
      {"sinh", inf, nan, "+-inf nan"},
      {"sinh", nan, 0, "nan 0"},
      {"sinh", inf, 2, "-inf inf"},
      {"tanh", inf, inf, "1 +-0"},
      {"tanh", 0, inf, "0 nan"},
      {"tanh", nan, -0.0, "nan -0"},
      {"tan", 2, -inf, "-0 -1"},
      {"proj", nan, -inf, "inf -0"},
      {"proj", 1, nan, "1 nan"},
      {"conj", -0.0, 0, "-0 -0"},
      {"arg", -1, -0.0, "-3.14 0"},
  };
  for (const auto& [name, real, imaginary, expected] : rows) {
    const references::ComplexTruth truth =
        references::complex_function_named(name).evaluate({real, imaginary});
    EXPECT_EQ(annex_text(truth, 0) + " " + annex_text(truth, 1), expected)
        << name << " " << real << " " << imaginary;
  }
}

}  // namespace
}  // namespace ulpgate
