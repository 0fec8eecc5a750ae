// What a caller's function answered, and whether the harness can use it.
#pragma once

#include <fmt/format.h>

#include <numeric>
#include <string>

#include "api/ulpgate.h"
#include "harness/backend/kernel.hpp"

namespace ulpgate::api {

// Empty if the screen can read the array in place of the one that is wanted.
inline std::string why_it_does_not_fit(const ulpgate_view& given, const ulpgate_view& wanted) {
  if (given.type != wanted.type)
    return fmt::format("its output has the ulpgate_type {}, and must have {}", given.type, wanted.type);
  if (given.rank != wanted.rank)
    return fmt::format("its output has rank {}, and must have rank {}", given.rank, wanted.rank);
  for (int axis = 0; axis < wanted.rank; ++axis) {
    if (given.shape[axis] != wanted.shape[axis])
      return fmt::format("it gave {} results for {} inputs", given.shape[axis], wanted.shape[axis]);
    if (given.strides[axis] != wanted.strides[axis] && given.shape[axis] > 1)
      return fmt::format("its output has a stride of {}, and must have {}", given.strides[axis],
                         wanted.strides[axis]);
  }
  return given.data == nullptr ? "its output has no data" : "";
}

// Only a tensor operation's first operand has more than one axis.
inline bool is_of_an_operation(const harness::KernelCall& call) { return call.inputs.front().rank > 1; }

inline std::int64_t elements_in(const ulpgate_view& view) {
  return std::reduce(view.shape, view.shape + view.rank, std::int64_t{1}, std::multiplies());
}

}  // namespace ulpgate::api
