// Records which math library a module's kernels call.
#include <string>

#include "platform.hpp"

#if ULPGATE_PLATFORM_HOST && defined(__GLIBC__)
#include <gnu/libc-version.h>
#endif

namespace ulpgate::kernels {
namespace {

const abi::OnOpen describe([] {
#if ULPGATE_PLATFORM_CUDA
  abi::add_fact("library.cuda", platform::cuda_version(CUDART_VERSION));
#elif ULPGATE_PLATFORM_HIP
  abi::add_fact("library.hip", std::to_string(HIP_VERSION_MAJOR) + "." + std::to_string(HIP_VERSION_MINOR));
#elif defined(__GLIBC__)
  abi::add_fact("library.glibc", gnu_get_libc_version());  // as loaded, not as built against
#endif
});

}  // namespace
}  // namespace ulpgate::kernels
