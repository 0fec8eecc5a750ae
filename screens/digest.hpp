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

constexpr Bits input_key(const Point& point) {
  Bits key = 0;
  for (const Bits argument : point) key = scramble(key + argument + 1);
  return key;
}

// For inputs and outputs of up to 32 bits, of which a sweep has billions: the output times a scattered
// weight. One changed output always changes the sum; several cancel with a chance near 2^-32.
constexpr Bits narrow_digest_term(std::uint32_t index, std::uint32_t output) {
  const std::uint32_t spread = index * 0x85ebca6bU;
  const std::uint32_t mixed = (spread ^ (spread >> 16)) * 0xc2b2ae35U;
  return Bits{(mixed ^ (mixed >> 16)) | 1U} * ~output;
}

// All NaNs are one value.
constexpr Bits digest_term(const Signature& signature, const Point& point, Bits got) {
  const Format format = format_of(signature.result);
  const Bits output = format.is_nan(got) ? format.quiet_nan() : got;
  if (signature.input_width() > 32 || format.width() > 32) return scramble(input_key(point) ^ output);
  return narrow_digest_term(static_cast<std::uint32_t>(index_of(signature, point)),
                            static_cast<std::uint32_t>(output));
}

// Stands for an input at which there is a mismatch, whatever the output was.
constexpr Bits mismatch_key(const Signature& signature, const Point& point) {
  return digest_term(signature, point, 0);
}

}  // namespace ulpgate
