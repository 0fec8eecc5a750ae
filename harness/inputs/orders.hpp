// The inputs of jn and yn, whose first argument is an integer order.
#pragma once

#include "harness/case.hpp"

namespace ulpgate::harness {

inline bool has_order(const Signature& signature) {
  return signature.arity == 2 && is_integer(signature.arguments[0]);
}

std::vector<Point> inputs_by_order(const Case& subject, Effort effort, std::uint64_t seed);

}  // namespace ulpgate::harness
