// What output buffers hold before a kernel runs, so that a missing or a stray write shows.
#pragma once

#include "numbers/signature.hpp"

namespace ulpgate {

// Elements on each side of an output, all holding `guard_value`.
constexpr int guard_length = 64;

// A signalling NaN, which arithmetic never produces. Its three low bits are free for `poison_for`.
constexpr Bits guard_value(Format format) {
  return format.infinity() | (Bits{0x5a5a5a5a5a5a5a58} & (format.quiet_bit() - 1));
}

// Differs from every argument, because a function such as copysign passes a NaN through untouched.
constexpr Bits poison_for(const Signature& signature, const Point& point) {
  const Format format = format_of(signature.result);
  Bits poison = guard_value(format);
  for (int pass = 0; pass < signature.arity; ++pass) {
    for (int i = 0; i < signature.arity; ++i) {
      poison +=
          signature.arguments[i] == signature.result && format.unsigned_part(point[i]) == poison ? 1 : 0;
    }
  }
  return poison;
}

}  // namespace ulpgate
