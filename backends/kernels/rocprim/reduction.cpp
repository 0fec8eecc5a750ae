// rocPRIM's warp, block and device-wide reductions. The first two reduce each row of a row-major matrix.

// rocPRIM 3 has deprecated the class behind its own documented `storage_type`.
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

#include "backends/kernels/row_reduction.hpp"
// Some releases use these without including them.
#include <chrono>
#include <iostream>
// After the runtime's own header.
#include <rocprim/block/block_reduce.hpp>
#include <rocprim/device/device_reduce.hpp>
#include <rocprim/rocprim_version.hpp>
#include <rocprim/warp/warp_reduce.hpp>

#define ULPGATE_LIBRARY "reduction/rocprim"

namespace ulpgate::kernels {
namespace {

// One of rocPRIM's operations, for any type.
template <template <class> class Functor>
struct AnyType {
  template <class T>
  using In = Functor<T>;

  template <class T>
  __device__ T operator()(T x, T y) const {
    return In<T>{}(x, y);
  }
};
using sum = AnyType<rocprim::plus>;
using min = AnyType<rocprim::minimum>;
using max = AnyType<rocprim::maximum>;

// The whole wave, whose width rocPRIM takes from each target that it is compiled for.
template <class T>
struct Warp {
  using Storage = typename rocprim::warp_reduce<T>::storage_type;

  static int threads() {
    static const int lanes = platform::device_properties().warpSize;
    return lanes;
  }

  template <class Operation, class... Count>
  static __device__ T reduce(Storage& storage, T value, Operation /*operation*/, Count... count) {
    T total;
    rocprim::warp_reduce<T>().reduce(value, total, count..., storage, typename Operation::template In<T>{});
    return total;
  }
};

template <class T>
struct Block {
  static constexpr int threads() { return 256; }

  using Collective = rocprim::block_reduce<T, threads()>;
  using Storage = typename Collective::storage_type;

  template <class Operation, class... Count>
  static __device__ T reduce(Storage& storage, T value, Operation /*operation*/, Count... count) {
    T total;
    Collective().reduce(value, total, static_cast<unsigned>(count)..., storage,
                        typename Operation::template In<T>{});
    return total;
  }
};

template <class T, class Operation>
ulpgate_status run_device_wide(const ulpgate_call* call, ulpgate_message* message) {
  if (!has_views(*call, type_code<T>, {2})) return misfit(message);
  void* scratch = nullptr;
  std::size_t scratch_size = 0;
  const auto reduce_from = [&](auto... initial_value) {
    return rocprim::reduce(scratch, scratch_size, static_cast<const T*>(call->inputs->data),
                           static_cast<T*>(call->outputs->data), initial_value...,
                           static_cast<std::size_t>(element_count(*call->inputs)),
                           typename Operation::template In<T>{}, hipStreamPerThread);
  };
  // Only a sum has a value for no terms.
  const auto reduce = [&] {
    if constexpr (std::is_same_v<Operation, sum>) {
      return reduce_from(T(0.0F));
    } else {
      return reduce_from();
    }
  };
  hipError_t error = reduce();
  if (error == hipSuccess) error = hipMalloc(&scratch, scratch_size);
  if (error == hipSuccess) error = reduce();
  const ulpgate_status status =
      error == hipSuccess ? platform::finish(message) : platform::check(error, message);
  if (scratch != nullptr) static_cast<void>(hipFree(scratch));
  return status;
}

ULPGATE_REDUCTIONS(f16)
ULPGATE_REDUCTIONS(bf16)
ULPGATE_REDUCTIONS(f32)
ULPGATE_REDUCTIONS(f64)

const abi::OnOpen describe([] {
  abi::add_fact("library.rocprim", std::to_string(ROCPRIM_VERSION_MAJOR) + "." +
                                       std::to_string(ROCPRIM_VERSION_MINOR) + "." +
                                       std::to_string(ROCPRIM_VERSION_PATCH));
});

}  // namespace
}  // namespace ulpgate::kernels
