// What users call the types, rounding modes, mismatches and arguments. Each list is in its enum's order.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "numbers/error.hpp"
#include "numbers/signature.hpp"

namespace ulpgate {

constexpr std::array<std::string_view, type_count> type_names = [] {
  std::array<std::string_view, type_count> names{};
  for (int i = 0; i < type_count; ++i) names[i] = description_of(static_cast<Type>(i)).name;
  return names;
}();
constexpr std::array<std::string_view, 4> rounding_names{"rn", "rz", "ru", "rd"};
constexpr std::array<std::string_view, mismatch_kinds> mismatch_names{
    "none", "nan", "infinity", "zero_sign", "range", "bits", "unwritten", "overrun"};
constexpr std::array<std::string_view, max_arity> argument_names{"x", "y", "z", "w"};

constexpr std::string_view name_of(Type type) { return type_names[static_cast<std::size_t>(type)]; }
constexpr std::string_view name_of(Rounding mode) { return rounding_names[static_cast<std::size_t>(mode)]; }
constexpr std::string_view name_of(Mismatch kind) { return mismatch_names[static_cast<std::size_t>(kind)]; }

}  // namespace ulpgate
