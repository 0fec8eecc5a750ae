// The correctly rounded instructions against MPFR, in every rounding mode and every mode for subnormals.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "tests/emulator/evaluate.hpp"
#include "tests/emulator/formats.hpp"

namespace ulpgate::emulator {
namespace {

using Operation = std::function<void(mpfr_ptr result, mpfr_ptr x, mpfr_ptr y, mpfr_ptr z, mpfr_rnd_t)>;

struct Rounded {
  std::string code;
  Format from;
  Format to;
  Operation operation;
  // Of an integer among the arguments, if there is one: its position, and its value from its bits.
  int integer_position = -1;
  i64 (*integer_of)(u64) = nullptr;
};

std::vector<Rounded> rounded_instructions() {
  const Operation copy = [](auto r, auto x, auto, auto, auto way) { mpfr_set(r, x, way); };
  const Operation add = [](auto r, auto x, auto y, auto, auto way) { mpfr_add(r, x, y, way); };
  const Operation subtract = [](auto r, auto x, auto y, auto, auto way) { mpfr_sub(r, x, y, way); };
  const Operation multiply = [](auto r, auto x, auto y, auto, auto way) { mpfr_mul(r, x, y, way); };
  const Operation fuse = [](auto r, auto x, auto y, auto z, auto way) { mpfr_fma(r, x, y, z, way); };
  const Operation scale = [](auto r, auto x, auto y, auto, auto way) {
    mpfr_mul_2si(r, x, mpfr_get_si(y, way), way);
  };
  const auto whole = [](mpfr_rnd_t way) -> Operation {
    return [=](auto r, auto x, auto, auto, auto) { mpfr_rint(r, x, way); };
  };
  std::vector<Rounded> all{
      {"v_cvt_f16_f32 v0, v2", f32, f16, copy},
      {"v_cvt_f32_f16 v0, v2", f16, f32, copy},
      {"v_cvt_f32_f64 v0, v[2:3]", f64, f32, copy},
      {"v_cvt_f64_f32 v[0:1], v2", f32, f64, copy},
      {"v_cvt_f16_u16 v0, v2", f16, f16, copy, 0, [](u64 x) -> i64 { return static_cast<u16>(x); }},
      {"v_cvt_f16_i16 v0, v2", f16, f16, copy, 0, [](u64 x) -> i64 { return static_cast<i16>(x); }},
      {"v_cvt_f32_u32 v0, v2", f32, f32, copy, 0, [](u64 x) -> i64 { return static_cast<u32>(x); }},
      {"v_cvt_f32_i32 v0, v2", f32, f32, copy, 0, [](u64 x) -> i64 { return static_cast<i32>(x); }},
      {"v_cvt_f64_u32 v[0:1], v2", f32, f64, copy, 0, [](u64 x) -> i64 { return static_cast<u32>(x); }},
      {"v_sub_f16 v0, v2, v4", f16, f16, subtract},
      {"v_sub_f32 v0, v2, v4", f32, f32, subtract},
      {"v_pk_fma_f16 v0, v2, v4, v6", f16, f16, fuse},
      {"v_pk_fma_f32 v[0:1], v[2:3], v[4:5], v[6:7]", f32, f32, fuse},
      {"v_fma_mix_f32 v0, v2, v4, v6 op_sel_hi:[1,1,1]", f16, f32, fuse},
      {"v_bfe_i32 v4, v4, 0, 7; v_ldexp_f16 v0, v2, v4", f16, f16, scale, 1,
       [](u64 x) { return static_cast<i64>(x << 57) >> 57; }},
      {"v_bfe_i32 v4, v4, 0, 10; v_ldexp_f32 v0, v2, v4", f32, f32, scale, 1,
       [](u64 x) { return static_cast<i64>(x << 54) >> 54; }},
      {"v_bfe_i32 v4, v4, 0, 13; v_ldexp_f64 v[0:1], v[2:3], v4", f64, f64, scale, 1,
       [](u64 x) { return static_cast<i64>(x << 51) >> 51; }}};
  for (const auto& [type, format] : {std::pair("f16", f16), std::pair("f32", f32), std::pair("f64", f64)}) {
    const bool is_wide = format.fraction_bits == f64.fraction_bits;
    const std::string one = type + std::string(is_wide ? " v[0:1], v[2:3]" : " v0, v2");
    const std::string two = one + (is_wide ? ", v[4:5]" : ", v4");
    all.insert(all.end(), {{"v_add_" + two, format, format, add},
                           {"v_mul_" + two, format, format, multiply},
                           {"v_fma_" + two + (is_wide ? ", v[6:7]" : ", v6"), format, format, fuse},
                           {"v_floor_" + one, format, format, whole(MPFR_RNDD)},
                           {"v_ceil_" + one, format, format, whole(MPFR_RNDU)},
                           {"v_trunc_" + one, format, format, whole(MPFR_RNDZ)},
                           {"v_rndne_" + one, format, format, whole(MPFR_RNDN)}});
  }
  return all;
}

// A narrowing conversion gets half of its arguments at, or just beside, a tie or a number of the result's
// type.
std::vector<Arguments> arguments_to_round(const Rounded& instruction) {
  const auto [from, to] = std::pair(instruction.from, instruction.to);
  const bool narrows = to.fraction_bits < from.fraction_bits;
  std::mt19937_64 random(1);
  std::vector<Arguments> all(narrows ? 8000 : 1500);
  for (Arguments& each : all) {
    each = {from.hard_bits(random), from.hard_bits(random), from.hard_bits(random)};
    if (!narrows || random() % 2 == 0) continue;
    const u64 bits = to.hard_bits(random);
    const double middle = (to.value_of(bits) + to.value_of(bits + random() % 2)) / 2;
    if (std::isfinite(middle)) each[0] = from.encode(middle) + random() % 3 - 1;
  }
  return all;
}

// `kept` has a bit for subnormal inputs, and one for subnormal results.
double correct_result(const Rounded& instruction, const Arguments& arguments, mpfr_rnd_t way, u32 kept) {
  const auto flush = [](Format format, double x) {
    return std::abs(x) < std::ldexp(1, 1 - format.bias()) ? std::copysign(0, x) : x;
  };
  static std::array<Exact, 3> values;
  static Exact result(0, 4400);  // enough for any fused multiply-add
  for (int k = 0; k < 3; ++k) {
    const double number = instruction.from.value_of(arguments[k]);
    mpfr_set_d(values[k].get(), (kept & 1) != 0 ? number : flush(instruction.from, number), way);
    if (k == instruction.integer_position)
      mpfr_set_si(values[k].get(), instruction.integer_of(arguments[k]), way);
  }
  instruction.operation(result.get(), values[0].get(), values[1].get(), values[2].get(), way);
  const double rounded = instruction.to.rounded(result.get(), way);
  return (kept & 2) != 0 ? rounded : flush(instruction.to, rounded);
}

TEST(EmulatorRounding, AgreesWithMpfrInEveryMode) {
  const std::vector<Rounded> instructions = rounded_instructions();
  std::vector<std::string> texts;
  for (const Rounded& each : instructions) texts.push_back(each.code);
  const std::vector<Code> functions = assemble(targets[0], texts);
  constexpr std::array ways{MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};
  for (std::size_t index = 0; index < instructions.size(); ++index) {
    const Rounded& instruction = instructions[index];
    const std::vector<Arguments> arguments = arguments_to_round(instruction);
    for (const auto& [rounding, kept] :
         std::vector<std::pair<u32, u32>>{{0, 3}, {1, 3}, {2, 3}, {3, 3}, {0, 0}, {0, 1}, {0, 2}}) {
      // Times 5, to fill the fields of both f32 and the other types.
      const Mode mode{0x300 | kept * 5 << 4 | rounding * 5};
      const std::vector<u64> results = evaluate(targets[0], functions[index], arguments, mode);
      for (std::size_t k = 0; k < arguments.size(); ++k) {
        const double expected = correct_result(instruction, arguments[k], ways[rounding], kept);
        ASSERT_PRED2(is_same_number, instruction.to.value_of(results[k]), expected)
            << instruction.code << std::hex << " in mode " << mode.bits << " of " << arguments[k][0] << ", "
            << arguments[k][1] << ", " << arguments[k][2];
      }
    }
  }
}

// The manual defines each result as 53 bits of 2/pi, of which it has 1,201, scaled and rounded toward zero.
TEST(EmulatorRounding, TrigPreopGivesTheBitsOfTwoOverPi) {
  std::vector<Arguments> arguments;
  for (u64 exponent = 0; exponent < 2047; exponent += exponent < 1060 ? 53 : 1) {
    for (const u64 part : {0, 1, 2, 3, 4, 19, 20, 22, 31, 33})
      arguments.push_back({exponent << 52 | 12345 | part << 63, part, 0});
  }
  const std::vector<u64> results =
      evaluate(targets[0], assemble(targets[0], {"v_trig_preop_f64 v[0:1], v[2:3], v4"})[0], arguments);
  Exact table(0, 1201);
  Exact bits(0, 1400);
  mpfr_const_pi(bits.get(), MPFR_RNDN);
  mpfr_ui_div(table.get(), 2, bits.get(), MPFR_RNDZ);
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const auto exponent = static_cast<long>(arguments[k][0] >> 52 & 2047);
    const long skipped = static_cast<long>(arguments[k][1] % 32) * 53 + std::max(exponent - 1077, 0L);
    mpfr_mul_2si(bits.get(), table.get(), skipped, MPFR_RNDZ);
    mpfr_frac(bits.get(), bits.get(), MPFR_RNDZ);
    mpfr_mul_2si(bits.get(), bits.get(), 53, MPFR_RNDZ);
    mpfr_trunc(bits.get(), bits.get());
    mpfr_mul_2si(bits.get(), bits.get(), (exponent >= 1968 ? 128 : 0) - 53 - skipped, MPFR_RNDZ);
    ASSERT_EQ(f64.value_of(results[k]), mpfr_get_d(bits.get(), MPFR_RNDZ))
        << exponent << ", " << arguments[k][1];
  }
}

// In both formats of 8 bits, each number converts to f32 and back, and what lies between goes to the nearer
// one.
TEST(EmulatorRounding, ConvertsEveryNumberOfEightBits) {
  for (const auto& [name, format, bias] :
       {std::tuple("fp8", Format{4, 3}, 8), std::tuple("bf8", Format{5, 2}, 16)}) {
    const int one = 1 << format.fraction_bits;
    const auto value_of = [one, least = std::ldexp(1, 1 - bias - format.fraction_bits)](int code) {
      return code < one ? code * least : std::ldexp((one + code % one) * least, code / one - 1);
    };
    std::vector<Arguments> codes;
    std::vector<Arguments> floats;
    std::vector<u64> expected;
    for (int code = 0; code < 128; ++code) {
      codes.push_back({static_cast<u64>(code), 0, 0});
      const u64 middle = f32.encode((value_of(code) + value_of(code + 1)) / 2);
      for (const auto& [bits, nearest] :
           {std::pair(f32.encode(value_of(code)), code), std::pair(middle - 1, code),
            std::pair(middle, code + code % 2), std::pair(middle + 1, code + 1)}) {
        // The second number is the first one's negative. Code 128 is the NaN, and there is no negative zero.
        floats.push_back({bits, bits | f32.sign_bit(), 0});
        expected.push_back(nearest | (nearest == 0 ? 0 : nearest | 128) << 8);
      }
    }
    const std::string type = name;
    const std::vector<Code> functions =
        assemble("gfx942", {"v_cvt_f32_" + type + " v0, v2", "v_cvt_pk_" + type + "_f32 v0, v2, v4"});
    for (int code = 0; const u64 bits : evaluate("gfx942", functions[0], codes))
      EXPECT_EQ(f32.value_of(bits), value_of(code++));
    EXPECT_EQ(evaluate("gfx942", functions[1], floats), expected) << name;
  }
}

}  // namespace
}  // namespace ulpgate::emulator
