// For GoogleTest, in C++11 or later:  EXPECT_TRUE(ulpgate::within_ulp(my_exp(x), 1.5, "exp", x));
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "ulpgate_assertion.h"

namespace ulpgate {
namespace encoding {

template <class Unsigned, class Number>
ulpgate_value named(const char* type, const Number& number) {
  Unsigned bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return {type, bits};
}

// Templates, so that no other type is converted, and then measured in the wrong ulp.
template <class Number, class Wanted>
using IfSame = typename std::enable_if<std::is_same<Number, Wanted>::value, ulpgate_value>::type;

inline ulpgate_value of(const ulpgate_value& value) { return value; }
template <class Number>
IfSame<Number, float> of(const Number& number) {
  return named<std::uint32_t>("f32", number);
}
template <class Number>
IfSame<Number, double> of(const Number& number) {
  return named<std::uint64_t>("f64", number);
}
template <class Number>
IfSame<Number, std::int32_t> of(const Number& number) {
  return named<std::uint32_t>("i32", number);
}
template <class Number>
IfSame<Number, std::int64_t> of(const Number& number) {
  return named<std::uint64_t>("i64", number);
}

}  // namespace encoding

// Each value is a float, a double, an int32_t, an int64_t, or a ulpgate_value such as {"f16", 0x3c00}.
// What cannot be judged fails the test there and then, so that EXPECT_FALSE does not pass on it either.
template <class Result, class First, class... Others>
testing::AssertionResult within_ulp(const Result& got, double max_ulp, const char* function,
                                    const First& first, const Others&... others) {
  const ulpgate_value arguments[] = {encoding::of(first), encoding::of(others)...};
  ulpgate_finding finding;
  const int within =
      ulpgate_within_ulp(encoding::of(got), max_ulp, function, arguments, 1 + sizeof...(others), &finding);
  if (finding.judged == 0) ADD_FAILURE() << finding.text;
  return testing::AssertionResult(within == 1) << finding.text;
}

}  // namespace ulpgate
