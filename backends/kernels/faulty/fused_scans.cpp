// Kernels with rare faults, and fused scans to find them with, which the host's own kernels do not have.
#include <cmath>
#include <cstdint>

#include "backends/kernels/pointwise.hpp"

namespace ulpgate::kernels {
namespace {

// One input in 2^17 of one binade.
ULPGATE_DEVICE f64 rarely_off(f64 x, f64 right) {
  const bool is_rare =
      x >= 2 && x < 4 && static_cast<std::uint64_t>(x * 0x1p51) * 0x9e3779b97f4a7c15 >> 47 == 0;
  return is_rare ? ::nextafter(right, 0.0) : right;
}

// The kernel refuses the long arrays of the usual scan, so only the fused one can find its fault.
struct Root {
  static ULPGATE_DEVICE f64 apply(f64 x) { return rarely_off(x, ::sqrt(x)); }
};
const abi::KernelRegistration root("elementwise/libm/sqrt/f64", [](const ulpgate_call* call,
                                                                   ulpgate_message* message) {
  constexpr std::int64_t length_of_a_scan = 1 << 15;
  return call->outputs->shape[0] == length_of_a_scan
             ? abi::answer(message, ULPGATE_FAULT, "the usual scan was used")
             : Pointwise<Root>::run(call, message);
});
const abi::KernelRegistration root_scan(ULPGATE_FUSED_SCAN_PREFIX "elementwise/libm/sqrt/f64",
                                        FusedScan<Root>::run);

// This scan computes something else, and its large errors would hide the kernel's fault.
struct OtherRoot {
  static ULPGATE_DEVICE f64 apply(f64 x) { return ::sqrt(x) * (1 + 0x1p-50); }
};
const abi::KernelRegistration same_root("elementwise/intrinsic/sqrt/f64/rn", Pointwise<Root>::run);
const abi::KernelRegistration other_scan(ULPGATE_FUSED_SCAN_PREFIX "elementwise/intrinsic/sqrt/f64/rn",
                                         FusedScan<OtherRoot>::run);

}  // namespace
}  // namespace ulpgate::kernels
