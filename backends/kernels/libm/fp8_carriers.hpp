// Any fp8 is exactly some f16, and travels as that. The widening is done here by hand, since the platform's
// is under test too.
#pragma once

#include "backends/kernels/types.hpp"

namespace ulpgate::kernels {

constexpr unsigned f16_nan = 0x7e00;

// The f16 with the sign of the fp8 `code`, and `size` for its other bits.
ULPGATE_DEVICE f16 with_sign_of(unsigned code, unsigned size) {
  return __ushort_as_half(static_cast<unsigned short>((code & 0x80U) << 8 | size));
}

// For three bits of fraction. `rebias` is f16's exponent bias less the format's.
ULPGATE_DEVICE unsigned widened_e4m3(unsigned size, unsigned rebias) {
  if (size == 0) return 0;
  for (; size < 8; size *= 2) --rebias;
  return (size << 7) + (rebias << 10);
}

ULPGATE_DEVICE f16 carried_e5m2(unsigned code) { return with_sign_of(code, (code & 0x7fU) << 8); }

ULPGATE_DEVICE f16 carried_e4m3(unsigned code) {
  const unsigned size = code & 0x7fU;
  return with_sign_of(code, size == 0x7fU ? f16_nan : widened_e4m3(size, 8));
}

// The FNUZ formats have a bias that is one more, and their only NaN is where -0 would be.
ULPGATE_DEVICE f16 carried_e4m3fnuz(unsigned code) {
  return code == 0x80U ? with_sign_of(0, f16_nan) : with_sign_of(code, widened_e4m3(code & 0x7fU, 7));
}

ULPGATE_DEVICE f16 carried_e5m2fnuz(unsigned code) {
  if (code == 0x80U) return with_sign_of(0, f16_nan);
  // The first binade of normal numbers is subnormal in f16.
  const unsigned size = code & 0x7fU;
  return with_sign_of(code, size < 8 ? size << 7 : (size - 4) << 8);
}

}  // namespace ulpgate::kernels
