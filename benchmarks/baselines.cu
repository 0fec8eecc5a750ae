// What the GPU can do with nothing of ulpgate's in the way. The benchmark compiles this with nvcc, and runs
// it.
#include <cuda_runtime.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {

void require(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::exit(1);
}

// The time of the second call, since the first also loads the code.
template <class Work>
double seconds_for(const Work& work) {
  std::chrono::duration<double> taken{};
  for (int call = 0; call < 2; ++call) {
    const auto start = std::chrono::steady_clock::now();
    work();
    require(cudaGetLastError());
    require(cudaDeviceSynchronize());
    taken = std::chrono::steady_clock::now() - start;
  }
  return taken.count();
}

constexpr unsigned lanes = 256;
constexpr unsigned inputs_of_a_lane = 1024;

// Compares a function in f32 with itself in f64, on all 2^32 inputs, and keeps the largest error in ulps. It
// has no true reference, counts nothing, checks no special value, and does not say where the error is.
template <class Function>
__global__ void fused_sweep(Function function, unsigned* largest) {
  float worst = 0;
  for (unsigned k = 0; k < inputs_of_a_lane; ++k) {
    const float x = __uint_as_float((blockIdx.x * inputs_of_a_lane + k) * lanes + threadIdx.x);
    const float got = function(x);
    const double truth = function(static_cast<double>(x));
    const int binade = max((__double2hiint(truth) >> 20 & 0x7ff) - 1023, -126);
    const double per_ulp = __hiloint2double((1023 + 23 - binade) << 20, 0);
    if (isfinite(got)) worst = fmaxf(worst, static_cast<float>(fabs(got - truth) * per_ulp));
  }
  if (__float_as_uint(worst) > *largest) atomicMax(largest, __float_as_uint(worst));
}

template <class Function>
void time_fused_sweep(const char* name, Function function, unsigned* largest) {
  require(cudaMemset(largest, 0, sizeof *largest));
  constexpr unsigned groups = (std::uint64_t{1} << 32) / lanes / inputs_of_a_lane;
  const double seconds = seconds_for([&] { fused_sweep<<<groups, lanes>>>(function, largest); });
  float ulp = 0;
  require(cudaMemcpy(&ulp, largest, sizeof ulp, cudaMemcpyDeviceToHost));
  std::printf("baseline: one fused kernel sweeps %s in %.3f s, and finds %.4f ulp\n", name, seconds, ulp);
}

}  // namespace

#define TIME_FUSED_SWEEP(name) time_fused_sweep(#name, [] __device__(auto x) { return name(x); }, largest)

int main() {
  constexpr std::size_t bytes = std::size_t{1} << 30;
  char* memory = nullptr;
  require(cudaMalloc(&memory, 2 * bytes));
  require(cudaMemset(memory, 0x5a, bytes));
  const double seconds =
      seconds_for([&] { require(cudaMemcpy(memory + bytes, memory, bytes, cudaMemcpyDeviceToDevice)); });
  std::printf("baseline: a plain copy on the device reads and writes %.2f TB/s\n", 2e-12 * bytes / seconds);

  auto* largest = reinterpret_cast<unsigned*>(memory);
  TIME_FUSED_SWEEP(floor);
  TIME_FUSED_SWEEP(exp);
  TIME_FUSED_SWEEP(log);
  TIME_FUSED_SWEEP(sin);
  TIME_FUSED_SWEEP(tgamma);
}
