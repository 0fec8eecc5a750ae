// The division that LLVM compiles must be correctly rounded, however the reciprocal that it starts from errs.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "tests/emulator/evaluate.hpp"
#include "tests/emulator/formats.hpp"

namespace ulpgate::emulator {
namespace {

template <class T>
using BitsFor = std::conditional_t<sizeof(T) == 4, u32, u64>;

template <class T>
T number_from(u64 bits) {
  return std::bit_cast<T>(static_cast<BitsFor<T>>(bits));
}

// Half of the numerators are a hard quotient times the denominator, so that the quotient is hard too.
template <class T>
std::vector<Arguments> hard_divisions(Format format) {
  std::mt19937_64 random(2);
  std::vector<Arguments> all(200'000);
  for (Arguments& each : all) {
    each = {format.hard_bits(random), format.hard_bits(random), 0};
    if (random() % 2 == 0) continue;
    const T product = number_from<T>(each[0]) * number_from<T>(each[1]) / (random() % 2 == 0 ? 1 : 2);
    each[0] = std::bit_cast<BitsFor<T>>(product) + random() % 3 - 1;
  }
  return all;
}

template <class T>
void expect_correct_division(Format format, bool flushes) {
  // The unused parameters put x and y into v2 and v4.
  const std::string function = fmt::format(
      "define {0} @divide(i64 %unused, {0} %x, {1} {0} %y) {2} {{\n %q = fdiv {0} %x, %y\n ret {0} %q\n}}",
      sizeof(T) == 4 ? "float" : "double", sizeof(T) == 4 ? "i32 %gap," : "",
      flushes ? R"("denormal-fp-math-f32"="preserve-sign,preserve-sign")" : "");
  const auto as_seen = [&](T x) {
    return flushes && std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(T{0}, x) : x;
  };
  const std::vector<Arguments> arguments = hard_divisions<T>(format);
  for (const std::string_view target : targets) {
    const std::string text = compile(target, function);
    ASSERT_NE(text.find("v_div_fmas"), std::string::npos) << text;
    const Code code = assemble(target, {text})[0];
    for (const Model model : {Model::nearest, Model::down, Model::up, Model::scattered}) {
      const std::vector<u64> results = evaluate(target, code, arguments, {flushes ? 0x3c0U : 0x3f0U}, model);
      for (std::size_t k = 0; k < arguments.size(); ++k) {
        const T x = number_from<T>(arguments[k][0]);
        const T y = number_from<T>(arguments[k][1]);
        ASSERT_PRED2(is_same_number, number_from<T>(results[k]), as_seen(as_seen(x) / as_seen(y)))
            << fmt::format("{:a} / {:a} on {}, model {}", x, y, target, static_cast<int>(model));
      }
    }
  }
}

TEST(EmulatorDivision, IsCorrectlyRoundedUnderEveryModel) {
  expect_correct_division<float>(f32, false);
  expect_correct_division<float>(f32, true);
  expect_correct_division<double>(f64, false);
}

}  // namespace
}  // namespace ulpgate::emulator
