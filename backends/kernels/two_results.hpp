// Rows for functions with two results. Each result has a kernel of its own, which makes the whole call.
#pragma once

#include "backends/kernels/pointwise.hpp"

namespace ulpgate::kernels {
// What a result holds before the call, so that one that is never stored is wrong nearly everywhere.
constexpr int never_stored = -12345;
}  // namespace ulpgate::kernels

// `call` sets `first`, of type T, and `second`, of type Second. `value` is made from them.
#define ULPGATE_ONE_RESULT(operation, T, name, parameters, Second, call, value)                   \
  struct operation##_##T##_##name {                                                               \
    static ULPGATE_DEVICE T apply parameters {                                                    \
      [[maybe_unused]] T first = never_stored;                                                    \
      Second second = never_stored;                                                               \
      call;                                                                                       \
      return (value);                                                                             \
    }                                                                                             \
  };                                                                                              \
  const ::ulpgate::abi::KernelRegistration operation##_##T##_##name##_row(                        \
      ULPGATE_LIBRARY "/" #operation "/" #T "/" #name, Pointwise<operation##_##T##_##name>::run); \
  ULPGATE_FUSED_SCAN(operation##_##T##_##name, ULPGATE_LIBRARY "/" #operation "/" #T "/" #name)

#define ULPGATE_SINE_AND_COSINE(operation, T, function)                                \
  ULPGATE_ONE_RESULT(operation, T, sin, (T x), T, function(x, &first, &second), first) \
  ULPGATE_ONE_RESULT(operation, T, cos, (T x), T, function(x, &first, &second), second)
