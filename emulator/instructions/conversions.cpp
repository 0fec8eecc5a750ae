// Conversions between types.
#include "emulator/instructions/approximate.hpp"
#include "emulator/instructions/lanewise.hpp"

namespace ulpgate::emulator {
namespace {

// Toward zero, and to the nearest end of the range beyond it. NaN gives 0.
template <class Integer, class T>
Integer saturated_integer(T x) {
  using Limits = std::numeric_limits<Integer>;
  // The largest integer may be no f32, so the cast is only of what lies below it.
  constexpr T beyond = static_cast<T>(i64{Limits::max()} + 1);
  constexpr T below = beyond * (1 - std::numeric_limits<T>::epsilon() / 2);
  const auto cast = static_cast<Integer>(clamped<T>(x, Limits::min(), below));
  return (cast | (x >= beyond ? Limits::max() : 0)) & (std::isnan(x) ? 0 : -1);
}

u32 half_toward_zero(float x) {
  const u32 nearest = bits_of_half(x);
  return nearest - (std::abs(value_of_half(nearest)) > std::abs(double{x}) ? 1 : 0);
}

void pack_halves_toward_zero(Wave& wave, const Instruction& instruction) {
  const float least = wave.mode.flushes_outputs(false) ? least_normal_half : 0;
  Lanes<u32> results;
  compute_lanes(
      [=](float low, float high) {
        return half_toward_zero(flushed(high, least)) << 16 | half_toward_zero(flushed(low, least));
      },
      results.data(), Source<float>(wave, instruction.operands[1]).data(),
      Source<float>(wave, instruction.operands[2]).data());
  write_lanes(wave, instruction, instruction.operands[0], results);
}

template <class Narrow, class Wide>
Opcode pack_saturated() {
  return lanewise([](Wide low, Wide high) {
    using Limits = std::numeric_limits<Narrow>;
    const auto bits = [](Wide x) -> u32 {
      return std::clamp<Wide>(x, Limits::min(), Limits::max()) & 0xffff;
    };
    return bits(high) << 16 | bits(low);
  });
}

// gfx942's two formats of 8 bits have neither an infinity nor a negative zero. Its encoding is their one NaN.
template <int fraction_bits>
struct Fp8 {
  static constexpr int bias = 1 << (6 - fraction_bits);  // 8 for fp8, and 16 for bf8
  static constexpr u32 nan = 0x80;

  static float value_of(u32 bits) {
    const auto exponent = static_cast<i32>((bits & 0x7f) >> fraction_bits);
    const u32 significand = bits % (1 << fraction_bits) + (exponent == 0 ? 0 : 1 << fraction_bits);
    const float size =
        static_cast<float>(significand) * power_of_two<float>(std::max(exponent, 1) - bias - fraction_bits);
    return (bits & 0xff) == nan ? invalid_result<float> : (bits & 0x80) != 0 ? -size : size;
  }

  // To nearest, with ties to even. What overflows becomes NaN.
  static u32 nearest_to(float x) {
    const float size = std::min(0x1p20F, std::abs(x));
    const i32 exponent = std::max(exponent_field(size) - 127, 1 - bias);
    const auto steps = static_cast<u32>(std::nearbyint(size * power_of_two<float>(fraction_bits - exponent)));
    const u32 bits = (static_cast<u32>(exponent + bias - 1) << fraction_bits) + steps;
    return bits > 0x7f ? nan : bits == 0 ? 0 : bits | (bits_of(x) >> 24 & 0x80);
  }

  // The manual has a source above the largest number give NaN, and also has it rounded to nearest. So where
  // rounding gives the largest number, the result counts as modelled, and the models differ.
  static void pack(Wave& wave, const Instruction& instruction) {
    const Source<float> low(wave, instruction.operands[1]);
    const Source<float> high(wave, instruction.operands[2]);
    const auto is_in_doubt = [](float x) { return both(std::abs(x) > value_of(0x7f), nearest_to(x) != nan); };
    const bool rounds_first = takes_first_reading(wave.model);
    const auto converted = [&](float x) { return both(is_in_doubt(x), !rounds_first) ? nan : nearest_to(x); };
    Lanes<u16> results;
    u64 doubts = 0;
    for (int lane = 0; lane < lane_count; ++lane) {
      results[lane] = static_cast<u16>(converted(high[lane]) << 8 | converted(low[lane]));
      doubts |= static_cast<u64>(either(is_in_doubt(low[lane]), is_in_doubt(high[lane]))) << lane;
    }
    if ((doubts & wave.exec()) != 0)
      wave.approximations |= approximation_bit(fraction_bits == 3 ? "v_cvt_pk_fp8_f32" : "v_cvt_pk_bf8_f32");
    write_lanes(wave, instruction, instruction.operands[0], results);
  }

