// Conversions and the small expressions, where rounding twice or a wrong limit would show.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "references/functions.hpp"
#include "references/values.hpp"
#include "text/matching.hpp"

namespace ulpgate {
namespace {

double converted(const char* name, Type from, const std::string& text) {
  const references::Function& function = references::function_named(name);
  const Signature signature = function.signature(from);
  const Exact exact = references::truth_at(function, signature, {parse_value(from, text)}).value();
  return decode(signature.result, round_to(format_of(signature.result), exact));
}

TEST(Conversions, RoundOnce) {
  EXPECT_EQ(converted("to_bf16", Type::f64, "0x1.0100000000001p0"), 0x1.02p0);
  EXPECT_EQ(converted("to_f32", Type::i64, "4611686293305294849"), 0x1.000002p62);  // 2^62 + 2^38 + 1
  EXPECT_EQ(converted("to_f32", Type::i64, "-4611686293305294848"), -0x1p62);
  EXPECT_EQ(converted("to_f16", Type::i32, "65520"), inf);
  EXPECT_EQ(converted("to_i32", Type::f32, "-2.75"), -2);
}

TEST(Conversions, Fp8HasItsPublishedLimits) {
  EXPECT_EQ(converted("to_e4m3", Type::f32, "464"), 448);
  EXPECT_TRUE(is_nan(converted("to_e4m3", Type::f32, "464.0001")));
  EXPECT_EQ(converted("to_e4m3_saturating", Type::f32, "-inf"), -448);
  EXPECT_EQ(converted("to_e4m3", Type::f32, "0x1p-10"), 0);
  EXPECT_EQ(converted("to_e4m3", Type::f32, "0x1.8p-9"), 0x1p-8);
  EXPECT_EQ(converted("to_e5m2", Type::f32, "61439"), 57344);
  EXPECT_EQ(converted("to_e5m2", Type::f32, "61440"), inf);
  EXPECT_EQ(converted("to_e5m2_saturating", Type::f32, "1e9"), 57344);
  EXPECT_EQ(decode(Type::e4m3, 0x7e), 448);
  EXPECT_EQ(decode(Type::e4m3, 0x81), -0x1p-9);
  EXPECT_THROW(parse_value(Type::e4m3, "17"), BadInput);
}

TEST(Conversions, EveryFp8ConvertsToItself) {
  for (Bits bits = 0; bits < 0x7c; ++bits) {
    EXPECT_EQ(converted("to_e4m3", Type::f32, value_text(Type::e4m3, bits)), decode(Type::e4m3, bits));
    EXPECT_EQ(converted("to_e5m2", Type::f32, value_text(Type::e5m2, bits)), decode(Type::e5m2, bits));
  }
}

// The second method: every value of the format is listed from its fields, and the nearest is searched for.
void expect_the_nearest_fnuz(const std::string& name, int fraction_bits, int bias, double largest) {
  // The last is what the code 0x80 would be as a number. What is nearest to it overflows.
  std::vector<double> values;
  for (int code = 0; code <= 0x80; ++code) {
    const int field = code >> fraction_bits;
    const int significand = code % (1 << fraction_bits) + (field == 0 ? 0 : 1 << fraction_bits);
    values.push_back(std::ldexp(significand, std::max(field, 1) - bias - fraction_bits));
  }
  ASSERT_EQ(values[0x7f], largest);
  const auto expect = [&](double x, int code) {
    for (const double sign : {1.0, -1.0}) {
      const std::string text = value_text(Type::f64, std::bit_cast<Bits>(sign * x));
      const double plain = converted(name.c_str(), Type::f64, text);
      const double saturated = converted((name + "_saturating").c_str(), Type::f64, text);
      EXPECT_EQ(saturated, sign * values[std::min(code, 0x7f)]) << text;
      EXPECT_TRUE(code == 0x80 ? is_nan(plain) : plain == saturated) << text;
      EXPECT_FALSE(code == 0 && (std::signbit(plain) || std::signbit(saturated))) << text;
    }
  };
  for (int code = 0; code < 0x80; ++code) {
    const double tie = (values[code] + values[code + 1]) / 2;
    expect(values[code], code);
    expect(std::nextafter(tie, 0), code);
    expect(tie, code + code % 2);
    expect(std::nextafter(tie, inf), code + 1);
  }
  expect(0x1p-1074, 0);
  expect(0x1.fp1023, 0x80);
  expect(inf, 0x80);
  EXPECT_TRUE(is_nan(converted((name + "_saturating").c_str(), Type::f64, "nan")));
}

TEST(Conversions, FnuzGivesTheNearestOfItsValues) {
  expect_the_nearest_fnuz("to_e4m3fnuz", 3, 8, 240);
  expect_the_nearest_fnuz("to_e5m2fnuz", 2, 16, 57344);
}

TEST(Conversions, Fp4HasTiesToEvenAndSaturates) {
  for (const auto& [text, value] :
       {std::pair("0.25", 0.0), {"0.75", 1}, {"1.25", 1}, {"2.5", 2}, {"5", 4}, {"-inf", -6}})
    EXPECT_EQ(converted("to_e2m1", Type::f32, text), value) << text;
}

TEST(Conversions, TheNextValueStopsAtANarrowFormatsEnds) {
  EXPECT_EQ(converted("nextup", Type::e2m1, "6"), 6);
  EXPECT_EQ(converted("nextdown", Type::e2m1, "-6"), -6);
  EXPECT_TRUE(is_nan(converted("nextdown", Type::e4m3fnuz, "-240")));
  EXPECT_EQ(converted("nextdown", Type::e8m0, "0x1p-126"), 0x1p-127);
  EXPECT_TRUE(is_nan(converted("nextdown", Type::e8m0, "0x1p-127")));
}

TEST(Conversions, E8m0TakesTheSize) {
  EXPECT_EQ(converted("to_e8m0", Type::f32, "-5"), 4);
  EXPECT_EQ(converted("to_e8m0", Type::f32, "0"), 0x1p-127);
  EXPECT_TRUE(is_nan(converted("to_e8m0", Type::f32, "0x1.8p127")));
  EXPECT_EQ(converted("to_e8m0_saturating", Type::f32, "inf"), 0x1p127);
}

TEST(Expressions, PassFusedOrNotAndNoOtherWay) {
  const references::Function& function = references::function_named("add_product");
  const references::Question question{
      {-1, 1 + 0x1p-13, 1 + 0x1p-13}, format_of(Type::f32), Rounding::nearest};
  EXPECT_EQ(decode(question.format, round_to(question.format, function.evaluate(question).value())),
            0x1p-12 + 0x1p-26);
  EXPECT_TRUE(function.also_accepts(question, 0x1p-12));
  EXPECT_FALSE(function.also_accepts(question, 0x1p-12 + 0x1p-27));
}

}  // namespace
}  // namespace ulpgate
