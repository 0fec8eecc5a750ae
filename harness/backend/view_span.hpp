// How much memory a view covers.
#pragma once

#include <cstdint>

#include "backends/abi/ulpgate_abi.h"

namespace ulpgate::harness {

// The number of elements from a view's first to its last, with the gaps between them.
inline std::int64_t span_of(const ulpgate_view& view) {
  std::int64_t last = 0;
  for (int axis = 0; axis < view.rank; ++axis) {
    if (view.shape[axis] == 0) return 0;
    last += (view.shape[axis] - 1) * view.strides[axis];
  }
  return last + 1;
}

}  // namespace ulpgate::harness
