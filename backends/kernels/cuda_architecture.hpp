// For CUDA kernels that older GPUs lack. Such a kernel is compiled to a trap for those, and is never launched
// there: its case is `unsupported`.
#pragma once

#include "platform.hpp"

#if ULPGATE_PLATFORM_CUDA
namespace ulpgate::kernels {

// Architectures are numbered as in sm_90.
#ifdef __CUDA_ARCH__
#define ULPGATE_COMPILED_ARCHITECTURE (__CUDA_ARCH__ / 10)
#else
#define ULPGATE_COMPILED_ARCHITECTURE 0
#endif

// A module holds code for several architectures, and only the runtime knows which of them this GPU is given.
template <int least_architecture, ulpgate_status (*run)(const ulpgate_call*, ulpgate_message*)>
ulpgate_status run_if_offered(const ulpgate_call* call, ulpgate_message* message) {
  cudaFuncAttributes compiled{};
  if (const cudaError_t error = cudaFuncGetAttributes(&compiled, platform::run_body<platform::Probe>);
      error != cudaSuccess)
    return platform::check(error, message);
  if (compiled.binaryVersion >= least_architecture) return run(call, message);
  return abi::answer(message, ULPGATE_UNSUPPORTED,
                     "its code for sm_" + std::to_string(compiled.binaryVersion) +
                         " has no such instruction, which needs sm_" + std::to_string(least_architecture));
}

// For a function that CUDA's headers do not even declare before sm_80. `stand_in` has the result's type.
#if ULPGATE_COMPILED_ARCHITECTURE >= 80
#define ULPGATE_FROM_SM_80(expression, stand_in) (expression)
#else
#define ULPGATE_FROM_SM_80(expression, stand_in) (__trap(), (stand_in))
#endif

}  // namespace ulpgate::kernels
#endif
