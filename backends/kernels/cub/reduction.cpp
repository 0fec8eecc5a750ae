// CUB's warp, block and device-wide reductions. The first two reduce each row of a row-major matrix.
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/version.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "backends/kernels/types.hpp"
#include "backends/kernels/views.hpp"

namespace ulpgate::kernels {
namespace {

#define ULPGATE_CUB_OPERATION(name, Method, expression)        \
  struct name {                                                \
    template <class T>                                         \
    __device__ T operator()(T x, T y) const {                  \
      return expression;                                       \
    }                                                          \
    template <class... Arguments>                              \
    static cudaError_t device_wide(Arguments&&... arguments) { \
      return cub::DeviceReduce::Method(arguments...);          \
    }                                                          \
  };
ULPGATE_CUB_OPERATION(sum, Sum, x + y)
ULPGATE_CUB_OPERATION(min, Min, y < x ? y : x)
ULPGATE_CUB_OPERATION(max, Max, x < y ? y : x)

// A row that is longer than the group goes through it a tile at a time.
template <class T, class Operation, class Collective>
__global__ void reduce_rows(const T* input, std::int64_t length, T* output) {
  __shared__ typename Collective::TempStorage storage;
  const T* row = input + blockIdx.x * length;
  const auto reduce = [&](auto... value_and_count) {
    if constexpr (std::is_same_v<Operation, sum>) {
      return Collective(storage).Sum(value_and_count...);
    } else {
      return [&](T value, auto... count) {
        return Collective(storage).Reduce(value, Operation{}, count...);
      }(value_and_count...);
    }
  };
  T total{};
  for (std::int64_t first = 0; first < length; first += blockDim.x) {
    const T value = first + threadIdx.x < length ? row[first + threadIdx.x] : T{};
    const T tile =
        length - first >= blockDim.x ? reduce(value) : reduce(value, static_cast<int>(length - first));
    total = first == 0 ? tile : Operation{}(total, tile);
    __syncthreads();
  }
  if (threadIdx.x == 0) output[blockIdx.x] = total;
}

template <class T, class Operation, class Collective, int threads>
ulpgate_status run_rows(const ulpgate_call* call, ulpgate_message* message) {
  if (!has_views(*call, type_code<T>, {2}) || !is_row_major(*call)) return misfit(message);
  const ulpgate_view& input = *call->inputs;
  reduce_rows<T, Operation, Collective><<<input.shape[0], threads, 0, cudaStreamPerThread>>>(
      static_cast<const T*>(input.data), input.shape[1], static_cast<T*>(call->outputs->data));
  return platform::finish(message);
}

template <class T, class Operation>
ulpgate_status run_device_wide(const ulpgate_call* call, ulpgate_message* message) {
  if (!has_views(*call, type_code<T>, {2})) return misfit(message);
  void* scratch = nullptr;
  std::size_t scratch_size = 0;
  const auto reduce = [&] {
    return Operation::device_wide(scratch, scratch_size, static_cast<const T*>(call->inputs->data),
                                  static_cast<T*>(call->outputs->data), element_count(*call->inputs),
                                  cudaStreamPerThread);
  };
  cudaError_t error = reduce();
  if (error == cudaSuccess) error = cudaMallocAsync(&scratch, scratch_size, cudaStreamPerThread);
  if (error == cudaSuccess) error = reduce();
  if (scratch != nullptr) cudaFreeAsync(scratch, cudaStreamPerThread);
  return error == cudaSuccess ? platform::finish(message) : platform::check(error, message);
}

// CUB is for NVIDIA's GPUs alone.
constexpr int warp_threads = 32;
constexpr int block_threads = 256;

#define ULPGATE_CUB_ROWS(operation, T)                                                                 \
  const abi::KernelRegistration operation##_##T##_warp(                                                \
      "reduction/cub/" #operation "/" #T "/warp",                                                      \
      run_rows<T, operation, cub::WarpReduce<T, warp_threads>, warp_threads>);                         \
  const abi::KernelRegistration operation##_##T##_block(                                               \
      "reduction/cub/" #operation "/" #T "/block",                                                     \
      run_rows<T, operation, cub::BlockReduce<T, block_threads>, block_threads>);                      \
  const abi::KernelRegistration operation##_##T##_device("reduction/cub/" #operation "/" #T "/device", \
                                                         run_device_wide<T, operation>);
#define ULPGATE_CUB_TYPE(T) ULPGATE_CUB_ROWS(sum, T) ULPGATE_CUB_ROWS(min, T) ULPGATE_CUB_ROWS(max, T)
ULPGATE_CUB_TYPE(f16)
ULPGATE_CUB_TYPE(bf16)
ULPGATE_CUB_TYPE(f32)
ULPGATE_CUB_TYPE(f64)

const abi::OnOpen describe([] {
  abi::add_fact("library.cub", std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) +
                                   "." + std::to_string(CUB_SUBMINOR_VERSION));
});

}  // namespace
}  // namespace ulpgate::kernels
