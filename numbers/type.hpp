// The table of the types that arguments and results can have.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>

#include "numbers/format.hpp"

namespace ulpgate {

enum class Type : std::uint8_t {
  f16,
  bf16,
  f32,
  f64,
  i32,
  i64,
  e4m3,
  e5m2,
  e4m3fnuz,
  e5m2fnuz,
  e2m3,
  e3m2,
  e2m1,
  e8m0,
};
constexpr int type_count = 14;

enum class TypeFamily : std::uint8_t {
  real,     // floating point, in which compiled kernels compute
  narrow,   // floating point of a byte or less, in which values are only stored
  integer,  // two's complement, and only ever an argument
};

struct TypeDescription {
  const char* name;
  TypeFamily family;
  int width;      // of an encoding, in bits
  int size;       // of an element of an array, in bytes; an encoding lies in its low bits
  Format format;  // all zero for an integer
  // What an output array is filled with before a kernel runs, and what lies on both sides of it.
  Bits guard;
  // Whether arithmetic never produces `guard`: it and the seven encodings after it are signalling NaNs, or it
  // is wider than the type. If not, a kernel may rightly give the guard, so an output that equals it is
  // measured like any other.
  bool guard_is_poison;
};

// A switch, since device code cannot index an array of the host's. The compiler refuses a missing row.
__attribute__((always_inline)) constexpr TypeDescription description_of(Type type) {
  constexpr TypeFamily real = TypeFamily::real;
  constexpr TypeFamily narrow = TypeFamily::narrow;
  constexpr TopBinade numbers = TopBinade::numbers;
  constexpr ZeroEncodings fnuz = ZeroEncodings::positive_only;
  constexpr TopBinade ieee = TopBinade::infinity_and_nans;
  switch (type) {
    case Type::f16:
      return {"f16", real, 16, 2, {11, 5, ieee}, 0x7c58, true};
    case Type::bf16:
      return {"bf16", real, 16, 2, {8, 8, ieee}, 0x7f98, true};
    case Type::f32:
      return {"f32", real, 32, 4, {24, 8, ieee}, 0x7f9a5a58, true};
    case Type::f64:
      return {"f64", real, 64, 8, {53, 11, ieee}, 0x7ff25a5a5a5a5a58, true};
    case Type::i32:
      return {"i32", TypeFamily::integer, 32, 4, {}, 0xa5a5a5a5, false};
    case Type::i64:
      return {"i64", TypeFamily::integer, 64, 8, {}, 0xa5a5a5a5a5a5a5a5, false};
    case Type::e4m3:
      return {"e4m3", narrow, 8, 1, {4, 4, TopBinade::numbers_and_nan}, 0xff, false};
    case Type::e5m2:
      return {"e5m2", narrow, 8, 1, {3, 5, ieee}, 0x7d, false};
    case Type::e4m3fnuz:
      return {"e4m3fnuz", narrow, 8, 1, {4, 4, numbers, fnuz}, 0x80, false};
    case Type::e5m2fnuz:
      return {"e5m2fnuz", narrow, 8, 1, {3, 5, numbers, fnuz}, 0x80, false};
    case Type::e2m3:
      return {"e2m3", narrow, 6, 1, {4, 2, numbers}, 0xd8, true};
    case Type::e3m2:
      return {"e3m2", narrow, 6, 1, {3, 3, numbers}, 0xd8, true};
    case Type::e2m1:
      return {"e2m1", narrow, 4, 1, {2, 2, numbers}, 0xd8, true};
    case Type::e8m0:
      return {"e8m0", narrow, 8, 1, {1, 8, TopBinade::numbers_and_nan, ZeroEncodings::none}, 0xff, false};
  }
  __builtin_unreachable();
}

constexpr bool is_real(Type type) { return description_of(type).family == TypeFamily::real; }
constexpr bool is_narrow(Type type) { return description_of(type).family == TypeFamily::narrow; }
constexpr bool is_integer(Type type) { return description_of(type).family == TypeFamily::integer; }
constexpr int width_of(Type type) { return description_of(type).width; }
constexpr std::size_t size_of(Type type) { return description_of(type).size; }

#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
namespace detail {
// On the host a format is asked for several times for every output, and a table is much faster than the
// switch.
inline constexpr auto formats = [] {
  std::array<Format, type_count> table{};
  for (int row = 0; row < type_count; ++row) table[row] = description_of(static_cast<Type>(row)).format;
  return table;
}();

[[noreturn, gnu::noinline]] inline void refuse_format_of_integer() {
  throw std::logic_error("an integer has no floating-point format");
}
}  // namespace detail
#endif

__attribute__((always_inline)) constexpr Format format_of(Type type) {
  // Device code cannot throw, and is given no integers.
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  if (is_integer(type)) detail::refuse_format_of_integer();
  return detail::formats[static_cast<int>(type)];
#else
  return description_of(type).format;
#endif
}

// The value of an integer's encoding.
constexpr std::int64_t integer_in(Type type, Bits bits) {
  const int spare = 64 - width_of(type);
  return static_cast<std::int64_t>(bits << spare) >> spare;
}

// A large i64 is rounded.
ULPGATE_PORTABLE double decode(Type type, Bits bits) {
  // A shortcut for the most common values. It leaves out subnormals, which a processor may be set to flush.
  if (type == Type::f64 && (bits >> 52 & 0x7ffU) - 1 < 0x7fe) return bit_cast<double>(bits);
  if (type == Type::f32 && (bits >> 23 & 0xffU) - 1 < 0xfe)
    return bit_cast<float>(static_cast<std::uint32_t>(bits));
  return is_integer(type) ? static_cast<double>(integer_in(type, bits)) : decode(format_of(type), bits);
}

}  // namespace ulpgate
