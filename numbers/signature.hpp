// The types of a pointwise function, and one input to it.
#pragma once

#include <array>

#include "numbers/type.hpp"

namespace ulpgate {

// Two complex arguments count as four.
constexpr int max_arity = 4;

// Unused arguments are zero.
using Point = std::array<Bits, max_arity>;

struct Signature {
  Type result = Type::f32;
  int arity = 1;
  std::array<Type, max_arity> arguments{};

  constexpr int input_width() const {
    int width = 0;
    for (int i = 0; i < arity; ++i) width += width_of(arguments[i]);
    return width;
  }
  bool operator==(const Signature& other) const {
    return result == other.result && arity == other.arity && arguments == other.arguments;
  }
};

// Inputs are numbered by their encodings set side by side, the first argument highest. For up to 32 bits.
constexpr Point point_at(const Signature& signature, Bits index) {
  Point point{};
  for (int i = signature.arity - 1; i >= 0; --i) {
    const int width = width_of(signature.arguments[i]);
    point[i] = index & ((Bits{1} << width) - 1);
    index >>= width;
  }
  return point;
}

constexpr Bits index_of(const Signature& signature, const Point& point) {
  Bits index = 0;
  for (int i = 0; i < signature.arity; ++i) index = (index << width_of(signature.arguments[i])) | point[i];
  return index;
}

}  // namespace ulpgate
