// What the harness needs to know of a case, and of how hard to try it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "references/functions.hpp"

namespace ulpgate::harness {

enum class Effort : std::uint8_t { quick, full };
constexpr std::array<std::string_view, 2> effort_names{"quick", "full"};

// Where a function is used most, and has its first zeros and poles.
struct Domain {
  double low = -16;
  double high = 16;
};

struct Case {
  std::string id;
  const references::Function* function = nullptr;
  Signature signature;
  Rounding rounding = Rounding::nearest;
  Domain domain;

  Task task(const Rule& rule) const { return {signature, rounding, function->conventions, rule}; }
  std::optional<Exact> truth_at(const Point& point) const {
    return references::truth_at(*function, signature, point, rounding);
  }
};

}  // namespace ulpgate::harness
