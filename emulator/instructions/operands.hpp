// Reading an instruction's sources and writing its results, with all that its modifiers and the wave's mode
// do to them. The C++ type of a lane's value says how the bits are taken.
#pragma once

#include <bit>
#include <type_traits>

#include "emulator/instructions/floating.hpp"
#include "emulator/wave.hpp"

namespace ulpgate::emulator {

// A lane's bit of a mask, which is in a pair of scalar registers.
struct Flag {
  u32 is_set;
};

template <class T>
constexpr bool is_floating = std::is_floating_point_v<T> || std::is_same_v<T, Half>;

template <class T>
T read_scalar(const Wave& wave, const Operand& operand) {
  if (operand.kind == Operand::Kind::scalar)
    return static_cast<T>(sizeof(T) == 8 ? wave.pair(operand.index) : wave.scalars[operand.index]);
  if (operand.kind == Operand::Kind::scc) return wave.scc;
  // A literal has 32 bits, and is extended as the type is.
  if (std::is_same_v<T, i64> && operand.as_64_bits >> 32 == 0)
    return static_cast<T>(static_cast<i32>(operand.as_32_bits));
  return static_cast<T>(sizeof(T) == 8 ? operand.as_64_bits : operand.as_32_bits);
}

template <class T>
void write_scalar(Wave& wave, const Operand& operand, T value) {
  if constexpr (sizeof(T) == 8) {
    wave.set_pair(operand.index, value);
  } else {
    wave.scalars[operand.index] = value;
  }
}

// The source modifiers work on the sign bit, whatever the type.
template <class Bits>
Bits with_sign_modifiers(Bits bits, const Operand& operand, Bits sign) {
  return (bits & ~(operand.takes_magnitude ? sign : 0)) ^ (operand.negates ? sign : 0);
}

// The types that fill one or two registers, and Flag.
template <class T>
constexpr bool is_whole = sizeof(T) >= 4 && !std::is_same_v<T, Half>;

// One lane of such a type, for a plain instruction in a mode that never flushes.
template <class T>
T read_lane(const Wave& wave, const Operand& operand, int lane) {
  if constexpr (std::is_same_v<T, Flag>) {
    return {static_cast<u32>(read_scalar<u64>(wave, operand) >> lane & 1)};
  } else {
    using Bits = BitsOf<T>;
    Bits bits = 0;
    if (operand.kind == Operand::Kind::vector) {
      bits = wave.vectors[operand.index][lane];
      if constexpr (sizeof(T) == 8) bits |= u64{wave.vectors[operand.index + 1][lane]} << 32;
    } else if (std::is_same_v<T, double> && operand.kind == Operand::Kind::constant) {
      bits = static_cast<Bits>(operand.as_f64);
    } else {
      bits = read_scalar<std::conditional_t<std::is_same_v<T, i64>, i64, Bits>>(wave, operand);
    }
    return std::bit_cast<T>(with_sign_modifiers(bits, operand, Bits{1} << (8 * sizeof(T) - 1)));
  }
}

// For u16, i16, u32, i32, u64, i64, Half, float, double and Flag.
template <class T>
void read_lanes(const Wave& wave, const Operand& operand, Lanes<T>& values);
// The same, but it keeps subnormals in every mode. For float and double.
template <class T>
void read_unflushed_lanes(const Wave& wave, const Operand& operand, Lanes<T>& values);
// Writes the active lanes. It may change `values`.
template <class T>
void write_lanes(Wave& wave, const Instruction& instruction, const Operand& operand, Lanes<T>& values);
void write_register(Wave& wave, int index, const u32* __restrict values);

// One source of a vector instruction. A plain register or constant of 32 bits is read where it lies.
template <class T>
class Source {
 public:
  Source(const Wave& wave, const Operand& operand) {
    if constexpr (sizeof(T) == 4 && std::is_arithmetic_v<T>) {
      const u32* const bits =
          operand.kind == Operand::Kind::vector ? wave.vectors[operand.index].data() : operand.in_every_lane;
      if (bits != nullptr && !operand.is_modified && !(is_floating<T> && wave.mode.flushes_inputs(true))) {
        data_ = reinterpret_cast<const T*>(bits);
        return;
      }
    }
    read_lanes(wave, operand, copy_);
    data_ = copy_.data();
  }
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  const T* data() const { return data_; }
  T operator[](int lane) const { return data_[lane]; }

 private:
  Lanes<T> copy_;
  const T* data_;
};

template <class Body>
void for_each_lane_in(u64 mask, const Body& body) {
  for (; mask != 0; mask &= mask - 1) body(std::countr_zero(mask));
}

}  // namespace ulpgate::emulator
