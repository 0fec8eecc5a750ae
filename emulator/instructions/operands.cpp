#include "emulator/instructions/operands.hpp"

namespace ulpgate::emulator {
namespace {

constexpr int half_of_lanes = lane_count / 2;
constexpr auto lane_bits = [] {
  std::array<u32, half_of_lanes> bits{};
  for (int lane = 0; lane < half_of_lanes; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

// Calls `body` with each lane, and whether its bit is set, in a form that is vectorised.
template <class Body>
void for_each_bit_of(u64 mask, const Body& body) {
  for (const int first : {0, half_of_lanes}) {
    const auto bits = static_cast<u32>(mask >> first);
    for (int lane = 0; lane < half_of_lanes; ++lane) body(first + lane, (bits & lane_bits[lane]) != 0);
  }
}

u32 modified(u32 bits, const Operand& operand, u32 sign) {
  const u32 at_top = bits << (32 - operand.width - operand.shift);
  const u32 extended = static_cast<u32>(static_cast<i32>(at_top) >> (32 - operand.width));
  return with_sign_modifiers(extended & (operand.sign_extends ? ~0U : ~0U >> (32 - operand.width)), operand,
                             sign);
}

template <class T>
T from_32_bits(u32 bits) {
  if constexpr (std::is_same_v<T, Half>) {
    return {value_of_half(bits)};
  } else if constexpr (sizeof(T) == 2) {
    return static_cast<T>(bits);
  } else {
    return std::bit_cast<T>(bits);
  }
}

template <class T>
void read_one_register(const Wave& wave, const Operand operand, T* __restrict values) {
  constexpr bool is_half = std::is_same_v<T, Half>;
  constexpr u32 sign = is_half || sizeof(T) == 2 ? 0x8000 : 0x80000000;
  if (operand.kind == Operand::Kind::vector) {
    const Lanes<u32>& bits = wave.vectors[operand.index];
    if (operand.width == 32) {
      for (int lane = 0; lane < lane_count; ++lane)
        values[lane] = from_32_bits<T>(with_sign_modifiers(bits[lane], operand, sign));
      return;
    }
    for (int lane = 0; lane < lane_count; ++lane)
      values[lane] = from_32_bits<T>(modified(bits[lane], operand, sign));
    return;
  }
  const u32 bits =
      is_half && operand.kind == Operand::Kind::constant ? operand.as_f16 : read_scalar<u32>(wave, operand);
  const T value = from_32_bits<T>(operand.is_modified ? modified(bits, operand, sign) : bits);
  for (int lane = 0; lane < lane_count; ++lane) values[lane] = value;
}

template <class T>
void read_two_registers(const Wave& wave, const Operand operand, T* __restrict values) {
  if (operand.kind == Operand::Kind::vector) {
    const Lanes<u32>& low = wave.vectors[operand.index];
    const Lanes<u32>& high = wave.vectors[operand.index + 1];
    auto* const words = reinterpret_cast<u32*>(values);
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      words[2 * lane] = low[lane];
      words[2 * lane + 1] = with_sign_modifiers(high[lane], operand, 0x80000000);
    }
    return;
  }
  const T value = read_lane<T>(wave, operand, 0);
  for (int lane = 0; lane < lane_count; ++lane) values[lane] = value;
}

// Writes a byte or a half of a register.
void write_part(Wave& wave, const Operand operand, Lanes<u32>& values) {
  const u32 field = ~0U >> (32 - operand.width) << operand.shift;
  const u32 top_bit = field & ~(field >> 1);
  const u32 kept = operand.unused == UnusedBits::keep ? ~field : 0;
  const u32 above = operand.unused == UnusedBits::sign_extend ? ~(top_bit - 1) : 0;
  const Lanes<u32>& old = wave.vectors[operand.index];
  for (int lane = 0; lane < lane_count; ++lane) {
    const u32 placed = values[lane] << operand.shift & field;
    values[lane] = placed | (old[lane] & kept) | ((placed & top_bit) != 0 ? above : 0);
  }
  write_register(wave, operand.index, values.data());
}

template <class T>
auto& number_in(T& value) {
  if constexpr (std::is_same_v<T, Half>) {
    return value.value;
  } else {
    return value;
  }
}

template <class T>
void scale_and_clamp(const Mode mode, const Instruction& instruction, Lanes<T>& values) {
  using Number = std::remove_reference_t<decltype(number_in(values[0]))>;
  // The hardware ignores the scale in IEEE mode, and where subnormal results are kept.
  if (instruction.output_scale != 1 && !mode.has(Mode::ieee) &&
      mode.flushes_outputs(std::is_same_v<T, float>)) {
    for (T& value : values) {
      Number& x = number_in(value);
      x = x == 0 ? 0 : x * instruction.output_scale;
    }
  }
  if (!instruction.clamps) return;
  const bool keeps_nan = !mode.has(Mode::clamps_nan_to_zero);
  for (T& value : values) {
    Number& x = number_in(value);
    x = keeps_nan && std::isnan(x) ? x : x > 0 ? std::min(x, Number{1}) : 0;
  }
}

u64 mask_of(const Lanes<Flag>& flags) {
  u32 low = 0;
  u32 high = 0;
  for (int lane = 0; lane < half_of_lanes; ++lane) {
    low |= -flags[lane].is_set & lane_bits[lane];
    high |= -flags[half_of_lanes + lane].is_set & lane_bits[lane];
  }
  return u64{high} << 32 | low;
}

}  // namespace

void write_register(Wave& wave, int index, const u32* __restrict values) {
  u32* const to = wave.vectors[index].data();
  const u64 exec = wave.exec();
  if (exec == all_lanes) {
    for (int lane = 0; lane < lane_count; ++lane) to[lane] = values[lane];
  } else {
    for_each_bit_of(exec, [&](int lane, bool is_active) {
      const u32 changed = is_active ? ~0U : 0;
      to[lane] ^= (to[lane] ^ values[lane]) & changed;
    });
  }
}

template <class T>
void read_unflushed_lanes(const Wave& wave, const Operand& operand, Lanes<T>& values) {
  if constexpr (std::is_same_v<T, Flag>) {
    for_each_bit_of(read_scalar<u64>(wave, operand), [&](int lane, bool is_set) { values[lane] = {is_set}; });
  } else if constexpr (sizeof(T) == 8 && !std::is_same_v<T, Half>) {
    read_two_registers(wave, operand, values.data());
  } else {
    read_one_register(wave, operand, values.data());
  }
}

template <class T>
void read_lanes(const Wave& wave, const Operand& operand, Lanes<T>& values) {
  read_unflushed_lanes(wave, operand, values);
  if constexpr (is_floating<T>) {
    if (!wave.mode.flushes_inputs(std::is_same_v<T, float>)) return;
    for (T& value : values) {
      if constexpr (std::is_same_v<T, Half>) {
        value.value = flushed(value.value, least_normal_half);
      } else {
        value = flushed(value);
      }
    }
  }
}

template <class T>
void write_lanes(Wave& wave, const Instruction& instruction, const Operand& operand, Lanes<T>& values) {
  if constexpr (is_floating<T>) {
    if (instruction.clamps || instruction.output_scale != 1) scale_and_clamp(wave.mode, instruction, values);
  }
  if constexpr (std::is_floating_point_v<T>) {
    if (wave.mode.flushes_outputs(std::is_same_v<T, float>)) {
      for (T& value : values) value = flushed(value);
    }
  }

  if constexpr (std::is_same_v<T, Flag>) {
    wave.set_pair(operand.index, mask_of(values) & wave.exec());
  } else if constexpr (std::is_same_v<T, Half>) {
    const u32 kept_of_subnormal = wave.mode.flushes_outputs(false) ? 0x8000 : 0xffff;
    Lanes<u32> bits;
    for (int lane = 0; lane < lane_count; ++lane) {
      const u32 half = bits_of_half(values[lane].value);
      bits[lane] = (half & 0x7c00) == 0 ? half & kept_of_subnormal : half;
    }
    write_part(wave, operand, bits);
  } else if constexpr (sizeof(T) == 2) {
    Lanes<u32> bits;
    for (int lane = 0; lane < lane_count; ++lane) bits[lane] = static_cast<u16>(values[lane]);
    write_part(wave, operand, bits);
  } else if constexpr (sizeof(T) == 4) {
    auto& bits = reinterpret_cast<Lanes<u32>&>(values);
    operand.is_modified ? write_part(wave, operand, bits) : write_register(wave, operand.index, bits.data());
  } else {
    const auto* const words = reinterpret_cast<const u32*>(values.data());
    Lanes<u32> low;
    Lanes<u32> high;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      low[lane] = words[2 * lane];
      high[lane] = words[2 * lane + 1];
    }
    write_register(wave, operand.index, low.data());
    write_register(wave, operand.index + 1, high.data());
  }
}

#define ULPGATE_INSTANTIATE(T)                                      \
  template void read_lanes(const Wave&, const Operand&, Lanes<T>&); \
  template void write_lanes(Wave&, const Instruction&, const Operand&, Lanes<T>&);
ULPGATE_INSTANTIATE(u16)
ULPGATE_INSTANTIATE(i16)
ULPGATE_INSTANTIATE(u32)
ULPGATE_INSTANTIATE(i32)
ULPGATE_INSTANTIATE(u64)
ULPGATE_INSTANTIATE(i64)
ULPGATE_INSTANTIATE(Half)
ULPGATE_INSTANTIATE(float)
ULPGATE_INSTANTIATE(double)
ULPGATE_INSTANTIATE(Flag)
template void read_unflushed_lanes(const Wave&, const Operand&, Lanes<float>&);
template void read_unflushed_lanes(const Wave&, const Operand&, Lanes<double>&);

}  // namespace ulpgate::emulator
