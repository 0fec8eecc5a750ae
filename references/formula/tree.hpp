// A formula, reduced to a few operations. A part that occurs twice is one node.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ulpgate::references::formula {

enum class Operation : std::uint8_t {
  argument,  // `value` says which
  number,    // the fraction in `text`
  stated,    // `value` is inf, -inf, nan, +0 or -0
  pi,
  no_value,
  negate,
  abs,
  is_nan,
  sign_bit,
  add,
  subtract,
  multiply,  // if `value` is 1, the second operand vanishes faster than the first grows, so inf * 0 is 0
  divide,
  less,
  at_most,
  equal,
  choose,  // the second operand if the first is not zero, else the third
  call,    // of the function named in `text`
};

struct Node {
  Operation operation = Operation::no_value;
  std::vector<int> operands{};  // earlier nodes
  double value = 0;
  std::string text{};
};

struct Tree {
  std::vector<Node> nodes;
  int root = 0;
  std::optional<int> restated_root;  // of another form, for where the first cannot be bounded well enough
  int arity = 1;

  // Whether the node's zeros and NaNs have a sign of their own. One that was computed may have either, since
  // a kernel that takes other steps to the same value may well get the other.
  bool has_own_sign(int node) const {
    const Operation operation = nodes[node].operation;
    if (operation == Operation::negate) return has_own_sign(nodes[node].operands[0]);
    return operation == Operation::argument || operation == Operation::number ||
           operation == Operation::stated || operation == Operation::abs;
  }
};

}  // namespace ulpgate::references::formula
