// What output buffers hold before a kernel runs, so that a missing or a stray write shows.
#pragma once

#include "numbers/signature.hpp"

namespace ulpgate {

// Elements on each side of an output, all holding `guard_value`.
constexpr int guard_length = 64;

constexpr Bits guard_value(Type type) { return description_of(type).guard; }

// Differs from every argument, because a function such as copysign passes a NaN through untouched.
constexpr Bits poison_for(const Signature& signature, const Point& point) {
  const Format format = format_of(signature.result);
  Bits poison = guard_value(signature.result);
  if (!description_of(signature.result).guard_is_poison) return poison;
  for (int pass = 0; pass < signature.arity; ++pass) {
    for (int i = 0; i < signature.arity; ++i) {
      poison +=
          signature.arguments[i] == signature.result && format.unsigned_part(point[i]) == poison ? 1 : 0;
    }
  }
  return poison;
}

constexpr bool is_unwritten(const Signature& signature, const Point& point, Bits got) {
  return description_of(signature.result).guard_is_poison && got == poison_for(signature, point);
}

}  // namespace ulpgate