  static void add(Opcodes& table, const std::string& name) {
    table["v_cvt_f32_" + name] = lanewise([](u32 bits) { return value_of(bits); });
    table["v_cvt_pk_f32_" + name] =
        lanewise([](u32 bits) { return u64{bits_of(value_of(bits >> 8))} << 32 | bits_of(value_of(bits)); });
    table["v_cvt_pk_" + name + "_f32"] =
        Opcode{pack, 3, keeps_other_half}.prepared_by(require_whole_sources<1, 2>);
  }
};

template <int byte>
Opcode byte_to_f32() {
  return lanewise([](u32 x) { return static_cast<float>(static_cast<i32>(x >> 8 * byte & 0xff)); });
}

}  // namespace

void add_conversions(Opcodes& table) {
  table["v_cvt_f16_f32"] = lanewise([](float x) { return Half{x}; });
  table["v_cvt_f32_f16"] = lanewise([](Half x) { return static_cast<float>(x.value); });
  table["v_cvt_f32_f64"] =
      lanewise([](double x) { return static_cast<float>(x); }).rounding_by(RoundingField::both);
  table["v_cvt_f64_f32"] = lanewise([](float x) { return double{x}; });
  table["v_cvt_pkrtz_f16_f32"] = {pack_halves_toward_zero, 3};
  table["v_cvt_pk_u16_u32"] = pack_saturated<u16, u32>();
  table["v_cvt_pk_i16_i32"] = pack_saturated<i16, i32>();

  table["v_cvt_f16_i16"] = lanewise([](i16 x) { return Half{static_cast<double>(x)}; });
  table["v_cvt_f16_u16"] = lanewise([](u16 x) { return Half{static_cast<double>(x)}; });
  table["v_cvt_f32_i32"] = lanewise([](i32 x) { return static_cast<float>(x); });
  table["v_cvt_f64_i32"] = lanewise([](i32 x) { return static_cast<double>(x); });
  // A compiler builds these two from sums, which give -0 for 0 when the host rounds down.
  table["v_cvt_f32_u32"] = lanewise([](u32 x) { return std::abs(static_cast<float>(x)); });
  table["v_cvt_f64_u32"] =
      lanewise([](u32 x) { return static_cast<double>(x); }).rounding_by(RoundingField::none);
  table["v_cvt_f32_ubyte0"] = byte_to_f32<0>();
  table["v_cvt_f32_ubyte1"] = byte_to_f32<1>();
  table["v_cvt_f32_ubyte2"] = byte_to_f32<2>();
  table["v_cvt_f32_ubyte3"] = byte_to_f32<3>();

  table["v_cvt_i16_f16"] = lanewise([](Half x) { return saturated_integer<i16>(x.value); });
  table["v_cvt_u16_f16"] = lanewise([](Half x) { return saturated_integer<u16>(x.value); });
  table["v_cvt_i32_f32"] = lanewise([](float x) { return saturated_integer<i32>(x); });
  table["v_cvt_u32_f32"] = lanewise([](float x) { return saturated_integer<u32>(x); });
  table["v_cvt_i32_f64"] = lanewise([](double x) { return saturated_integer<i32>(x); });
  table["v_cvt_u32_f64"] = lanewise([](double x) { return saturated_integer<u32>(x); });
  table["v_cvt_flr_i32_f32"] = lanewise([](float x) { return saturated_integer<i32>(std::floor(x)); });

  Fp8<3>::add(table, "fp8");
  Fp8<2>::add(table, "bf8");
}

}  // namespace ulpgate::emulator
