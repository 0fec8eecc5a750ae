// Scalar arithmetic, which a wave does once for all its lanes. Many of these also set the condition code,
// SCC.
#include "emulator/fault.hpp"
#include "emulator/instructions/bits.hpp"
#include "emulator/instructions/operands.hpp"
#include "emulator/instructions/table.hpp"

namespace ulpgate::emulator {
namespace {

template <class Function, class Call = decltype(&Function::operator())>
struct Scalar;

// The function takes the wave and then the sources. It returns what goes to the destination, if there is one.
template <class Function, class Result, class... Sources>
struct Scalar<Function, Result (Function::*)(Wave&, Sources...) const> {
  static constexpr int destinations = std::is_void_v<Result> ? 0 : 1;
  static constexpr int operand_count = destinations + sizeof...(Sources);

  static void run(Wave& wave, const Instruction& instruction) {
    const auto call = [&]<std::size_t... k>(std::index_sequence<k...>) {
      return Function{}(wave, read_scalar<Sources>(wave, instruction.operands[destinations + k])...);
    };
    if constexpr (std::is_void_v<Result>) {
      call(std::index_sequence_for<Sources...>{});
    } else {
      write_scalar(wave, instruction.operands[0], call(std::index_sequence_for<Sources...>{}));
    }
  }
};

template <class Function>
Opcode scalar(Function /*function*/) {
  return {Scalar<Function>::run, Scalar<Function>::operand_count};
}

template <class T>
T noting_if_nonzero(Wave& wave, T result) {
  wave.scc = result != 0;
  return result;
}

u32 noting_carry(Wave& wave, u64 exact) {
  wave.scc = exact >> 32 != 0;
  return static_cast<u32>(exact);
}

i32 noting_overflow(Wave& wave, i64 exact) {
  wave.scc = exact != static_cast<i32>(exact);
  return static_cast<i32>(exact);
}

// The instructions with a "k" have a constant of 16 bits as their last operand.
void sign_extend_constant(Instruction& instruction) {
  instruction.operands[1].as_32_bits = static_cast<i16>(instruction.immediate);
}

template <class Function>
Opcode saving_exec(Function /*function*/) {
  return scalar([](Wave& wave, u64 x) {
    const u64 before = wave.exec();
    wave.set_pair(exec_register, noting_if_nonzero(wave, Function{}(x, before)));
    return before;
  });
}

template <class Function>
void add_logical(Opcodes& table, const std::string& name, Function /*function*/) {
  table["s_" + name + "_b32"] =
      scalar([](Wave& wave, u32 x, u32 y) { return noting_if_nonzero(wave, Function{}(x, y)); });
  table["s_" + name + "_b64"] =
      scalar([](Wave& wave, u64 x, u64 y) { return noting_if_nonzero(wave, Function{}(x, y)); });
  table["s_" + name + "_saveexec_b64"] = saving_exec(Function{});
}

template <class Function>
void add_comparison(Opcodes& table, const std::string& name, Function /*function*/) {
  const Opcode of_signed = scalar([](Wave& wave, i32 x, i32 y) { wave.scc = Function{}(x, y); });
  table["s_cmp_" + name + "_i32"] = of_signed;
  table["s_cmpk_" + name + "_i32"] = of_signed.prepared_by(sign_extend_constant);
  table["s_cmp_" + name + "_u32"] = table["s_cmpk_" + name + "_u32"] =
      scalar([](Wave& wave, u32 x, u32 y) { wave.scc = Function{}(x, y); });
}

template <class T>
void add_for_width(Opcodes& table, const std::string& width) {
  using Signed = std::make_signed_t<T>;
  table["s_mov_b" + width] = scalar([](Wave& /*wave*/, T x) { return x; });
  table["s_cselect_b" + width] = scalar([](Wave& wave, T x, T y) { return wave.scc ? x : y; });
  table["s_cmov_b" + width] = table["s_cselect_b" + width].with(reads_destination);
  table["s_not_b" + width] = scalar([](Wave& wave, T x) { return noting_if_nonzero<T>(wave, ~x); });
  table["s_lshl_b" + width] =
      scalar([](Wave& wave, T x, u32 n) { return noting_if_nonzero(wave, x << n % width_of<T>); });
  table["s_lshr_b" + width] =
      scalar([](Wave& wave, T x, u32 n) { return noting_if_nonzero(wave, x >> n % width_of<T>); });
  table["s_ashr_i" + width] =
      scalar([](Wave& wave, Signed x, u32 n) { return noting_if_nonzero(wave, x >> n % width_of<T>); });
  table["s_bfm_b" + width] =
      scalar([](Wave& /*wave*/, u32 bits, u32 first) { return field_mask<T>(bits, first); });
  // The second source holds the field's first bit, and from bit 16 its width.
  table["s_bfe_u" + width] = scalar([](Wave& wave, T x, u32 field) {
    return noting_if_nonzero(wave, bit_field(x, field, field >> 16 & 127));
  });
  table["s_bfe_i" + width] = scalar([](Wave& wave, Signed x, u32 field) {
    return noting_if_nonzero(wave, bit_field(x, field, field >> 16 & 127));
  });
  table["s_bcnt1_i32_b" + width] =
      scalar([](Wave& wave, T x) { return noting_if_nonzero(wave, std::popcount(x)); });
  table["s_bcnt0_i32_b" + width] =
      scalar([](Wave& wave, T x) { return noting_if_nonzero(wave, std::popcount(~x)); });
  table["s_ff0_i32_b" + width] = scalar([](Wave& /*wave*/, T x) { return zeros_below(~x); });
  table["s_ff1_i32_b" + width] = scalar([](Wave& /*wave*/, T x) { return zeros_below(x); });
  table["s_flbit_i32_b" + width] = scalar([](Wave& /*wave*/, T x) { return zeros_above(x); });
  table["s_bitcmp0_b" + width] =
      scalar([](Wave& wave, T x, u32 n) { wave.scc = (x >> n % width_of<T> & 1) == 0; });
  table["s_bitcmp1_b" + width] =
      scalar([](Wave& wave, T x, u32 n) { wave.scc = (x >> n % width_of<T> & 1) == 1; });
  table["s_bitset0_b" + width] =
      scalar([](Wave& /*wave*/, u32 n, T x) { return x & ~field_mask<T>(1, n); }).with(reads_destination);
  table["s_bitset1_b" + width] =
      scalar([](Wave& /*wave*/, u32 n, T x) { return x | field_mask<T>(1, n); }).with(reads_destination);
}

template <class T>
void add_scalar_min_and_max(Opcodes& table, const std::string& type) {
  table["s_min_" + type] = scalar([](Wave& wave, T x, T y) {
    wave.scc = x < y;
    return std::min(x, y);
  });
  table["s_max_" + type] = scalar([](Wave& wave, T x, T y) {
    wave.scc = x >= y;
    return std::max(x, y);
  });
}

// M0 is added to the number of one operand's register.
template <int position>
void move_relative(Wave& wave, const Instruction& instruction) {
  std::array operands{instruction.operands[0], instruction.operands[1]};
  const u64 index = u64{operands[position].index} + wave.scalars[m0_register];
  if (index >= flat_scratch_register) throw Fault("an indexed register is out of range");
  operands[position].index = static_cast<u16>(index);
  write_scalar(wave, operands[0], read_scalar<u32>(wave, operands[1]));
}

template <int distance>
Opcode shift_and_add() {
  return scalar([](Wave& wave, u32 x, u32 y) { return noting_carry(wave, (u64{x} << distance) + y); });
}

}  // namespace

void add_scalar(Opcodes& table) {
  add_for_width<u32>(table, "32");
  add_for_width<u64>(table, "64");
  add_scalar_min_and_max<u32>(table, "u32");
  add_scalar_min_and_max<i32>(table, "i32");

  add_logical(table, "and", std::bit_and());
  add_logical(table, "or", std::bit_or());
  add_logical(table, "xor", std::bit_xor());
  add_logical(table, "andn2", [](auto x, auto y) { return x & ~y; });
  add_logical(table, "orn2", [](auto x, auto y) { return x | ~y; });
  add_logical(table, "nand", [](auto x, auto y) { return ~(x & y); });
  add_logical(table, "nor", [](auto x, auto y) { return ~(x | y); });
  add_logical(table, "xnor", [](auto x, auto y) { return ~(x ^ y); });
  table["s_andn1_saveexec_b64"] = saving_exec([](u64 x, u64 exec) { return ~x & exec; });
  table["s_orn1_saveexec_b64"] = saving_exec([](u64 x, u64 exec) { return ~x | exec; });

  add_comparison(table, "eq", std::equal_to());
  add_comparison(table, "lg", std::not_equal_to());
  add_comparison(table, "lt", std::less());
  add_comparison(table, "le", std::less_equal());
  add_comparison(table, "gt", std::greater());
  add_comparison(table, "ge", std::greater_equal());
  table["s_cmp_eq_u64"] = scalar([](Wave& wave, u64 x, u64 y) { wave.scc = x == y; });
  table["s_cmp_lg_u64"] = scalar([](Wave& wave, u64 x, u64 y) { wave.scc = x != y; });

  table["s_add_u32"] = scalar([](Wave& wave, u32 x, u32 y) { return noting_carry(wave, u64{x} + y); });
  table["s_sub_u32"] = scalar([](Wave& wave, u32 x, u32 y) { return noting_carry(wave, u64{x} - y); });
  table["s_addc_u32"] =
      scalar([](Wave& wave, u32 x, u32 y) { return noting_carry(wave, u64{x} + y + wave.scc); });
  table["s_subb_u32"] =
      scalar([](Wave& wave, u32 x, u32 y) { return noting_carry(wave, u64{x} - y - wave.scc); });
  table["s_add_i32"] = scalar([](Wave& wave, i32 x, i32 y) { return noting_overflow(wave, i64{x} + y); });
  table["s_sub_i32"] = scalar([](Wave& wave, i32 x, i32 y) { return noting_overflow(wave, i64{x} - y); });
  table["s_lshl1_add_u32"] = shift_and_add<1>();
  table["s_lshl2_add_u32"] = shift_and_add<2>();
  table["s_lshl3_add_u32"] = shift_and_add<3>();
  table["s_lshl4_add_u32"] = shift_and_add<4>();
  table["s_mul_i32"] = scalar([](Wave& /*wave*/, u32 x, u32 y) { return x * y; });
  table["s_mul_hi_u32"] =
      scalar([](Wave& /*wave*/, u32 x, u32 y) { return static_cast<u32>(u64{x} * y >> 32); });
  table["s_mul_hi_i32"] =
      scalar([](Wave& /*wave*/, i32 x, i32 y) { return static_cast<i32>(i64{x} * y >> 32); });
  table["s_abs_i32"] =
      scalar([](Wave& wave, i32 x) { return noting_if_nonzero(wave, static_cast<u32>(std::abs(i64{x}))); });
  // The difference wraps around first.
  table["s_absdiff_i32"] =
      scalar([](Wave& wave, u32 x, u32 y) { return noting_if_nonzero(wave, std::min(x - y, y - x)); });

  table["s_movreld_b32"] = {move_relative<0>, 2};
  table["s_movrels_b32"] = {move_relative<1>, 2};
  table["s_cmovk_i32"] = table["s_cmov_b32"].prepared_by(sign_extend_constant);
  table["s_movk_i32"] = table["s_mov_b32"].prepared_by(sign_extend_constant);
  table["s_addk_i32"] = table["s_add_i32"].with(reads_destination).prepared_by(sign_extend_constant);
  table["s_mulk_i32"] = table["s_mul_i32"].with(reads_destination).prepared_by(sign_extend_constant);

  table["s_brev_b32"] = scalar([](Wave& /*wave*/, u32 x) { return reversed_bits(x); });
  table["s_brev_b64"] = scalar([](Wave& /*wave*/, u64 x) {
    return u64{reversed_bits(static_cast<u32>(x))} << 32 | reversed_bits(x >> 32);
  });
  table["s_flbit_i32"] = scalar([](Wave& /*wave*/, i32 x) { return copies_of_sign(x); });
  table["s_flbit_i32_i64"] = scalar([](Wave& /*wave*/, i64 x) { return copies_of_sign(x); });
  table["s_sext_i32_i8"] = scalar([](Wave& /*wave*/, i32 x) { return bit_field(x, 0, 8); });
  table["s_sext_i32_i16"] = scalar([](Wave& /*wave*/, i32 x) { return bit_field(x, 0, 16); });
  table["s_pack_ll_b32_b16"] = scalar([](Wave& /*wave*/, u32 x, u32 y) { return y << 16 | (x & 0xffff); });
  table["s_pack_lh_b32_b16"] =
      scalar([](Wave& /*wave*/, u32 x, u32 y) { return (y & 0xffff0000) | (x & 0xffff); });
  table["s_pack_hh_b32_b16"] =
      scalar([](Wave& /*wave*/, u32 x, u32 y) { return (y & 0xffff0000) | x >> 16; });
}

}  // namespace ulpgate::emulator
