// Special values, which no second library can check, and the reading of numbers.
#include "references/values.hpp"

#include <gtest/gtest.h>

#include "references/functions.hpp"
#include "text/matching.hpp"

namespace ulpgate {
namespace {

std::string truth(const std::string& name, const std::vector<std::string>& arguments, Type type = Type::f32,
                  Rounding rounding = Rounding::nearest) {
  const references::Function& function = references::function_named(name);
  const Signature signature = function.signature(type);
  const auto exact = references::truth_at(function, signature, parse_point(signature, arguments), rounding);
  return exact ? value_text(type, round_to(format_of(type), *exact, rounding)) : "undecided";
}

TEST(Truth, FollowsAnnexFAndTheLimitsAtSpecialValues) {
  struct Row {
    std::string function;
    std::vector<std::string> arguments;
    std::string expected;
  };
  const std::string zero = "0x0p+0";
  const std::string one = "0x1p+0";
  const std::vector<Row> rows{
      {"sqrt", {"-0"}, "-" + zero},
      {"rsqrt", {"-0"}, "-inf"},
      {"rcbrt", {"-inf"}, "-" + zero},
      {"rcbrt", {"-8"}, "-0x1p-1"},
      {"exp", {"1e30"}, "inf"},
      {"exp", {"-1e30"}, zero},
      {"log", {"-0"}, "-inf"},
      {"log1p", {"-1"}, "-inf"},
      {"pow", {"nan", "0"}, one},
      {"pow", {"1", "nan"}, one},
      {"pow", {"-1", "inf"}, one},
      {"pow", {"-0", "-3"}, "-inf"},
      {"pow", {"-2", "0.5"}, "nan"},
      {"pow", {"-1e-30", "1001"}, "-" + zero},
      {"hypot", {"inf", "nan"}, "inf"},
      {"atan2", {"-0", "-0"}, "-0x1.921fb6p+1"},
      {"sinpi", {"-3"}, "-" + zero},
      {"cospi", {"-1.5"}, zero},
      {"tanpi", {"1"}, "-" + zero},
      {"tanpi", {"-1"}, zero},
      {"tanpi", {"1.5"}, "-inf"},
      {"tanpi", {"-1.5"}, "inf"},
      {"acospi", {"1"}, zero},
      {"atan2pi", {"-0", "-0"}, "-" + one},
      {"atan2pi", {"inf", "-inf"}, "0x1.8p-1"},
      {"exp10m1", {"-inf"}, "-" + one},
      {"log2p1", {"-1"}, "-inf"},
      {"powr", {"1", "inf"}, "nan"},
      {"powr", {"nan", "0"}, "nan"},
      {"powr", {"-0", "-3"}, "inf"},
      {"rootn", {"-0", "2"}, zero},
      {"rootn", {"-inf", "-3"}, "-" + zero},
      {"rootn", {"1", "0"}, "nan"},
      {"compoundn", {"nan", "0"}, one},
      {"compoundn", {"-2", "0"}, "nan"},
      {"compoundn", {"-1", "-3"}, "inf"},
      {"fmod", {"-4", "2"}, "-" + zero},
      {"remainder", {"5", "2"}, one},
      {"fmin", {"nan", "1"}, one},
      {"round", {"-0.5"}, "-" + one},
      {"rint", {"-0.5"}, "-" + zero},
      {"copysign", {"1", "-nan"}, "-" + one},
      {"nextafter", {"-0x1p-149", "1"}, "-" + zero},
      {"ldexp", {"3", "-150"}, "0x1p-148"},
      {"ldexp", {"1", "2147483647"}, "inf"},
      {"lgamma", {"-0.5"}, "0x1.43f89ap+0"},
      {"lgamma", {"-inf"}, "inf"},
      {"lgamma", {"1"}, zero},
      {"tgamma", {"-0"}, "-inf"},
      {"tgamma", {"-1"}, "nan"},
      {"tgamma", {"-100.5"}, "-" + zero},
      {"erfinv", {"-1"}, "-inf"},
      {"erfinv", {"1.5"}, "nan"},
      {"erfcinv", {"0"}, "inf"},
      {"erfcinv", {"2"}, "-inf"},
      {"erfcx", {"-inf"}, "inf"},
      {"normcdf", {"-1e30"}, zero},
      {"normcdfinv", {"0"}, "-inf"},
      {"normcdfinv", {"-1"}, "nan"},
      {"j0", {"inf"}, zero},
      {"y0", {"-1"}, "nan"},
      {"y1", {"0"}, "-inf"},
      {"bessel_i1", {"-1e30"}, "-inf"},
  };
  for (const Row& row : rows) {
    EXPECT_EQ(truth(row.function, row.arguments), row.expected) << row.function << " " << row.arguments[0];
  }
}

TEST(Truth, RoundsOnce) {
  // Through f64 this would fall on an f32 tie, and then go to even.
  EXPECT_EQ(truth("fma", {"0x1.000002p0", "0x1.fffffcp-25", "0x1.000002p0"}), "0x1.000002p+0");
  EXPECT_EQ(truth("add", {"1", "1e-300"}, Type::f64, Rounding::upward), "0x1.0000000000001p+0");
  EXPECT_EQ(truth("sub", {"1", "1"}, Type::f32, Rounding::downward), "-0x0p+0");
  EXPECT_EQ(truth("rsqrt", {"0.53125"}, Type::bf16), "0x1.6p+0");
}

TEST(Values, ADecimalIsRoundedOnce) {
  EXPECT_EQ(parse_value(Type::f32, "1.000000059604644775390625"), 0x3f800000U);
  EXPECT_EQ(parse_value(Type::f32, "1.000000059604644775390625000000000000000000001"), 0x3f800001U);
  EXPECT_EQ(parse_value(Type::f16, "1e99999999999"), 0x7c00U);
}

TEST(Values, EveryEncodingSurvivesItsText) {
  for (const Type type : {Type::f16, Type::bf16}) {
    for (Bits bits = 0; bits <= 0xffff; ++bits) ASSERT_EQ(parse_value(type, argument_text(type, bits)), bits);
  }
}

TEST(Values, AnythingElseIsRefused) {
  for (const char* text : {"", "1,5", "1.5f", "0x", "nan(1)", "bits:0x1ffff", "--1"}) {
    EXPECT_THROW(parse_value(Type::f16, text), BadInput) << text;
  }
  EXPECT_THROW(parse_value(Type::i32, "1.5"), BadInput);
}

}  // namespace
}  // namespace ulpgate
