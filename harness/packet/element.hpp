// The types that a packet can hold: the real ones, and integers that the pointwise engine has no use for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "backends/abi/ulpgate_abi.h"
#include "numbers/type.hpp"

namespace ulpgate::harness::packet {

struct Element {
  std::string_view name;
  ulpgate_type code;
  int size;  // in bytes
  std::optional<Type> real{};
  std::int64_t lowest = 0;  // of an integer
  std::int64_t highest = 0;

  constexpr Format format() const { return format_of(*real); }
  constexpr Bits all_ones() const { return code == ULPGATE_BOOL ? 1 : ~Bits{0} >> (64 - 8 * size); }
  constexpr bool is_nan(Bits bits) const { return real && format().is_nan(bits); }
  constexpr std::int64_t integer(Bits bits) const {
    const int spare = lowest < 0 ? 64 - 8 * size : 0;
    return static_cast<std::int64_t>(bits << spare) >> spare;
  }

  double value(Bits bits) const;  // rounded, for a large i64
  Bits one() const;
  // Each reads what the other writes, payload and all. `parse` throws BadInput.
  std::string text(Bits bits) const;
  Bits parse(const std::string& text) const;
};

constexpr Element f16{"f16", ULPGATE_F16, 2, Type::f16};
constexpr Element bf16{"bf16", ULPGATE_BF16, 2, Type::bf16};
constexpr Element f32{"f32", ULPGATE_F32, 4, Type::f32};
constexpr Element f64{"f64", ULPGATE_F64, 8, Type::f64};
constexpr Element i32{"i32", ULPGATE_I32, 4, std::nullopt, INT32_MIN, INT32_MAX};
constexpr Element i64{"i64", ULPGATE_I64, 8, std::nullopt, INT64_MIN, INT64_MAX};
constexpr Element u8{"u8", ULPGATE_U8, 1, std::nullopt, 0, UINT8_MAX};
constexpr Element boolean{"bool", ULPGATE_BOOL, 1, std::nullopt, 0, 1};

}  // namespace ulpgate::harness::packet
