// What a caller's function answered, and whether the harness can use it.
#pragma once

#include <fmt/format.h>

#include <string>

#include "api/ulpgate.h"

namespace ulpgate::api {

// Empty if the screen can read the array in place of the one that is wanted.
inline std::string why_it_does_not_fit(const ulpgate_view& given, const ulpgate_view& wanted) {
  if (given.type != wanted.type)
    return fmt::format("its output has the ulpgate_type {}, and must have {}", given.type, wanted.type);
  if (given.rank != 1) return fmt::format("its output has rank {}, and must have rank 1", given.rank);
  if (given.shape[0] != wanted.shape[0])
    return fmt::format("it gave {} results for {} inputs", given.shape[0], wanted.shape[0]);
  if (given.strides[0] != 1 && given.shape[0] > 1)
    return fmt::format("its output has a stride of {}, and must have 1", given.strides[0]);
  return given.data == nullptr ? "its output has no data" : "";
}

}  // namespace ulpgate::api
