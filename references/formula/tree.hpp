// A formula, reduced to a few operations. A part that occurs twice is one node.
#pragma once

#include <array>
#include <cmath>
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

  // Whether the node is never below zero, as x * x and exp(x) are not. No way of computing it gives -0, so
  // its reciprocal is +inf and no other.
  bool is_never_negative(int node) const {
    std::vector<bool> known;
    for (int place = 0; place <= node; ++place) known.push_back(is_never_negative(nodes[place], known));
    return known.back();
  }

 private:
  static bool is_never_negative(const Node& node, const std::vector<bool>& known) {
    const auto holds = [&](std::size_t operand) { return known[node.operands[operand]]; };
    switch (node.operation) {
      case Operation::abs:
        return true;
      case Operation::number:
        return !node.text.starts_with('-');
      case Operation::stated:
        return std::isnan(node.value) || !std::signbit(node.value);
      case Operation::multiply:
        return node.operands[0] == node.operands[1] || (holds(0) && holds(1));
      case Operation::add:
      case Operation::divide:
        return holds(0) && holds(1);
      case Operation::choose:
        return holds(1) && holds(2);
      case Operation::call:
        return node.text == "exp" || node.text == "erfc" || (node.text == "sqrt" && holds(0));
      default:
        return false;
    }
  }
};

}  // namespace ulpgate::references::formula
