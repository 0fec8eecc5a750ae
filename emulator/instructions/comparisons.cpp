// Vector comparisons, which write a bit for each lane.
#include "emulator/instructions/lanewise.hpp"

namespace ulpgate::emulator {
namespace {

// A comparison is the set of outcomes for which it holds. The hardware numbers them in this way too.
enum Outcome : u8 { less = 1, equal = 2, greater = 4, unordered = 8 };
constexpr std::array<const char*, 16> floating_names{"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                                     "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};
constexpr std::array<const char*, 8> integer_names{"f", "lt", "eq", "le", "gt", "ne", "ge", "t"};

template <class T>
u32 outcome_of(T x, T y) {
  if constexpr (std::is_same_v<T, Half>) {
    return outcome_of(x.value, y.value);
  } else {
    return x < y ? less : x == y ? equal : x > y ? greater : unordered;
  }
}

// v_cmpx is v_cmp, and then leaves only those lanes active for which it holds.
template <Handler run>
void run_and_set_exec(Wave& wave, const Instruction& instruction) {
  run(wave, instruction);
  wave.set_pair(exec_register, wave.pair(instruction.operands[0].index));
}

template <Handler run>
void add_both_forms(Opcodes& table, const std::string& name, void (*prepare)(Instruction&)) {
  table["v_cmp_" + name] = Opcode{run, 3}.prepared_by(prepare);
  table["v_cmpx_" + name] = Opcode{run_and_set_exec<run>, 3}.prepared_by(prepare);
}

// The set is kept in the instruction, so that one handler serves a type's every comparison.
template <class T>
void compare(Wave& wave, const Instruction& instruction) {
  const u32 outcomes = instruction.outcomes;
  run_lanes<Flag, T, T>(
      wave, instruction, [=](T x, T y) { return Flag{(outcome_of(x, y) & outcomes) != 0}; },
      std::index_sequence<0, 1>());
}

template <class T, std::size_t... outcomes>
void add_type(Opcodes& table, const std::string& type, std::index_sequence<outcomes...> /*all*/) {
  const auto add = [&](std::size_t set, void (*prepare)(Instruction&)) {
    const std::string name = is_floating<T> ? floating_names[set] : integer_names[set];
    add_both_forms<compare<T>>(table, name + "_" + type, prepare);
  };
  (add(outcomes, [](Instruction& instruction) { instruction.outcomes = outcomes; }), ...);
}

template <class T>
void add_type(Opcodes& table, const std::string& type) {
  add_type<T>(table, type, std::make_index_sequence<is_floating<T> ? 16 : 8>());
}

// The classes are, from bit 0: signalling and quiet NaN; negative infinity, normal, subnormal and zero; and
// the same four for positive numbers, in the other order. A subnormal is one in every mode, so this reads
// bits.
template <class Bits, int fraction_bits>
void add_class(Opcodes& table, const std::string& type) {
  auto is_in_classes = [](Bits bits, u32 classes) {
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    constexpr Bits least_normal = Bits{1} << fraction_bits;
    constexpr Bits infinity = sign - least_normal;
    const Bits size = bits & (sign - 1);
    const u32 rank = size == 0 ? 0 : size < least_normal ? 1 : size < infinity ? 2 : 3;
    const u32 of_number = bits >= sign ? 5 - rank : 6 + rank;
    const u32 of_nan = (bits & least_normal / 2) != 0 ? 1 : 0;
    return Flag{classes >> (size > infinity ? of_nan : of_number) & 1};
  };
  add_both_forms<Lanewise<decltype(is_in_classes)>::run>(table, "class_" + type,
                                                         [](Instruction& instruction) {
                                                           Operand& number = instruction.operands[1];
                                                           if (sizeof(Bits) == 2)
                                                             number.as_32_bits = number.as_f16;
                                                           number.as_64_bits = number.as_f64;
                                                         });
}

}  // namespace

void add_comparisons(Opcodes& table) {
  add_type<Half>(table, "f16");
  add_type<float>(table, "f32");
  add_type<double>(table, "f64");
  add_type<i16>(table, "i16");
  add_type<u16>(table, "u16");
  add_type<i32>(table, "i32");
  add_type<u32>(table, "u32");
  add_type<i64>(table, "i64");
  add_type<u64>(table, "u64");
  add_class<u16, 10>(table, "f16");
  add_class<u32, 23>(table, "f32");
  add_class<u64, 52>(table, "f64");
}

}  // namespace ulpgate::emulator
