// A launch that fails is reported, even by a HIP runtime whose every call replaces its last error.
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

#ifdef ULPGATE_BUILT_HIP
namespace ulpgate::tests {
namespace {

using HipLaunch = Program;

TEST_F(HipLaunch, ThatFailsIsNotForgottenAtTheNext) {
  // The program's own functions take the place of the runtime's. A launch of two groups fails.
  write("launches.cpp", R"(
#include "platform.hpp"
static hipError_t last = hipSuccess;
static dim3 grid;
extern "C" {
hipError_t __hipPushCallConfiguration(dim3 groups, dim3, size_t, hipStream_t) { grid = groups; return last = hipSuccess; }
hipError_t __hipPopCallConfiguration(dim3*, dim3*, size_t*, hipStream_t*) { return last = hipSuccess; }
hipError_t hipLaunchKernel(const void*, dim3, dim3, void**, size_t, hipStream_t) {
  return last = grid.x == 2 ? hipErrorInvalidConfiguration : hipSuccess;
}
hipError_t hipStreamSynchronize(hipStream_t) { return last = hipSuccess; }
hipError_t hipGetLastError() { return std::exchange(last, hipSuccess); }
}
int main() {
  using namespace ulpgate::platform;
  for (const int groups : {1, 2, 1}) {
    launch(groups, Probe{});
    launch(1, Probe{});
    ulpgate_message message;
    std::puts(finish(&message) == ULPGATE_OK ? "ok" : "failed");
  }
})");
  const Outcome ran = shell(
      "HIP_PLATFORM=amd hipcc -std=c++17 --offload-arch=gfx90a '-DULPGATE_OCML_RELEASE=\"\"' -I" +
      shell_word(ULPGATE_SOURCE_DIR) + " -I" + shell_word(ULPGATE_SOURCE_DIR "/backends/platforms/hip") +
      " launches.cpp -o launches && ./launches");
  EXPECT_EQ(ran.out, "ok\nfailed\nok\n") << ran.err;
}

}  // namespace
}  // namespace ulpgate::tests
#endif
