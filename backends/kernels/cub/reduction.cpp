// CUB's warp, block and device-wide reductions. The first two reduce each row of a row-major matrix.
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/version.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "backends/kernels/row_reduction.hpp"
#include "backends/kernels/scratch.hpp"

#define ULPGATE_LIBRARY "reduction/cub"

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

template <class T, class Collective, int size>
struct Group {
  using Storage = typename Collective::TempStorage;

  static constexpr int threads() { return size; }

  template <class Operation, class... Count>
  static __device__ T reduce(Storage& storage, T value, [[maybe_unused]] Operation operation,
                             Count... count) {
    if constexpr (std::is_same_v<Operation, sum>) {
      return Collective(storage).Sum(value, count...);
    } else {
      return Collective(storage).Reduce(value, operation, count...);
    }
  }
};
// CUB is for NVIDIA's GPUs alone, whose warps have 32 lanes.
template <class T>
using Warp = Group<T, cub::WarpReduce<T, 32>, 32>;
template <class T>
using Block = Group<T, cub::BlockReduce<T, 256>, 256>;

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
  if (error == cudaSuccess) error = allocate_scratch(&scratch, scratch_size);
  if (error == cudaSuccess) error = reduce();
  if (scratch != nullptr) cudaFreeAsync(scratch, cudaStreamPerThread);
  return error == cudaSuccess ? platform::finish(message) : platform::check(error, message);
}

ULPGATE_REDUCTIONS(f16)
ULPGATE_REDUCTIONS(bf16)
ULPGATE_REDUCTIONS(f32)
ULPGATE_REDUCTIONS(f64)

const abi::OnOpen describe([] {
  abi::add_fact("library.cub", std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) +
                                   "." + std::to_string(CUB_SUBMINOR_VERSION));
});

}  // namespace
}  // namespace ulpgate::kernels
