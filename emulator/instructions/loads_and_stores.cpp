// Loads, stores and atomic operations, in global, shared and private memory.
#include <atomic>

#include "emulator/fault.hpp"
#include "emulator/instructions/addresses.hpp"
#include "emulator/instructions/operands.hpp"
#include "emulator/instructions/table.hpp"

namespace ulpgate::emulator {
namespace {

// Which part of a register a value of 8 or 16 bits is moved to or from.
enum class Part : u8 { whole, lower_half, upper_half };

template <class Element, Part part>
void load_element(u32& to, const std::byte* from) {
  Element element;
  std::memcpy(&element, from, sizeof element);
  const auto bits = static_cast<u32>(i64{element});
  // The other half is cleared if the GPU's error correction is on, and kept if it is off.
  if (part != Part::whole && (part == Part::lower_half ? to >> 16 : to & 0xffff) != 0)
    throw lack_of("a load into half of a register whose other half is not zero");
  to = part == Part::whole ? bits : part == Part::lower_half ? bits & 0xffff : bits << 16;
}

template <class Element, Part part>
void store_element(std::byte* to, u32 from) {
  const auto element = static_cast<Element>(part == Part::upper_half ? from >> 16 : from);
  std::memcpy(to, &element, sizeof element);
}

// Calls `move` with each of `count` registers' values in each active lane, and with the bytes that are for
// it.
template <u32 element_size, int count, class Move>
void for_each_element(Wave& wave, const Places& places, int first_register, const Move& move) {
  for_each_lane_in(wave.exec(), [&](int lane) {
    for (std::size_t k = 0; k < count; ++k)
      move(wave.vectors[first_register + k][lane], places[lane] + k * element_size);
  });
}

template <u32 element_size, int count, class Move>
void move_elements(Wave& wave, const Instruction& instruction, MemoryOperand operand, const Move& move) {
  const int first_register = instruction.operands[operand].index;
  if (std::byte* const run = locate_run(wave, instruction, element_size * count)) {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      for (std::size_t k = 0; k < count; ++k)
        move(wave.vectors[first_register + k][lane], run + (lane * count + k) * element_size);
    }
    return;
  }
  Places places;
  locate(wave, instruction, instruction.offset, element_size * count, places);
  for_each_element<element_size, count>(wave, places, first_register, move);
}

template <class Element, int count = 1, Part part = Part::whole>
void load(Wave& wave, const Instruction& instruction) {
  move_elements<sizeof(Element), count>(wave, instruction, loaded, [](u32& value, std::byte* bytes) {
    load_element<Element, part>(value, bytes);
  });
}

template <class Element, int count = 1, Part part = Part::whole>
void store(Wave& wave, const Instruction& instruction) {
  move_elements<sizeof(Element), count>(wave, instruction, stored, [](u32& value, std::byte* bytes) {
    store_element<Element, part>(bytes, value);
  });
}

// ds_read2 and ds_write2 have two offsets of 8 bits, which count in `stride` values of `count` registers.
template <bool is_load, int count, int stride>
void move_two(Wave& wave, const Instruction& instruction) {
  std::array<Places, 2> places;
  for (const int k : {0, 1})
    locate(wave, instruction, i64{instruction.immediate >> 8 * k & 0xff} * stride * 4 * count, 4 * count,
           places[k]);
  for (const int k : {0, 1}) {
    const int first_register = is_load ? instruction.operands[loaded].index + k * count
                                       : instruction.operands[k == 0 ? stored : second_stored].index;
    for_each_element<4, count>(wave, places[k], first_register, [](u32& value, std::byte* bytes) {
      is_load ? load_element<u32, Part::whole>(value, bytes) : store_element<u32, Part::whole>(bytes, value);
    });
  }
}

// The function gives the new value from the old one, the instruction's data, and what it compares with.
template <class T, class Function>
void atomic(Wave& wave, const Instruction& instruction) {
  using Bits = BitsOf<T>;
  Places places;
  locate(wave, instruction, instruction.offset, sizeof(T), places);
  Operand data = instruction.operands[stored];
  Operand compared = data;
  // A compare-and-swap has both in one operand, except in shared memory, where it has two in the other order.
  if (data.count * sizeof(u32) > sizeof(T)) compared.index += data.count / 2;
  if (instruction.space == Space::shared && instruction.operands[second_stored].kind != Operand::Kind::off)
    data = instruction.operands[second_stored];
  const Source<Bits> values(wave, data);
  const Source<Bits> expected(wave, compared);
  Lanes<Bits> before{};
  for_each_lane_in(wave.exec(), [&](int lane) {
    if (reinterpret_cast<u64>(places[lane]) % sizeof(T) != 0)
      throw Fault("an atomic operation's address is misaligned");
    const std::atomic_ref word(*reinterpret_cast<Bits*>(places[lane]));
    const auto after = [&](Bits old) {
      return std::bit_cast<Bits>(Function{}(std::bit_cast<T>(old), std::bit_cast<T>(values[lane]),
                                            std::bit_cast<T>(expected[lane])));
    };
    for (before[lane] = word.load(); !word.compare_exchange_weak(before[lane], after(before[lane]));) {
    }
  });
  if (instruction.operands[loaded].kind != Operand::Kind::off)
    write_lanes(wave, instruction, instruction.operands[loaded], before);
}

template <int count>
void load_scalars(Wave& wave, const Instruction& instruction) {
  const Operand& offset = instruction.operands[2];
  const i64 distance = offset.kind == Operand::Kind::constant ? static_cast<i64>(offset.as_64_bits)
                                                              : read_scalar<u32>(wave, offset);
  const u64 address =
      (read_scalar<u64>(wave, instruction.operands[1]) + distance + instruction.offset) & ~u64{3};
  std::memcpy(&wave.scalars[instruction.operands[0].index], locate_global(wave, address, count * sizeof(u32)),
              count * sizeof(u32));
}

enum class Access : u8 { load, store, atomic };

// Puts the operands into the order of MemoryOperand.
template <Space space, Access access>
void arrange(Instruction& instruction) {
  auto& operands = instruction.operands;
  instruction.space = space;
  if (space == Space::shared) instruction.offset = instruction.immediate;
  if (access == Access::load) std::rotate(&operands[stored], operands.end() - 1, operands.end());
  if (access == Access::store) std::rotate(operands.begin(), operands.end() - 1, operands.end());
  if (access == Access::store && space == Space::buffer) std::swap(operands[lane_address], operands[stored]);
}

template <Space space, Access access>
Opcode memory_opcode(Handler run, int more_operands = 0) {
  const int of_bases = space == Space::buffer ? 2 : space == Space::global || space == Space::scratch ? 1 : 0;
  const bool is_atomic = access == Access::atomic;
  return Opcode{run, (is_atomic ? 3 : 2) + of_bases + more_operands, has_offset}
      .with(is_atomic ? may_omit_destination : 0)
      .prepared_by(arrange<space, access>);
}

template <Access access>
void add_outside_shared(Opcodes& table, const std::string& name, Handler run) {
  table["global_" + name] = memory_opcode<Space::global, access>(run);
  table["flat_" + name] = memory_opcode<Space::flat, access>(run);
  if (access == Access::atomic) return;
  table["scratch_" + name] = memory_opcode<Space::scratch, access>(run);
  table["buffer_" + name] = memory_opcode<Space::buffer, access>(run);
}

// Shared memory's instructions have other names.
void add_load(Opcodes& table, const std::string& name, const std::string& shared_name, Handler run) {
  add_outside_shared<Access::load>(table, "load_" + name, run);
  table["ds_read_" + shared_name] = memory_opcode<Space::shared, Access::load>(run);
}

void add_store(Opcodes& table, const std::string& name, const std::string& shared_name, Handler run) {
  add_outside_shared<Access::store>(table, "store_" + name, run);
  table["ds_write_" + shared_name] = memory_opcode<Space::shared, Access::store>(run);
}

template <class T, class Function>
void add_atomic(Opcodes& table, const std::string& name, const std::string& shared_name,
                const std::string& type, Function /*function*/) {
  const std::string width = sizeof(T) == 8 ? "64" : "32";
  const std::string suffix = is_floating<T> ? "_f" + width : sizeof(T) == 8 ? "_x2" : "";
  add_outside_shared<Access::atomic>(table, "atomic_" + name + suffix, atomic<T, Function>);
  const Opcode in_shared =
      memory_opcode<Space::shared, Access::atomic>(atomic<T, Function>, name == "cmpswap" ? 1 : 0);
  table["ds_" + shared_name + "_rtn_" + type + width] = in_shared;
  if (name != "swap") table["ds_" + shared_name + "_" + type + width] = in_shared;
}

template <class T>
void add_integer_atomics(Opcodes& table) {
  using Signed = std::make_signed_t<T>;
  const auto least = [](auto old, auto x, auto /*unused*/) { return std::min(old, x); };
  const auto greatest = [](auto old, auto x, auto /*unused*/) { return std::max(old, x); };
  add_atomic<T>(table, "add", "add", "u", [](T old, T x, T /*unused*/) { return old + x; });
  add_atomic<T>(table, "sub", "sub", "u", [](T old, T x, T /*unused*/) { return old - x; });
  add_atomic<T>(table, "umin", "min", "u", least);
  add_atomic<T>(table, "umax", "max", "u", greatest);
  add_atomic<Signed>(table, "smin", "min", "i", least);
  add_atomic<Signed>(table, "smax", "max", "i", greatest);
  add_atomic<T>(table, "and", "and", "b", [](T old, T x, T /*unused*/) { return old & x; });
  add_atomic<T>(table, "or", "or", "b", [](T old, T x, T /*unused*/) { return old | x; });
  add_atomic<T>(table, "xor", "xor", "b", [](T old, T x, T /*unused*/) { return old ^ x; });
  add_atomic<T>(table, "inc", "inc", "u", [](T old, T x, T /*unused*/) { return old >= x ? 0 : old + 1; });
  add_atomic<T>(table, "dec", "dec", "u",
                [](T old, T x, T /*unused*/) { return old == 0 || old > x ? x : old - 1; });
  add_atomic<T>(table, "swap", "wrxchg", "b", [](T /*old*/, T x, T /*unused*/) { return x; });
  add_atomic<T>(table, "cmpswap", "cmpst", "b",
                [](T old, T x, T expected) { return old == expected ? x : old; });
}

// For most floating-point atomics, whether they flush subnormals depends on the kind of memory and on the
// mode. So they run only where that makes no difference.
template <class... T>
void refuse_subnormals(T... numbers) {
  if (((std::fpclassify(numbers) == FP_SUBNORMAL) || ...))
    throw lack_of("this atomic operation on subnormal numbers");
}

template <bool is_max>
void add_atomic_min_or_max(Opcodes& table, const std::string& name) {
  const auto choice = [](auto old, auto x, auto /*unused*/) {
    refuse_subnormals(old, x);
    return min_or_max<is_max>(old, x);
  };
  add_atomic<double>(table, name, name, "f", choice);
  // Only shared memory has them for f32.
  table["ds_" + name + "_f32"] = table["ds_" + name + "_rtn_f32"] =
      memory_opcode<Space::shared, Access::atomic>(atomic<float, decltype(choice)>);
}

void add_floating_atomics(Opcodes& table) {
  add_atomic<float>(table, "add", "add", "f", [](float old, float x, float /*unused*/) {
    refuse_subnormals(old, x, old + x);
    return old + x;
  });
  // These two never flush.
  add_atomic<double>(table, "add", "add", "f",
                     [](double old, double x, double /*unused*/) { return old + x; });
  const auto sums_of_halves = [](u32 old, u32 x, u32 /*unused*/) {
    const auto sum = [&](int shift) {
      return bits_of_half(value_of_half(old >> shift) + value_of_half(x >> shift));
    };
    return sum(16) << 16 | sum(0);
  };
  table["global_atomic_pk_add_f16"] =
      memory_opcode<Space::global, Access::atomic>(atomic<u32, decltype(sums_of_halves)>);
  add_atomic_min_or_max<false>(table, "min");
  add_atomic_min_or_max<true>(table, "max");
}

template <int count>
void add_pairs(Opcodes& table, const std::string& type) {
  table["ds_read2_" + type] = memory_opcode<Space::shared, Access::load>(move_two<true, count, 1>);
  table["ds_read2st64_" + type] = memory_opcode<Space::shared, Access::load>(move_two<true, count, 64>);
  table["ds_write2_" + type] = memory_opcode<Space::shared, Access::store>(move_two<false, count, 1>, 1);
  table["ds_write2st64_" + type] = memory_opcode<Space::shared, Access::store>(move_two<false, count, 64>, 1);
}

}  // namespace

