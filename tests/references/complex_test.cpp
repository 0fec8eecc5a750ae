// The complex references against Arb's complex balls and MPC, and at Annex G's special values.
#include "references/complex.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <mpc.h>

#include <map>

#include "harness/inputs/inputs.hpp"
#include "references/big.hpp"
#include "references/complex_balls.hpp"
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

// MPC works with more bits than are compared, since in 1.3.1 the last bit of a logarithm can be wrong beside
// the unit circle.
template <class Operation>
std::array<Exact, 2> by_mpc(const references::Parts& at, const Operation& operation) {
  std::array<mpc_t, 3> numbers;
  for (mpc_ptr number : numbers) mpc_init2(number, 256);
  auto& [z, w, result] = numbers;
  mpc_set_d_d(z, at[0], at[1], MPC_RNDNN);
  mpc_set_d_d(w, at[2], at[3], MPC_RNDNN);
  const int ternary = operation(result, z, w);
  const auto truncated = [](mpfr_srcptr part, int of_part) {
    references::Big cut(references::exact_bits);
    const int of_cut = mpfr_set(cut, part, MPFR_RNDZ);
    return references::from_truncated(cut, of_part | of_cut);
  };
  const std::array parts{truncated(mpc_realref(result), MPC_INEX_RE(ternary)),
                         truncated(mpc_imagref(result), MPC_INEX_IM(ternary))};
  for (mpc_ptr number : numbers) mpc_clear(number);
  return parts;
}

std::string all_bits_of(const std::array<Exact, 2>& parts) {
  std::string text;
  for (const Exact& part : parts)
    text += fmt::format("({:a} + {:a}) 2^{} ", part.head, part.tail, part.exponent);
  return text;
}

// A quick run's inputs in both types.
std::vector<references::Parts> finite_inputs_of(const std::string& name) {
  std::vector<references::Parts> inputs;
  for (const char* type : {"/c64", "/c128"}) {
    const harness::Case& subject = suites::case_named("elementwise/libm/" + name + type);
    for (const Point& point : harness::fixed_inputs(subject, harness::Effort::quick, 1).points) {
      references::Parts at{};
      for (int k = 0; k < subject.signature.arity; ++k)
        at.at(k) = decode(subject.signature.result, point.at(k));
      if (std::ranges::all_of(at, is_finite)) inputs.push_back(at);
    }
  }
  return inputs;
}

TEST(ComplexTruth, BallsDecideAllTheBitsThatMpcGives) {
  namespace balls = references::complex_balls;
  struct Row {
    std::string name;
    balls::BothParts (*in_balls)(double, double);
    int (*in_mpc)(mpc_ptr, mpc_srcptr, mpc_rnd_t);
    int growing = -1;  // the part in which it is exponential
  };
  const std::vector<Row> rows{{"exp", balls::exp, mpc_exp, 0},    {"log", balls::log, mpc_log},
                              {"sin", balls::sin, mpc_sin, 1},    {"cos", balls::cos, mpc_cos, 1},
                              {"tan", balls::tan, mpc_tan, 1},    {"sinh", balls::sinh, mpc_sinh, 0},
                              {"cosh", balls::cosh, mpc_cosh, 0}, {"tanh", balls::tanh, mpc_tanh, 0},
                              {"asin", balls::asin, mpc_asin},    {"acos", balls::acos, mpc_acos},
                              {"atan", balls::atan, mpc_atan},    {"asinh", balls::asinh, mpc_asinh},
                              {"acosh", balls::acosh, mpc_acosh}, {"atanh", balls::atanh, mpc_atanh}};
  for (const Row& row : rows) {
    const std::vector<references::Parts> inputs = finite_inputs_of(row.name);
    int compared = 0;
    for (std::size_t i = 0; i < inputs.size(); i += 1 + inputs.size() / 600) {
      references::Parts at = inputs[i];
      if (at[0] == 0 || at[1] == 0) continue;
      if (row.growing >= 0) at.at(row.growing) = std::clamp(at.at(row.growing), -400.0, 400.0);
      const balls::BothParts parts = row.in_balls(at[0], at[1]);
      const std::string place = fmt::format("{} {:a} {:a}", row.name, at[0], at[1]);
      ASSERT_TRUE(parts) << place;
      const auto operation = [&](mpc_ptr result, mpc_srcptr z, mpc_srcptr) {
        return row.in_mpc(result, z, MPC_RNDZZ);
      };
      ASSERT_EQ(all_bits_of(*parts), all_bits_of(by_mpc(at, operation))) << place;
      ++compared;
    }
    EXPECT_GT(compared, 300) << row.name;
  }
}

TEST(ComplexTruth, BallsDecideMostPowersAsMpcDoes) {
  const auto power = [](mpc_ptr result, mpc_srcptr z, mpc_srcptr w) {
    return mpc_pow(result, z, w, MPC_RNDZZ);
  };
  int compared = 0;
  for (references::Parts at : finite_inputs_of("pow")) {
    if (at[1] == 0) at[1] = 0;  // and not -0, which is below the cut
    const auto parts = references::complex_balls::pow(at[0], at[1], at[2], at[3]);
    if (!parts) continue;
    ASSERT_EQ(all_bits_of(*parts), all_bits_of(by_mpc(at, power))) << fmt::format("{:a}", fmt::join(at, " "));
    ++compared;
  }
  EXPECT_GT(compared, 2000);
  // (3 + 4i)^(1/2) is exactly 2 + i, which no ball can show.
  EXPECT_FALSE(references::complex_balls::pow(3, 4, 0.5, 0));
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
