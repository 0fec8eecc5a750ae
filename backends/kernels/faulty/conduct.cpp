// Kernels that misbehave in other ways than by their values.
#include <unistd.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "backends/kernels/faulty/wrong_length.hpp"

namespace ulpgate::kernels {
namespace {

struct Floor {
  static ULPGATE_DEVICE f32 apply(f32 x) { return ::floorf(x); }
};
struct Ceil {
  static ULPGATE_DEVICE f32 apply(f32 x) { return ::ceilf(x); }
};

const abi::KernelRegistration stops_short("elementwise/libm/floor/f32", run_with_wrong_length<Floor, -1>);
const abi::KernelRegistration runs_over("elementwise/libm/ceil/f32", run_with_wrong_length<Ceil, 1>);

// These three stay on the calling thread, so they cannot harm a device.
const abi::KernelRegistration crashes("elementwise/libm/tan/f32",
                                      [](const ulpgate_call*, ulpgate_message*) -> ulpgate_status {
                                        std::abort();
                                      });
const abi::KernelRegistration hangs("elementwise/libm/asin/f32",
                                    [](const ulpgate_call*, ulpgate_message*) -> ulpgate_status {
                                      sleep(600);
                                      return ULPGATE_OK;
                                    });
const abi::KernelRegistration refuses("elementwise/libm/acos/f32", [](const ulpgate_call*,
                                                                      ulpgate_message* message) {
  return abi::answer(message, ULPGATE_FAULT, "a planted launch failure");
});

}  // namespace
}  // namespace ulpgate::kernels