void add_loads_and_stores(Opcodes& table) {
  add_load(table, "ubyte", "u8", load<u8>);
  add_load(table, "sbyte", "i8", load<i8>);
  add_load(table, "ushort", "u16", load<u16>);
  add_load(table, "sshort", "i16", load<i16>);
  add_load(table, "dword", "b32", load<u32>);
  add_load(table, "dwordx2", "b64", load<u32, 2>);
  add_load(table, "dwordx3", "b96", load<u32, 3>);
  add_load(table, "dwordx4", "b128", load<u32, 4>);
  add_load(table, "ubyte_d16", "u8_d16", load<u8, 1, Part::lower_half>);
  add_load(table, "ubyte_d16_hi", "u8_d16_hi", load<u8, 1, Part::upper_half>);
  add_load(table, "sbyte_d16", "i8_d16", load<i8, 1, Part::lower_half>);
  add_load(table, "sbyte_d16_hi", "i8_d16_hi", load<i8, 1, Part::upper_half>);
  add_load(table, "short_d16", "u16_d16", load<u16, 1, Part::lower_half>);
  add_load(table, "short_d16_hi", "u16_d16_hi", load<u16, 1, Part::upper_half>);

  add_store(table, "byte", "b8", store<u8>);
  add_store(table, "short", "b16", store<u16>);
  add_store(table, "dword", "b32", store<u32>);
  add_store(table, "dwordx2", "b64", store<u32, 2>);
  add_store(table, "dwordx3", "b96", store<u32, 3>);
  add_store(table, "dwordx4", "b128", store<u32, 4>);
  add_store(table, "byte_d16_hi", "b8_d16_hi", store<u8, 1, Part::upper_half>);
  add_store(table, "short_d16_hi", "b16_d16_hi", store<u16, 1, Part::upper_half>);
  add_pairs<1>(table, "b32");
  add_pairs<2>(table, "b64");

  add_integer_atomics<u32>(table);
  add_integer_atomics<u64>(table);
  add_floating_atomics(table);

  table["s_load_dword"] = {load_scalars<1>, 3, has_offset};
  table["s_load_dwordx2"] = {load_scalars<2>, 3, has_offset};
  table["s_load_dwordx4"] = {load_scalars<4>, 3, has_offset};
  table["s_load_dwordx8"] = {load_scalars<8>, 3, has_offset};
  table["s_load_dwordx16"] = {load_scalars<16>, 3, has_offset};
}

}  // namespace ulpgate::emulator
