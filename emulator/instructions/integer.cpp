// Integer arithmetic, bit operations and moves, in vector registers.
#include "emulator/instructions/bits.hpp"
#include "emulator/instructions/lanewise.hpp"

namespace ulpgate::emulator {
namespace {

// It wraps around, unless the instruction has the clamp modifier.
template <class T, class Function>
Opcode wrapping_or_saturating(Function /*function*/) {
  static const Opcode saturating = lanewise([](T x, T y) {
    using Limits = std::numeric_limits<T>;
    return static_cast<T>(std::clamp<i64>(Function{}(i64{x}, i64{y}), Limits::min(), Limits::max()));
  });
  return lanewise_in<std::make_unsigned_t<T>, 2>(Function{})
      .with(may_clamp)
      .prepared_by([](Instruction& instruction) {
        if (instruction.clamps) instruction.run = saturating.run;
      });
}

// The operands are the result, the carry out, the two sources and perhaps a carry in.
template <bool subtracts, bool is_reversed>
void run_with_carry(Wave& wave, const Instruction& instruction) {
  const Source<u32> x(wave, instruction.operands[is_reversed ? 3 : 2]);
  const Source<u32> y(wave, instruction.operands[is_reversed ? 2 : 3]);
  const Source<Flag> carry_in(wave, instruction.operands[4]);  // zero where there is none
  Lanes<u32> results;
  Lanes<Flag> carry_out;
  for (int lane = 0; lane < lane_count; ++lane) {
    const u32 partial = subtracts ? x[lane] - y[lane] : x[lane] + y[lane];
    const u32 result = subtracts ? partial - carry_in[lane].is_set : partial + carry_in[lane].is_set;
    results[lane] = result;
    carry_out[lane] = {static_cast<u32>(subtracts ? (partial > x[lane]) | (result > partial)
                                                  : (partial < x[lane]) | (result < partial))};
  }
  write_lanes(wave, instruction, instruction.operands[0], results);
  write_lanes(wave, instruction, instruction.operands[1], carry_out);
}

// The carry is bit 64 of the exact sum.
template <class Narrow, class Wide>
void run_wide_multiply_add(Wave& wave, const Instruction& instruction) {
  const Source<Narrow> x(wave, instruction.operands[2]);
  const Source<Narrow> y(wave, instruction.operands[3]);
  const Source<Wide> z(wave, instruction.operands[4]);
  Lanes<u64> results;
  Lanes<Flag> carry;
  for (int lane = 0; lane < lane_count; ++lane) {
    const auto product = static_cast<u64>(Wide{x[lane]} * y[lane]);
    results[lane] = product + z[lane];
    const u64 signs = std::is_signed_v<Wide> ? (product ^ z[lane]) >> 63 : 0;
    carry[lane] = {static_cast<u32>(signs ^ (results[lane] < product ? 1 : 0))};
  }
  write_lanes(wave, instruction, instruction.operands[0], results);
  write_lanes(wave, instruction, instruction.operands[1], carry);
}

i64 signed_24(u32 x) { return static_cast<i32>(x << 8) >> 8; }
u64 unsigned_24(u32 x) { return x & 0xffffff; }

// Between the fields of x and those of y.
template <u32 width>
u32 sum_of_distances(u32 x, u32 y) {
  u32 sum = 0;
  for (u32 first = 0; first < 32; first += width) {
    const u32 of_x = bit_field(x, first, width);
    const u32 of_y = bit_field(y, first, width);
    sum += std::max(of_x, of_y) - std::min(of_x, of_y);
  }
  return sum;
}

// Each byte of the selector picks one of the eight bytes, the sign of one of the four halves, or a constant.
u32 permuted_bytes(u32 high, u32 low, u32 selector) {
  const u64 bytes = u64{high} << 32 | low;
  u32 result = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const u32 pick = selector >> shift & 0xff;
    const u64 byte = pick < 8     ? bytes >> 8 * pick
                     : pick < 12  ? -(bytes >> (16 * (pick - 8) + 15) & 1)
                     : pick == 12 ? 0
                                  : 0xff;
    result |= static_cast<u32>(byte & 0xff) << shift;
  }
  return result;
}

template <class T>
void add_min_and_max(Opcodes& table, const std::string& type) {
  const unsigned traits = sizeof(T) == 2 ? keeps_other_half : 0;
  table["v_min_" + type] = lanewise([](T x, T y) { return std::min(x, y); });
  table["v_max_" + type] = lanewise([](T x, T y) { return std::max(x, y); });
  table["v_min3_" + type] = lanewise([](T x, T y, T z) { return std::min(std::min(x, y), z); }).with(traits);
  table["v_max3_" + type] = lanewise([](T x, T y, T z) { return std::max(std::max(x, y), z); }).with(traits);
  table["v_med3_" + type] = lanewise([](T x, T y, T z) {
                              return std::max(std::min(x, y), std::min(std::max(x, y), z));
                            }).with(traits);
}

// The distance comes first, and only its low bits count.
template <class T>
void add_shifts(Opcodes& table, const std::string& width) {
  using Signed = std::make_signed_t<T>;
  static constexpr u32 mask = 8 * sizeof(T) - 1;
  table["v_lshlrev_b" + width] =
      lanewise([](u32 distance, T x) { return static_cast<T>(x << (distance & mask)); });
  table["v_lshrrev_b" + width] =
      lanewise([](u32 distance, T x) { return static_cast<T>(x >> (distance & mask)); });
  table["v_ashrrev_i" + width] =
      lanewise([](u32 distance, Signed x) { return static_cast<Signed>(x >> (distance & mask)); });
}

void add_sums(Opcodes& table) {
  const auto reversed_minus = [](auto x, auto y) { return y - x; };
  table["v_add_u32"] = wrapping_or_saturating<u32>(std::plus());
  table["v_sub_u32"] = wrapping_or_saturating<u32>(std::minus());
  table["v_subrev_u32"] = wrapping_or_saturating<u32>(reversed_minus);
  table["v_add_i32"] = wrapping_or_saturating<i32>(std::plus());
  table["v_sub_i32"] = wrapping_or_saturating<i32>(std::minus());
  table["v_add_u16"] = wrapping_or_saturating<u16>(std::plus());
  table["v_sub_u16"] = wrapping_or_saturating<u16>(std::minus());
  table["v_subrev_u16"] = wrapping_or_saturating<u16>(reversed_minus);
  table["v_add_i16"] = wrapping_or_saturating<i16>(std::plus()).with(keeps_other_half);
  table["v_sub_i16"] = wrapping_or_saturating<i16>(std::minus()).with(keeps_other_half);
  table["v_add3_u32"] = lanewise([](u32 x, u32 y, u32 z) { return x + y + z; });
  table["v_xad_u32"] = lanewise([](u32 x, u32 y, u32 z) { return (x ^ y) + z; });
  table["v_lshl_add_u32"] = lanewise([](u32 x, u32 y, u32 z) { return (x << y % 32) + z; });
  // It cannot shift by more than 4, and then does not shift at all.
  table["v_lshl_add_u64"] = lanewise([](u64 x, u32 y, u64 z) { return (x << (y % 8 > 4 ? 0 : y % 8)) + z; });
  table["v_add_lshl_u32"] = lanewise([](u32 x, u32 y, u32 z) { return (x + y) << z % 32; });
  table["v_sad_u8"] = lanewise([](u32 x, u32 y, u32 z) { return sum_of_distances<8>(x, y) + z; });
  table["v_sad_u16"] = lanewise([](u32 x, u32 y, u32 z) { return sum_of_distances<16>(x, y) + z; });
  table["v_sad_u32"] = lanewise([](u32 x, u32 y, u32 z) { return sum_of_distances<32>(x, y) + z; });

  table["v_add_co_u32"] = {run_with_carry<false, false>, 4, writes_carry};
  table["v_sub_co_u32"] = {run_with_carry<true, false>, 4, writes_carry};
  table["v_subrev_co_u32"] = {run_with_carry<true, true>, 4, writes_carry};
  table["v_addc_co_u32"] = {run_with_carry<false, false>, 5, writes_carry};
  table["v_subb_co_u32"] = {run_with_carry<true, false>, 5, writes_carry};
  table["v_subbrev_co_u32"] = {run_with_carry<true, true>, 5, writes_carry};
}

void add_products(Opcodes& table) {
  table["v_mul_lo_u16"] = lanewise([](u16 x, u16 y) { return static_cast<u16>(u32{x} * y); });
  table["v_mul_lo_u32"] = lanewise([](u32 x, u32 y) { return x * y; });
  table["v_mul_hi_u32"] = lanewise([](u32 x, u32 y) { return static_cast<u32>(u64{x} * y >> 32); });
  table["v_mul_hi_i32"] = lanewise([](i32 x, i32 y) { return static_cast<i32>(i64{x} * y >> 32); });
  table["v_mul_u32_u24"] =
      lanewise([](u32 x, u32 y) { return static_cast<u32>(unsigned_24(x) * unsigned_24(y)); });
  table["v_mul_i32_i24"] =
      lanewise([](u32 x, u32 y) { return static_cast<u32>(signed_24(x) * signed_24(y)); });
  table["v_mul_hi_u32_u24"] =
      lanewise([](u32 x, u32 y) { return static_cast<u32>(unsigned_24(x) * unsigned_24(y) >> 32); });
  table["v_mul_hi_i32_i24"] =
      lanewise([](u32 x, u32 y) { return static_cast<u32>(signed_24(x) * signed_24(y) >> 32); });
  table["v_mad_u32_u24"] =
      lanewise([](u32 x, u32 y, u32 z) { return static_cast<u32>(unsigned_24(x) * unsigned_24(y)) + z; });
  table["v_mad_i32_i24"] =
      lanewise([](u32 x, u32 y, u32 z) { return static_cast<u32>(signed_24(x) * signed_24(y)) + z; });
  table["v_mad_legacy_u16"] = table["v_mad_legacy_i16"] =
      lanewise([](u16 x, u16 y, u16 z) { return static_cast<u16>(u32{x} * y + z); });
  table["v_mad_u16"] = table["v_mad_i16"] = table["v_mad_legacy_u16"].with(keeps_other_half);
  table["v_mad_u32_u16"] = lanewise([](u16 x, u16 y, u32 z) { return u32{x} * y + z; })
                               .with(selects_halves)
                               .prepared_by(require_whole_sources<3>);
  table["v_mad_i32_i16"] = lanewise([](i16 x, i16 y, u32 z) { return static_cast<u32>(x * y) + z; })
                               .with(selects_halves)
                               .prepared_by(require_whole_sources<3>);
  table["v_mad_u64_u32"] = {run_wide_multiply_add<u32, u64>, 5, writes_carry};
  table["v_mad_i64_i32"] = {run_wide_multiply_add<i32, i64>, 5, writes_carry};
}

void add_bit_operations(Opcodes& table) {
  table["v_not_b32"] = lanewise([](u32 x) { return ~x; });
  table["v_and_b32"] = lanewise([](u32 x, u32 y) { return x & y; });
  table["v_or_b32"] = lanewise([](u32 x, u32 y) { return x | y; });
  table["v_xor_b32"] = lanewise([](u32 x, u32 y) { return x ^ y; });
  table["v_xnor_b32"] = lanewise([](u32 x, u32 y) { return ~(x ^ y); });
  table["v_or3_b32"] = lanewise([](u32 x, u32 y, u32 z) { return x | y | z; });
  table["v_and_or_b32"] = lanewise([](u32 x, u32 y, u32 z) { return (x & y) | z; });
  table["v_lshl_or_b32"] = lanewise([](u32 x, u32 y, u32 z) { return x << y % 32 | z; });
  table["v_bfi_b32"] = lanewise([](u32 mask, u32 x, u32 y) { return (mask & x) | (~mask & y); });
  table["v_bfm_b32"] = lanewise([](u32 width, u32 first) { return field_mask<u32>(width, first); });
  table["v_bfe_u32"] = lanewise([](u32 x, u32 first, u32 width) { return bit_field(x, first, width % 32); });
  table["v_bfe_i32"] = lanewise([](i32 x, u32 first, u32 width) { return bit_field(x, first, width % 32); });
  table["v_alignbit_b32"] =
      lanewise([](u32 high, u32 low, u32 n) { return high << 1 << (31 - n % 32) | low >> n % 32; });
  table["v_alignbyte_b32"] = lanewise(
      [](u32 high, u32 low, u32 n) { return static_cast<u32>((u64{high} << 32 | low) >> n % 4 * 8); });
  table["v_perm_b32"] =
      lanewise([](u32 high, u32 low, u32 selector) { return permuted_bytes(high, low, selector); });
  table["v_bfrev_b32"] = lanewise([](u32 x) { return reversed_bits(x); });
  table["v_bcnt_u32_b32"] = lanewise([](u32 x, u32 y) { return std::popcount(x) + y; });
  table["v_ffbh_u32"] = lanewise([](u32 x) { return zeros_above(x); });
  table["v_ffbh_i32"] = lanewise([](i32 x) { return copies_of_sign(x); });
  table["v_ffbl_b32"] = lanewise([](u32 x) { return zeros_below(x); });
}

}  // namespace

void add_integer(Opcodes& table) {
  add_sums(table);
  add_products(table);
  add_bit_operations(table);
  add_min_and_max<u16>(table, "u16");
  add_min_and_max<i16>(table, "i16");
  add_min_and_max<u32>(table, "u32");
  add_min_and_max<i32>(table, "i32");
  add_shifts<u16>(table, "16");
  add_shifts<u32>(table, "32");
  add_shifts<u64>(table, "64");

  table["v_mov_b32"] = table["v_accvgpr_read_b32"] = table["v_accvgpr_write_b32"] =
      table["v_accvgpr_mov_b32"] = lanewise([](u32 x) { return x; });
  table["v_mov_b64"] = lanewise([](u64 x) { return x; });
  table["v_cndmask_b32"] = lanewise([](u32 x, u32 y, Flag flag) { return flag.is_set != 0 ? y : x; });
  table["v_swap_b32"] = {[](Wave& wave, const Instruction& instruction) {
                           const int first = instruction.operands[0].index;
                           const int second = instruction.operands[1].index;
                           for_each_lane_in(wave.exec(), [&](int lane) {
                             std::swap(wave.vectors[first][lane], wave.vectors[second][lane]);
                           });
                         },
                         2};
}

}  // namespace ulpgate::emulator
