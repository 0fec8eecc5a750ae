// A case's digest is the sum, modulo 2^64, of one term for each input, so no order of evaluation changes it.
// Stored reports are compared by it: these functions must never change.
#pragma once

#include "numbers/signature.hpp"

namespace ulpgate {

// A bijection that spreads every bit; the multipliers are those of MurmurHash3's finaliser.
constexpr Bits scramble(Bits z) {
  z = (z ^ (z >> 32)) * 0xff51afd7ed558ccdULL;
  z = (z ^ (z >> 32)) * 0xc4ceb9fe1a85ec53ULL;
  return z ^ (z >> 32);
}

constexpr Bits input_key(const Signature& signature, const Point& point) {
  if (signature.input_width() <= 32) return index_of(signature, point) << 32;
  Bits key = 0;
  for (int i = 0; i < signature.arity; ++i) key = scramble(key + point[i] + 1);
  return key;
}

// The caller has made all NaNs one value.
constexpr Bits digest_term(Bits input_key, Bits output) { return scramble(input_key ^ output); }

constexpr Bits digest_term(const Signature& signature, const Point& point, Bits got) {
  const Format format = format_of(signature.result);
  return digest_term(input_key(signature, point), format.is_nan(got) ? format.quiet_nan() : got);
}

}  // namespace ulpgate
