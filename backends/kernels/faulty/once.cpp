// Kernels that misbehave only the first time in a folder, as a race might, and some sound ones to run beside
// them.
#include <fcntl.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

#include "backends/kernels/faulty/wrong_length.hpp"

#define ULPGATE_LIBRARY "elementwise/libm"

namespace ulpgate::kernels {
namespace {

bool is_first_time(const char* marker) {
  const int file = open(marker, O_CREAT | O_EXCL | O_WRONLY, 0600);
  return file >= 0 && close(file) == 0;
}

struct Floor {
  static ULPGATE_DEVICE f32 apply(f32 x) { return ::floorf(x); }
};
struct Ceil {
  static ULPGATE_DEVICE f32 apply(f32 x) { return ::ceilf(x); }
};
struct Size {
  static ULPGATE_DEVICE f32 apply(f32 x) { return ::fabsf(x); }
};
struct Nearest {
  static ULPGATE_DEVICE f32 apply(f32 x) { return ::rintf(x); }
};
struct Trunc {
  static ULPGATE_DEVICE f32 apply(f32 x) { return ::truncf(x); }
};

const abi::KernelRegistration crashes_once("elementwise/libm/floor/f32",
                                           [](const ulpgate_call* call, ulpgate_message* message) {
                                             if (is_first_time("crashed")) std::abort();
                                             return Pointwise<Floor>::run(call, message);
                                           });
const abi::KernelRegistration runs_over_once("elementwise/libm/ceil/f32", [](const ulpgate_call* call,
                                                                             ulpgate_message* message) {
  return is_first_time("ran over") ? run_with_wrong_length<Ceil, 1>(call, message)
                                   : Pointwise<Ceil>::run(call, message);
});
const abi::KernelRegistration lacks_memory_once("elementwise/libm/trunc/f32", [](const ulpgate_call* call,
                                                                                 ulpgate_message* message) {
  return is_first_time("lacked memory") ? abi::answer(message, ULPGATE_OUT_OF_MEMORY, "a planted shortage")
                                        : Pointwise<Trunc>::run(call, message);
});

// This takes its time, so that it is still running when a neighbour's trouble comes.
const abi::KernelRegistration wrong_once("elementwise/libm/fabs/f32",
                                         [](const ulpgate_call* call, ulpgate_message* message) {
                                           if (!is_first_time("was wrong"))
                                             return Pointwise<Size>::run(call, message);
                                           sleep(1);
                                           return Pointwise<Floor>::run(call, message);
                                         });
const abi::KernelRegistration hangs_once("elementwise/libm/rint/f32",
                                         [](const ulpgate_call* call, ulpgate_message* message) {
                                           if (is_first_time("hung")) sleep(600);
                                           return Pointwise<Nearest>::run(call, message);
                                         });

ULPGATE_BINARY(add, f32, x + y)
ULPGATE_BINARY(sub, f32, x - y)

}  // namespace
}  // namespace ulpgate::kernels
