// The table of types, and formats that have no infinity or no NaN.
#include "numbers/type.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "numbers/error.hpp"
#include "numbers/exact.hpp"
#include "numbers/names.hpp"
#include "screens/poison.hpp"

namespace ulpgate::type_test {
namespace {

constexpr Format e2m1 = format_of(Type::e2m1);

// The figures are those of OCP's specifications of its 8-bit and microscaling formats.
TEST(Types, NarrowFormatsHaveTheirOwnValues) {
  constexpr Format e4m3 = format_of(Type::e4m3);
  constexpr Format e5m2 = format_of(Type::e5m2);
  EXPECT_EQ(decode(e4m3, e4m3.max_finite()), 448);
  EXPECT_EQ(decode(e4m3, 1), 0x1p-9);
  EXPECT_EQ(decode(e4m3, 0x78), 256);
  EXPECT_TRUE(std::isnan(decode(e4m3, 0x7f)));
  EXPECT_EQ(decode(e5m2, e5m2.max_finite()), 57344);
  EXPECT_EQ(decode(e5m2, 0xfc), -inf);
  std::vector<double> values;
  for (Bits bits = 0; bits < e2m1.sign_bit(); ++bits) values.push_back(decode(e2m1, bits));
  EXPECT_THAT(values, testing::ElementsAre(0, 0.5, 1, 1.5, 2, 3, 4, 6));
}

TEST(Types, EachNarrowFormatHasItsPublishedEnds) {
  const auto ends = [](Type type) {
    const Format format = format_of(type);
    return std::pair(decode(format, format.has_sign() ? 1 : 0), decode(format, format.max_finite()));
  };
  EXPECT_EQ(ends(Type::e2m3), std::pair(0.125, 7.5));
  EXPECT_EQ(ends(Type::e3m2), std::pair(0.0625, 28.0));
  EXPECT_EQ(ends(Type::e4m3fnuz), std::pair(0x1p-10, 240.0));
  EXPECT_EQ(ends(Type::e5m2fnuz), std::pair(0x1p-17, 57344.0));
  EXPECT_EQ(ends(Type::e8m0), std::pair(0x1p-127, 0x1p127));
}

TEST(Types, FnuzHasOneZeroAndE8m0None) {
  constexpr Format fnuz = format_of(Type::e4m3fnuz);
  for (const double value : {-0.0, -1e-9}) EXPECT_EQ(round_to(fnuz, value), 0) << value;
  for (const double value : {248.0, -248.0, -inf, not_a_number})
    EXPECT_EQ(round_to(fnuz, value), 0x80) << value;
  EXPECT_EQ(measure(fnuz, 0x80, exactly(-1e-9)).mismatch, Mismatch::nan);
  constexpr Format e8m0 = format_of(Type::e8m0);
  EXPECT_EQ(round_to(e8m0, 1e-60), 0);
  EXPECT_EQ(round_to(e8m0, 3.0), 129);
  for (const double value : {0.0, -1.0, 0x1.8p127}) EXPECT_EQ(round_to(e8m0, value), 0xff) << value;
}

TEST(Types, TheLastNumberIsNoErrorPastAFormatsEnd) {
  for (const double large : {7.0, 7.9, 1e9, inf}) {
    const Error error = measure(e2m1, 7, exactly(large));
    EXPECT_EQ(std::pair(error.mismatch, error.ulp), std::pair(Mismatch::none, 0.0)) << large;
  }
  EXPECT_EQ(measure(e2m1, 7, exactly(6.5)).ulp, 0.25);
  EXPECT_EQ(measure(e2m1, 6, exactly(7.0)).steps, 1);
  EXPECT_EQ(measure(e2m1, 0x17, exactly(6.0)).mismatch, Mismatch::bits);
}

TEST(Types, NoLimitInUlpsAdmitsAFarScaleOrAnOverflow) {
  constexpr Format e8m0 = format_of(Type::e8m0);
  EXPECT_EQ(measure(e8m0, 126, exactly(1.0)).ulp, 1);
  EXPECT_EQ(measure(e8m0, 0, exactly(1.0)).ulp, 127);
  constexpr Format e5m2 = format_of(Type::e5m2);
  EXPECT_EQ(measure(e5m2, e5m2.infinity(), exactly(57344.0)).mismatch, Mismatch::infinity);
  EXPECT_EQ(measure(e5m2, e5m2.max_finite(), exactly(61440.0)).mismatch, Mismatch::infinity);
}

TEST(Types, WhatIsTooLargeBecomesWhatTheFormatHasForIt) {
  constexpr Format e4m3 = format_of(Type::e4m3);
  EXPECT_EQ(round_to(e4m3, 464.0), 0x7e);  // a tie, and 448 is even
  for (const double large : {465.0, 500.0, 1e9, inf})
    EXPECT_TRUE(e4m3.is_nan(round_to(e4m3, large))) << large;
  EXPECT_EQ(round_to(e4m3, 500.0, Rounding::toward_zero), 0x7e);
  for (const double large : {5.5, 7.5, inf}) EXPECT_EQ(decode(e2m1, round_to(e2m1, -large)), -6) << large;
}

TEST(Types, EveryNarrowValueRoundsToItselfAndEveryTieToEven) {
  for (const Format format :
       {format_of(Type::e4m3), format_of(Type::e5m2), format_of(Type::e4m3fnuz), format_of(Type::e5m2fnuz),
        format_of(Type::e2m3), format_of(Type::e3m2), e2m1}) {
    for (Bits bits = 0; bits < format.max_finite(); ++bits) {
      const double next = decode(format, bits + 1);
      EXPECT_EQ(round_to(format, next), bits + 1);
      EXPECT_EQ(round_to(format, (decode(format, bits) + next) / 2), bits + bits % 2);
    }
  }
}

TEST(Types, AnIntegerHasNoFormat) {
  EXPECT_THROW(format_of(Type::i32), std::logic_error);
  EXPECT_EQ(decode(Type::i32, 0xffffffff), -1);
}

TEST(Types, OnlyWhatNoKernelCanGiveIsPoison) {
  for (int row = 0; row < type_count; ++row) {
    const auto type = static_cast<Type>(row);
    const TypeDescription description = description_of(type);
    SCOPED_TRACE(description.name);
    EXPECT_EQ(description.size, (description.width + 7) / 8);
    EXPECT_TRUE(is_integer(type) || description.format.width() == description.width);
    const bool has_spare_bits = description.width < 8;
    EXPECT_EQ(is_unwritten({type, 1, {type}}, {}, description.guard), is_real(type) || has_spare_bits);
    if (is_integer(type)) continue;
    EXPECT_TRUE(has_spare_bits ? description.guard > description.format.last_encoding()
                               : description.format.is_nan(description.guard));
    for (Bits spare = 0; is_real(type) && spare < 8; ++spare)
      EXPECT_TRUE(description.format.is_signalling(description.guard + spare));
  }
}

}  // namespace
}  // namespace ulpgate::type_test
