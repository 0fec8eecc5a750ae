// A module of one kernel. ulpgate brings the memory, the inputs and the truth.
#include <ulpgate_abi.h>

#include "my_math.hpp"

namespace {

ulpgate_status rsqrt_f32(const ulpgate_call* call, ulpgate_message* /*message*/) {
  const ulpgate_view& input = call->inputs[0];
  const ulpgate_view& output = call->outputs[0];
  const auto* x = static_cast<const float*>(input.data);
  auto* y = static_cast<float*>(output.data);
  for (int64_t i = 0; i < input.shape[0]; ++i) y[i * output.strides[0]] = my_rsqrt(x[i * input.strides[0]]);
  return ULPGATE_OK;
}

// A kernel is named by the case that it evaluates; `ulpgate list` prints them all.
const ulpgate_kernel kernels[] = {{"elementwise/libm/rsqrt/f32", rsqrt_f32}};
const ulpgate_fact facts[] = {{"compiler", __VERSION__}, {"library.my_math", "1.0"}};
const ulpgate_module table = {ULPGATE_ABI_VERSION,
                              "host",
                              nullptr,
                              facts,
                              sizeof facts / sizeof *facts,
                              kernels,
                              sizeof kernels / sizeof *kernels,
                              nullptr};

}  // namespace

const ulpgate_module* ulpgate_module_entry() { return &table; }
