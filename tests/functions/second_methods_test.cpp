// The references for exact functions against the host's C library, and those for lengths and for Bessel
// functions of any order against Arb.
#include <gtest/gtest.h>

#include <climits>
#include <cmath>
#include <map>

#include "harness/inputs/inputs.hpp"
#include "references/values.hpp"
#include "suites/catalogue.hpp"
// Last, since FLINT defines macros such as `ulong`.
#include "tests/support/ball.hpp"

namespace ulpgate {
namespace {

using references::Question;

// Calls `compare` at some of the inputs of a quick run of the case, and counts those that it compared.
int compare_at_inputs(const std::string& id, std::size_t wanted,
                      const std::function<bool(const Question&, const Exact&)>& compare) {
  const harness::Case& subject = suites::case_named(id);
  const std::vector<Point> points = harness::fixed_inputs(subject, harness::Effort::quick, 1).points;
  int compared = 0;
  for (std::size_t i = 0; i < points.size() && !testing::Test::HasFailure();
       i += points.size() / wanted + 1) {
    const Question question = references::question_at(subject.signature, points[i], Rounding::nearest);
    SCOPED_TRACE(id + " at " + testing::PrintToString(question.arguments));
    compared += compare(question, subject.truth_at(points[i]).value()) ? 1 : 0;
  }
  return compared;
}

// No value where C leaves the result open.
using Plain = std::optional<double> (*)(double x, double y);

template <bool larger, bool by_magnitude, bool ignores_nan>
std::optional<double> by_sorting(double x, double y) {
  if (std::isnan(x) != std::isnan(y) && ignores_nan) return std::isnan(x) ? y : x;
  if (std::isnan(x) || std::isnan(y)) return not_a_number;
  const auto key = [](double each) {
    return std::tuple(by_magnitude ? std::abs(each) : 0, each, std::copysign(1, each));
  };
  return larger ? std::ranges::max(x, y, {}, key) : std::ranges::min(x, y, {}, key);
}

std::optional<double> where(bool is_specified, double value) {
  return is_specified ? std::optional(value) : std::nullopt;
}

const std::map<std::string, Plain> plain_methods{
    {"frexp/f64/fraction",
     [](double x, double) {
       int exponent = 0;
       return where(true, std::frexp(x, &exponent));
     }},
    {"frexp/f64/exponent",
     [](double x, double) {
       int exponent = 0;
       std::frexp(x, &exponent);
       return where(std::isfinite(x), exponent);
     }},
    {"modf/f64/fraction",
     [](double x, double) {
       double integral = 0;
       return where(true, std::modf(x, &integral));
     }},
    {"remquo/f64/quotient",
     [](double x, double y) {
       int quotient = 0;
       const double remainder = std::remquo(x, y, &quotient);
       return where(!std::isnan(remainder), quotient % 8);
     }},
    {"ilogb/f64", [](double x, double) { return where(x != 0 && !std::isnan(x), std::ilogb(x)); }},
    {"llogb/f64", [](double x, double) { return where(x != 0 && std::isfinite(x), std::ilogb(x)); }},
    {"lrint/f64",
     [](double x, double) { return where(std::abs(x) < 0x1p63, static_cast<double>(std::llrint(x))); }},
    {"lround/f64",
     [](double x, double) { return where(std::abs(x) < 0x1p63, static_cast<double>(std::llround(x))); }},
    {"nextup/f64", [](double x, double) { return where(true, std::nextafter(x, inf)); }},
    {"nextdown/f64", [](double x, double) { return where(true, std::nextafter(x, -inf)); }},
    {"fmaximum/f64", by_sorting<true, false, false>},
    {"fminimum/f64", by_sorting<false, false, false>},
    {"fmaximum_num/f64", by_sorting<true, false, true>},
    {"fminimum_num/f64", by_sorting<false, false, true>},
    {"fmaximum_mag/f64", by_sorting<true, true, false>},
    {"fminimum_mag/f64", by_sorting<false, true, false>},
    {"fmaximum_mag_num/f64", by_sorting<true, true, true>},
    {"fminimum_mag_num/f64", by_sorting<false, true, true>},
};

TEST(SecondMethods, AgreeOnTheExactFunctions) {
  for (const auto& each : plain_methods) {
    const auto compare = [&](const Question& question, const Exact& truth) {
      const std::optional<double> other = each.second(question.arguments[0], question.arguments[1]);
      if (!other) return false;
      EXPECT_EQ(hex_text(decode(Type::f64, round_to(question.format, truth))), hex_text(*other));
      return true;
    };
    EXPECT_GT(compare_at_inputs("elementwise/libm/" + each.first, 50000, compare), 5000) << each.first;
  }
}

// Balls have no special values, and far outside every format a reference only says which way.
bool suits_arb(const Question& question, const Exact& truth) {
  return std::ranges::all_of(question.arguments, is_finite) && is_ordinary(truth) &&
         std::abs(truth.exponent) < 1100;
}

TEST(SecondMethods, AgreeOnLengths) {
  for (const std::string name : {"rhypot", "norm3d", "rnorm3d", "norm4d", "rnorm4d", "norm", "rnorm"}) {
    const auto compare = [&](const Question& question, const Exact& truth) {
      if (!suits_arb(question, truth)) return false;
      EXPECT_TRUE(agrees(truth, [&](arb_ptr length, slong bits) {
        for (const double each : question.arguments) arb_hypot(length, length, Ball(each), bits);
        if (name.starts_with('r')) arb_inv(length, length, bits);
      }));
      return true;
    };
    EXPECT_GT(compare_at_inputs("elementwise/libm/" + name + "/f64", 3000, compare), 1000) << name;
  }
}

TEST(SecondMethods, AgreeOnIntegerPowers) {
  const auto compare = [](const Question& question, const Exact& truth) {
    if (!suits_arb(question, truth)) return false;
    EXPECT_TRUE(agrees(truth, [&](arb_ptr power, slong bits) {
      arb_pow(power, Ball(question.arguments[0]), Ball(question.arguments[1]), bits);
    }));
    return true;
  };
  EXPECT_GT(compare_at_inputs("elementwise/libm/pown/f64", 5000, compare), 500);
}

TEST(SecondMethods, AgreeOnBesselFunctionsOfEachOrder) {
  for (const std::string name : {"jn", "yn"}) {
    const auto compare = [&](const Question& question, const Exact& truth) {
      if (!suits_arb(question, truth)) return false;
      EXPECT_TRUE(agrees(truth, [&](arb_ptr value, slong bits) {
        (name == "jn" ? arb_hypgeom_bessel_j : arb_hypgeom_bessel_y)(value, Ball(question.arguments[0]),
                                                                     Ball(question.arguments[1]), bits);
      }));
      return true;
    };
    EXPECT_GT(compare_at_inputs("special/libm/" + name + "/f64", 2000, compare), 500) << name;
  }
}

}  // namespace
}  // namespace ulpgate
