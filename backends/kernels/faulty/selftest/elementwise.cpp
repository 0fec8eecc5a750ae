// Elementwise kernels with wrong values, wrong lengths, and none at all.
#include <sys/prctl.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>

#include "backends/kernels/faulty/selftest/planted.hpp"
#include "backends/kernels/faulty/wrong_length.hpp"
#include "numbers/portable.hpp"

namespace ulpgate::kernels {
namespace {

using FloatBits = std::uint32_t;

ULPGATE_DEVICE f32 steps_up(f32 value, FloatBits steps) {
  return bit_cast<f32>(bit_cast<FloatBits>(value) + steps);
}

// The sweeps are of isnan. It is cheap, and it gives a number even for the last of the 2^32 inputs, which is
// a NaN.
template <FloatBits largest_number = 0x7f800000>
struct IsNan {
  static ULPGATE_DEVICE f32 apply(f32 x) {
    return (bit_cast<FloatBits>(x) & 0x7fffffff) > largest_number ? 1 : 0;
  }
};

template <FloatBits input>
struct OneStepOffAt {
  static ULPGATE_DEVICE f32 apply(f32 x) {
    return steps_up(IsNan<>::apply(x), bit_cast<FloatBits>(x) == input);
  }
};

// Wrong at one input, and only if the harness really ends a chunk there.
struct ChunkEnd {
  const f32* input;
  f32* output;

  ULPGATE_DEVICE void operator()(std::int64_t /*item*/) const {
    if (*input == 0x1.fffffep+77F) *output = steps_up(*output, 1);
  }

  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    const ulpgate_status status = Pointwise<IsNan<>>::run(call, message);
    const std::int64_t last = call->outputs->shape[0] - 1;
    if (status != ULPGATE_OK || last < 0) return status;
    return for_each_item(1,
                         ChunkEnd{static_cast<const f32*>(call->inputs->data) + last,
                                  static_cast<f32*>(call->outputs->data) + last},
                         message);
  }
};

template <class T>
struct Product {
  static ULPGATE_DEVICE T apply(T x, T y) { return x * y; }
};

struct NanForANumber {
  static ULPGATE_DEVICE f32 apply(f32 x, f32 y) {
    return x == 2.5F && y == 3 ? bit_cast<f32>(FloatBits{0x7fc00000}) : x * y;
  }
};

struct WrongSignOfZero {
  static ULPGATE_DEVICE f32 apply(f32 x, f32 y) {
    return bit_cast<FloatBits>(x) == 0x80000000 && y == 1 ? 0 : x * y;
  }
};

struct Flushing {
  static ULPGATE_DEVICE f32 apply(f32 x, f32 y) {
    const auto bits = bit_cast<FloatBits>(x * y);
    return bit_cast<f32>((bits & 0x7f800000) == 0 ? bits & 0x80000000 : bits);
  }
};

struct Saturating {
  static ULPGATE_DEVICE f32 apply(f32 x, f32 y) {
    const auto bits = bit_cast<FloatBits>(x * y);
    return bit_cast<f32>((bits & 0x7fffffff) == 0x7f800000 ? bits - 1 : bits);
  }
};

// Only well inside the range of f32, so that nothing but the lost digits can give it away.
struct InF32 {
  static ULPGATE_DEVICE bool is_middling(f64 x) { return magnitude(x) > 0x1p-60 && magnitude(x) < 0x1p60; }
  static ULPGATE_DEVICE f64 apply(f64 x, f64 y) {
    return is_middling(x) && is_middling(y) ? static_cast<f32>(x) * static_cast<f32>(y) : x * y;
  }
};

ulpgate_status write_nothing(const ulpgate_call* /*call*/, ulpgate_message* /*message*/) {
  return ULPGATE_OK;
}

ulpgate_status fail_to_launch(const ulpgate_call* /*call*/, ulpgate_message* message) {
#if ULPGATE_PLATFORM_GPU
  constexpr unsigned more_threads_than_a_block_has = 4096;
  platform::run_body<<<1, more_threads_than_a_block_has>>>(platform::Probe{});
  return platform::finish(message);
#else
  return abi::answer(message, ULPGATE_FAULT, "an invalid launch, simulated on the host");
#endif
}

// A planted crash is nothing for a sanitizer to report, and leaves no core file.
void prepare_to_crash() {
  std::signal(SIGSEGV, SIG_DFL);
  prctl(PR_SET_DUMPABLE, 0);
}

ulpgate_status crash(const ulpgate_call* /*call*/, ulpgate_message* /*message*/) {
  prepare_to_crash();
  std::abort();
}

struct WildStore {
  volatile f32* address;

  ULPGATE_DEVICE void operator()(std::int64_t /*item*/) const { *address = 1; }

  static ulpgate_status run(const ulpgate_call* /*call*/, ulpgate_message* message) {
    prepare_to_crash();
    const volatile std::uintptr_t never_mapped = 256;  // or the compiler would see the fault coming
    return for_each_item(1, WildStore{reinterpret_cast<f32*>(never_mapped)}, message);
  }
};

const Twins isnan_f32("elementwise/eigen/isnan/f32", Pointwise<IsNan<>>::run,
                      {{"first_input", Pointwise<OneStepOffAt<0>>::run},
                       {"last_input", Pointwise<OneStepOffAt<0xffffffff>>::run},
                       {"chunk_edge", ChunkEnd::run},
                       {"wrong_screen", Pointwise<IsNan<0x7f7fffff>>::run}});

const Twins mul_f32("elementwise/libm/mul/f32", Pointwise<Product<f32>>::run,
                    {{"nan_for_a_number", Pointwise<NanForANumber>::run},
                     {"sign_of_zero", Pointwise<WrongSignOfZero>::run},
                     {"flushed_subnormals", Pointwise<Flushing>::run},
                     {"saturation", Pointwise<Saturating>::run},
                     {"never_written", write_nothing},
                     {"last_unwritten", run_with_wrong_length<Product<f32>, -1>},
                     {"overrun", run_with_wrong_length<Product<f32>, 1>},
                     {"launch_failure", fail_to_launch},
                     {"crash", crash},
                     {"device_fault", WildStore::run}});

const Twins mul_f64("elementwise/libm/mul/f64", Pointwise<Product<f64>>::run,
                    {{"f64_in_f32", Pointwise<InF32>::run}});

}  // namespace
}  // namespace ulpgate::kernels
