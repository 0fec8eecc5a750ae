// Makes an opcode from what it does in one lane. The function's parameters are the sources, in their order.
#pragma once

#include <utility>

#include "emulator/fault.hpp"
#include "emulator/instructions/operands.hpp"
#include "emulator/instructions/table.hpp"

namespace ulpgate::emulator {

// Inactive lanes are computed too, since that costs less than skipping them. So a function must be harmless
// on any bits.
template <class Function, class Result, class... Sources>
void compute_lanes(const Function& function, Result* results, const Sources*... sources) {
  // The results may be in a source's register, but no lane reads another's.
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (int lane = 0; lane < lane_count; ++lane) results[lane] = function(sources[lane]...);
}

// Where one lane runs a long loop that the others have left, it is much faster to compute only the active
// ones.
template <class Result, class... Sources, class Function, std::size_t... k>
void run_active_lanes(Wave& wave, const Instruction& instruction, const Function& function,
                      std::index_sequence<k...> /*sources*/) {
  const int destination = instruction.operands[0].index;
  u64 flags = 0;
  for_each_lane_in(wave.exec(), [&](int lane) {
    const auto bits = std::bit_cast<BitsOf<Result>>(
        function(read_lane<Sources>(wave, instruction.operands[k + 1], lane)...));
    if constexpr (std::is_same_v<Result, Flag>) {
      flags |= u64{bits} << lane;
    } else {
      wave.vectors[destination][lane] = static_cast<u32>(bits);
      if constexpr (sizeof(Result) == 8) wave.vectors[destination + 1][lane] = bits >> 32;
    }
  });
  if constexpr (std::is_same_v<Result, Flag>) wave.set_pair(destination, flags);
}

template <class Result, class... Sources, class Function, std::size_t... k>
void run_lanes(Wave& wave, const Instruction& instruction, const Function& function,
               std::index_sequence<k...> sources) {
  const bool is_plain = instruction.is_plain && wave.mode.never_flushes();
  if constexpr (is_whole<Result> && (is_whole<Sources> && ...)) {
    constexpr int few = sizeof(Result) == 8 || ((sizeof(Sources) == 8) || ...) ? 8 : 4;
    if (is_plain && std::popcount(wave.exec()) <= few)
      return run_active_lanes<Result, Sources...>(wave, instruction, function, sources);
  }
  const Operand& destination = instruction.operands[0];
  const bool writes_in_place =
      sizeof(Result) == 4 && std::is_arithmetic_v<Result> && is_plain && wave.exec() == all_lanes;
  Lanes<Result> results;
  compute_lanes(
      function,
      writes_in_place ? reinterpret_cast<Result*>(wave.vectors[destination.index].data()) : results.data(),
      Source<Sources>(wave, instruction.operands[k + 1]).data()...);
  if (!writes_in_place) write_lanes(wave, instruction, destination, results);
}

template <class Result>
Opcode opcode_giving(Handler run, int source_count) {
  if (!is_floating<Result>) return {run, 1 + source_count};
  return {run, 1 + source_count, may_clamp | may_scale,
          std::is_same_v<Result, float> ? RoundingField::f32 : RoundingField::f64_and_f16};
}

template <class Function, class Call = decltype(&Function::operator())>
struct Lanewise;

template <class Function, class Result, class... Sources>
struct Lanewise<Function, Result (Function::*)(Sources...) const> {
  static void run(Wave& wave, const Instruction& instruction) {
    run_lanes<Result, Sources...>(wave, instruction, Function{}, std::index_sequence_for<Sources...>());
  }
  static Opcode opcode() { return opcode_giving<Result>(run, sizeof...(Sources)); }
};

template <class Function>
Opcode lanewise(Function /*function*/) {
  return Lanewise<Function>::opcode();
}

// The same for a function that serves several types. It has `arity` parameters of type T, and gets an f16 as
// a double.
template <class T, int arity, class Function>
Opcode lanewise_in(Function /*function*/) {
  if constexpr (std::is_same_v<T, Half>) {
    if constexpr (arity == 1) return lanewise([](T x) { return T{Function{}(x.value)}; });
    if constexpr (arity == 2) return lanewise([](T x, T y) { return T{Function{}(x.value, y.value)}; });
    if constexpr (arity == 3)
      return lanewise([](T x, T y, T z) { return T{Function{}(x.value, y.value, z.value)}; });
  } else {
    if constexpr (arity == 1) return lanewise([](T x) { return static_cast<T>(Function{}(x)); });
    if constexpr (arity == 2) return lanewise([](T x, T y) { return static_cast<T>(Function{}(x, y)); });
    if constexpr (arity == 3)
      return lanewise([](T x, T y, T z) { return static_cast<T>(Function{}(x, y, z)); });
  }
}

// The least or the greatest of a signalling NaN and a number depends on the mode. `make` gives the opcode for
// a function of two numbers.
template <bool is_max, class Make>
Opcode min_or_max_opcode(Make make) {
  static const Opcode in_ieee_mode = make([](auto x, auto y) { return min_or_max<is_max>(x, y); });
  static const Opcode otherwise = make([](auto x, auto y) { return min_or_max<is_max, false>(x, y); });
  Opcode opcode = in_ieee_mode;
  opcode.run = [](Wave& wave, const Instruction& instruction) {
    (wave.mode.has(Mode::ieee) ? in_ieee_mode : otherwise).run(wave, instruction);
  };
  return opcode;
}

// For the instructions whose names end in "rev", which take their two sources in the other order.
inline void swap_sources(Instruction& instruction) {
  std::swap(instruction.operands[1], instruction.operands[2]);
}

// The encoding has a bit of op_sel for every source, but it has a meaning only for those of 16 bits.
template <int... positions>
void require_whole_sources(Instruction& instruction) {
  if (((instruction.operands[positions].width != 32) || ...)) throw lack_of("op_sel for a source of 32 bits");
}

}  // namespace ulpgate::emulator
