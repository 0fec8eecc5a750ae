// Floating-point arithmetic, in f16, f32 and f64.
#include "emulator/fault.hpp"
#include "emulator/instructions/approximate.hpp"
#include "emulator/instructions/lanewise.hpp"

namespace ulpgate::emulator {
namespace {

// The manuals have v_min3_f16, v_max3_f16 and v_med3_f16 keep the upper half of their register, while LLVM
// counts on its being cleared. So where it held anything, the result counts as modelled, and the models
// differ.
void model_upper_half(Wave& wave, const Instruction& instruction) {
  const Operand& destination = instruction.operands[0];
  for_each_lane_in(destination.shift == 0 ? wave.exec() : 0, [&](int lane) {
    u32& bits = wave.vectors[destination.index][lane];
    if (bits >> 16 != 0) wave.approximations |= instruction.approximation;
    if (takes_first_reading(wave.model)) bits &= 0xffff;
  });
}

template <class T, class Function>
Opcode ternary_in_ieee_mode(Function function) {
  static const Opcode inner = lanewise_in<T, 3>(function);
  Opcode opcode = inner.with(std::is_same_v<T, Half> ? keeps_other_half : 0);
  opcode.run = [](Wave& wave, const Instruction& instruction) {
    if (!wave.mode.has(Mode::ieee)) throw lack_of("this instruction outside IEEE mode");
    inner.run(wave, instruction);
    if constexpr (std::is_same_v<T, Half>) model_upper_half(wave, instruction);
  };
  return std::is_same_v<T, Half> ? opcode.prepared_by(note_approximation) : opcode;
}

template <class T>
void add_min_and_max_of_three(Opcodes& table, const std::string& type) {
  table["v_min3_" + type] = ternary_in_ieee_mode<T>(
      [](auto x, auto y, auto z) { return min_or_max<false>(min_or_max<false>(x, y), z); });
  table["v_max3_" + type] = ternary_in_ieee_mode<T>(
      [](auto x, auto y, auto z) { return min_or_max<true>(min_or_max<true>(x, y), z); });
  table["v_med3_" + type] = ternary_in_ieee_mode<T>([](auto x, auto y, auto z) {
    const auto least = min_or_max<false>(min_or_max<false>(x, y), z);
    const auto greatest = min_or_max<true>(min_or_max<true>(x, y), z);
    const auto middle = greatest == x ? min_or_max<true>(y, z) : min_or_max<true>(x, greatest == y ? z : y);
    return std::isnan(x) || std::isnan(y) || std::isnan(z) ? least : middle;
  });
}

template <class T>
void add_common(Opcodes& table, const std::string& type) {
  table["v_add_" + type] = lanewise_in<T, 2>([](auto x, auto y) { return x + y; });
  table["v_mul_" + type] = lanewise_in<T, 2>([](auto x, auto y) { return x * y; });
  table["v_fma_" + type] = lanewise_in<T, 3>([](auto x, auto y, auto z) { return std::fma(x, y, z); });
  const auto binary = [](auto function) { return lanewise_in<T, 2>(function); };
  table["v_min_" + type] = min_or_max_opcode<false>(binary);
  table["v_max_" + type] = min_or_max_opcode<true>(binary);
  table["v_floor_" + type] = lanewise_in<T, 1>([](auto x) { return std::floor(x); });
  table["v_ceil_" + type] = lanewise_in<T, 1>([](auto x) { return std::ceil(x); });
  table["v_trunc_" + type] = lanewise_in<T, 1>([](auto x) { return std::trunc(x); });
  table["v_rndne_" + type] = lanewise_in<T, 1>([](auto x) { return std::nearbyint(x); });
  // These four ignore the mode, and the host's compiler may build them from sums that must round to nearest.
  for (const char* name : {"v_floor_", "v_ceil_", "v_trunc_", "v_rndne_"})
    table[name + type].rounding = RoundingField::none;
  table["v_frexp_mant_" + type] = lanewise_in<T, 1>([](auto x) { return significand_of(x); });
  // The fraction of a tiny negative number would round to 1, and is kept below it.
  table["v_fract_" + type] = lanewise_in<T, 1>([](auto x) {
    constexpr decltype(x) below_one =
        std::is_same_v<T, Half> ? 1 - 0x1p-11 : 1 - std::numeric_limits<decltype(x)>::epsilon() / 2;
    return std::min(x - std::floor(x), below_one);
  });
}

// The bits of 2/pi after the point. The hardware holds the first 1,201.
constexpr std::array<u64, 19> two_over_pi{
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};

// v_trig_preop_f64 gives 53 of those bits, as a number, for the reduction of a large argument x. It skips the
// leading bits whose product with x is a whole number of turns.
double part_of_two_over_pi(double x, u32 part) {
  const int exponent = exponent_field(x);
  const int skipped = static_cast<int>(part % 32) * 53 + std::max(exponent - 1077, 0);
  const auto word = [](std::size_t index) { return index < two_over_pi.size() ? two_over_pi[index] : 0; };
  const int shift = skipped % 64;
  u64 bits = (word(skipped / 64) << shift | word(skipped / 64 + 1) >> 1 >> (63 - shift)) >> 11;
  const int scale = -53 - skipped + (exponent >= 1968 ? 128 : 0);
  // A subnormal result is rounded toward zero.
  const int lost = std::clamp(-1074 - scale, 0, 63);
  bits = bits >> lost << lost;
  return times_power_of_two(static_cast<double>(bits), scale);
}

}  // namespace

void add_arithmetic(Opcodes& table) {
  add_common<Half>(table, "f16");
  add_common<float>(table, "f32");
  add_common<double>(table, "f64");
  add_min_and_max_of_three<Half>(table, "f16");
  add_min_and_max_of_three<float>(table, "f32");

  table["v_sub_f16"] = lanewise_in<Half, 2>(std::minus());
  table["v_sub_f32"] = lanewise_in<float, 2>(std::minus());
  for (const std::string type : {"f16", "f32"})
    table["v_subrev_" + type] = table["v_sub_" + type].prepared_by(swap_sources);
  // Zero times anything is +0.
  table["v_mul_legacy_f32"] = lanewise([](float x, float y) { return x == 0 || y == 0 ? 0 : x * y; });

  table["v_fma_legacy_f16"] = table["v_fma_f16"];
  table["v_fma_f16"].traits |= keeps_other_half;
  table["v_fmac_f32"] = table["v_fma_f32"].with(reads_destination);
  table["v_fmac_f64"] = table["v_fma_f64"].with(reads_destination);
  // These differ only in which source is a literal.
  table["v_fmaak_f32"] = table["v_fmamk_f32"] = table["v_fma_f32"];
  // Not fused, and it flushes subnormals in every mode.
  table["v_mad_f32"] = table["v_madak_f32"] = table["v_madmk_f32"] = lanewise(
      [](float x, float y, float z) { return flushed(flushed(flushed(x) * flushed(y)) + flushed(z)); });
  table["v_mac_f32"] = table["v_mad_f32"].with(reads_destination);
  // The like of these for f16 are left out, since the manuals do not say how they round the product.

  table["v_ldexp_f16"] = lanewise(
      [](Half x, i16 n) { return Half{x.value * power_of_two<double>(std::clamp<i32>(n, -64, 64))}; });
  // Its exponent is an integer, but a constant such as 1.0 has the bits of an f16 there.
  table["v_ldexp_f16"].prepare = [](Instruction& instruction) {
    instruction.operands[2].as_32_bits = instruction.operands[2].as_f16;
  };
  table["v_ldexp_f32"] = lanewise(
      [](float x, i32 n) { return static_cast<float>(x * power_of_two<double>(clamped(n, -400, 400))); });
  table["v_ldexp_f64"] = lanewise([](double x, i32 n) { return times_power_of_two(x, n); });
  table["v_frexp_exp_i16_f16"] = lanewise([](Half x) { return static_cast<i16>(binary_exponent(x.value)); });
  table["v_frexp_exp_i32_f32"] = lanewise([](float x) { return binary_exponent(x); });
  table["v_frexp_exp_i32_f64"] = lanewise([](double x) { return binary_exponent(x); });
  table["v_trig_preop_f64"] = lanewise([](double x, u32 part) { return part_of_two_over_pi(x, part); });
}

}  // namespace ulpgate::emulator
