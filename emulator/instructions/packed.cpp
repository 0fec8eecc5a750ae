// Instructions on pairs: two 16-bit numbers in a register, or two f32s in two registers. For each source,
// op_sel says which of the pair the lower result reads, and op_sel_hi which the upper result reads.
#include "emulator/fault.hpp"
#include "emulator/instructions/approximate.hpp"
#include "emulator/instructions/lanewise.hpp"

namespace ulpgate::emulator {
namespace {

template <class T>
constexpr bool fills_a_register = sizeof(T) == 4;

template <class T>
Operand element_of(Operand pair, bool is_upper) {
  if (!fills_a_register<T>) {
    pair.select(is_upper ? 16 : 0, 16);
  } else if (pair.kind != Operand::Kind::constant) {
    pair.index += is_upper ? 1 : 0;
  } else if (is_upper && pair.as_64_bits != 0) {
    throw lack_of("the upper half of a constant");
  }
  return pair;
}

template <class T>
Operand source_of(const Instruction& instruction, std::size_t k, bool for_upper) {
  Operand source = element_of<T>(instruction.operands[k + 1],
                                 ((for_upper ? instruction.op_sel_hi : instruction.op_sel) >> k & 1) != 0);
  source.negates = ((for_upper ? instruction.neg_hi : instruction.neg_lo) >> k & 1) != 0;
  source.is_modified |= source.negates;
  return source;
}

template <class T>
void write_pair(Wave& wave, const Instruction& instruction, std::array<Lanes<T>, 2>& results) {
  for (const bool is_upper : {false, true}) {
    Operand destination = element_of<T>(instruction.operands[0], is_upper);
    destination.unused = UnusedBits::keep;
    write_lanes(wave, instruction, destination, results[is_upper]);
  }
}

template <class T, class Function, std::size_t... k>
void run_packed(Wave& wave, const Instruction& instruction) {
  const auto function = [&](auto... sources) {
    if constexpr (std::is_same_v<T, Half>) {
      return Half{Function{}(sources.value...)};
    } else if constexpr (std::is_integral_v<T>) {
      const i64 exact = Function{}(i64{sources}...);
      using Limits = std::numeric_limits<T>;
      return static_cast<T>(instruction.clamps ? std::clamp<i64>(exact, Limits::min(), Limits::max())
                                               : exact);
    } else {
      return Function{}(sources...);
    }
  };
  std::array<Lanes<T>, 2> results;
  for (const bool is_upper : {false, true})
    compute_lanes(function, results[is_upper].data(),
                  Source<T>(wave, source_of<T>(instruction, k, is_upper)).data()...);
  write_pair(wave, instruction, results);
}

template <class T, int arity, class Function>
Opcode packed(Function /*function*/) {
  constexpr unsigned traits = is_packed | (is_floating<T> ? negates_elements : 0);
  if constexpr (arity == 2) return opcode_giving<T>(run_packed<T, Function, 0, 1>, 2).with(traits);
  if constexpr (arity == 3) return opcode_giving<T>(run_packed<T, Function, 0, 1, 2>, 3).with(traits);
}

// The lower result is from the first source and the upper from the second, and op_sel picks both.
void move_pair(Wave& wave, const Instruction& instruction) {
  std::array<Lanes<u32>, 2> results;
  for (const std::size_t k : {0, 1}) read_lanes(wave, source_of<u32>(instruction, k, false), results[k]);
  write_pair(wave, instruction, results);
}

// For v_fma_mix, op_sel_hi says that a source is an f16, and op_sel then which half.
Lanes<float> mixed_source(const Wave& wave, const Instruction& instruction, std::size_t k) {
  Lanes<float> values;
  const Operand& operand = instruction.operands[k + 1];
  if ((instruction.op_sel_hi >> k & 1) == 0) {
    read_lanes(wave, operand, values);
  } else {
    const Source<Half> halves(wave, element_of<Half>(operand, (instruction.op_sel >> k & 1) != 0));
    for (int lane = 0; lane < lane_count; ++lane) values[lane] = static_cast<float>(halves[lane].value);
  }
  return values;
}

void mix_to_f32(Wave& wave, const Instruction& instruction) {
  Lanes<float> results;
  compute_lanes([](float x, float y, float z) { return std::fma(x, y, z); }, results.data(),
                mixed_source(wave, instruction, 0).data(), mixed_source(wave, instruction, 1).data(),
                mixed_source(wave, instruction, 2).data());
  write_lanes(wave, instruction, instruction.operands[0], results);
}

// The manual has the sum rounded to f32 and then to f16, while its description reads as one fused operation.
// So where one rounding would give other bits than two, the result counts as modelled, and the models differ.
template <bool is_upper>
void mix_to_f16(Wave& wave, const Instruction& instruction) {
  const Lanes<float> x = mixed_source(wave, instruction, 0);
  const Lanes<float> y = mixed_source(wave, instruction, 1);
  const Lanes<float> z = mixed_source(wave, instruction, 2);
  const bool rounds_twice = takes_first_reading(wave.model);
  Lanes<Half> results;
  for (int lane = 0; lane < lane_count; ++lane) results[lane] = {std::fma(x[lane], y[lane], z[lane])};
  // Two roundings in one direction are the same as one.
  for_each_lane_in(wave.mode.has(Mode::rounding_bits) ? 0 : wave.exec(), [&](int lane) {
    const double unrounded = sum_rounded_to_odd(double{x[lane]} * y[lane], z[lane]);
    if (std::isnan(unrounded) || bits_of_half(unrounded) == bits_of_half(results[lane].value)) return;
    wave.approximations |= approximation_bit(is_upper ? "v_fma_mixhi_f16" : "v_fma_mixlo_f16");
    if (!rounds_twice) results[lane] = {unrounded};
  });
  Operand destination = element_of<Half>(instruction.operands[0], is_upper);
  destination.unused = UnusedBits::keep;
  write_lanes(wave, instruction, destination, results);
}

template <class T>
void add_integers(Opcodes& table, const std::string& type) {
  table["v_pk_add_" + type] = packed<T, 2>(std::plus()).with(may_clamp);
  table["v_pk_sub_" + type] = packed<T, 2>(std::minus()).with(may_clamp);
  table["v_pk_mad_" + type] = packed<T, 3>([](i64 x, i64 y, i64 z) { return x * y + z; }).with(may_clamp);
  table["v_pk_min_" + type] = packed<T, 2>([](i64 x, i64 y) { return std::min(x, y); });
  table["v_pk_max_" + type] = packed<T, 2>([](i64 x, i64 y) { return std::max(x, y); });
}

template <class T>
void add_floats(Opcodes& table, const std::string& type) {
  table["v_pk_add_" + type] = packed<T, 2>(std::plus());
  table["v_pk_mul_" + type] = packed<T, 2>(std::multiplies());
  table["v_pk_fma_" + type] = packed<T, 3>([](auto x, auto y, auto z) { return std::fma(x, y, z); });
}

}  // namespace

void add_packed(Opcodes& table) {
  add_floats<Half>(table, "f16");
  add_floats<float>(table, "f32");
  const auto of_halves = [](auto function) { return packed<Half, 2>(function); };
  table["v_pk_min_f16"] = min_or_max_opcode<false>(of_halves);
  table["v_pk_max_f16"] = min_or_max_opcode<true>(of_halves);
  add_integers<u16>(table, "u16");
  add_integers<i16>(table, "i16");
  table["v_pk_mul_lo_u16"] = packed<u16, 2>([](i64 x, i64 y) { return x * y; });
  table["v_pk_lshlrev_b16"] = packed<u16, 2>([](i64 distance, i64 x) { return x << (distance & 15); });
  table["v_pk_lshrrev_b16"] = packed<u16, 2>([](i64 distance, i64 x) { return x >> (distance & 15); });
  table["v_pk_ashrrev_i16"] = packed<i16, 2>([](i64 distance, i64 x) { return x >> (distance & 15); });
  table["v_pk_mov_b32"] = {move_pair, 3, is_packed};
  table["v_pack_b32_f16"] = lanewise([](Half low, Half high) {
                              return bits_of_half(high.value) << 16 | bits_of_half(low.value);
                            }).with(selects_halves);

  constexpr unsigned mixed = is_packed | mixes_types | may_clamp;
  table["v_fma_mix_f32"] = {mix_to_f32, 4, mixed, RoundingField::f32};
  table["v_fma_mixlo_f16"] = {mix_to_f16<false>, 4, mixed, RoundingField::both};
  table["v_fma_mixhi_f16"] = {mix_to_f16<true>, 4, mixed, RoundingField::both};
}

}  // namespace ulpgate::emulator
