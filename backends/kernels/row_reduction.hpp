// A kernel in which one warp or block of a GPU reduces each row of a row-major matrix. `Group` adapts a
// vendor's library: it has a `Storage` in shared memory, and `reduce(storage, value, operation, count...)`,
// where a count says that only the first threads hold a value.
#pragma once

#include "backends/kernels/types.hpp"
#include "backends/kernels/views.hpp"

namespace ulpgate::kernels {

// A row that is longer than the group goes through it a tile at a time.
template <class T, class Operation, class Group>
__global__ void reduce_rows(const T* input, std::int64_t length, T* output) {
  __shared__ typename Group::Storage storage;
  const T* row = input + blockIdx.x * length;
  const std::int64_t threads = blockDim.x;
  T total{};
  for (std::int64_t first = 0; first < length; first += threads) {
    const T value = first + threadIdx.x < length ? row[first + threadIdx.x] : T{};
    const T tile = length - first >= threads
                       ? Group::reduce(storage, value, Operation{})
                       : Group::reduce(storage, value, Operation{}, static_cast<int>(length - first));
    total = first == 0 ? tile : Operation{}(total, tile);
    __syncthreads();
  }
  if (threadIdx.x == 0) output[blockIdx.x] = total;
}

// `Group::threads()` is the size of the group.
template <class T, class Operation, class Group>
ulpgate_status run_rows(const ulpgate_call* call, ulpgate_message* message) {
  if (!has_views(*call, type_code<T>, {2}) || !is_row_major(*call)) return misfit(message);
  const ulpgate_view& input = *call->inputs;
  const int threads = Group::threads();
  reduce_rows<T, Operation, Group><<<input.shape[0], threads, 0, ULPGATE_RUNTIME(StreamPerThread)>>>(
      static_cast<const T*>(input.data), input.shape[1], static_cast<T*>(call->outputs->data));
  return platform::finish(message);
}

}  // namespace ulpgate::kernels

// The rows of a library's reductions in one type. The file defines the operations `sum`, `min` and `max`, the
// groups `Warp<T>` and `Block<T>`, and `run_device_wide`.
#define ULPGATE_REDUCTION(operation, T)                                                                   \
  const abi::KernelRegistration operation##_##T##_warp(ULPGATE_LIBRARY "/" #operation "/" #T "/warp",     \
                                                       run_rows<T, operation, Warp<T>>);                  \
  const abi::KernelRegistration operation##_##T##_block(ULPGATE_LIBRARY "/" #operation "/" #T "/block",   \
                                                        run_rows<T, operation, Block<T>>);                \
  const abi::KernelRegistration operation##_##T##_device(ULPGATE_LIBRARY "/" #operation "/" #T "/device", \
                                                         run_device_wide<T, operation>);
#define ULPGATE_REDUCTIONS(T) ULPGATE_REDUCTION(sum, T) ULPGATE_REDUCTION(min, T) ULPGATE_REDUCTION(max, T)
