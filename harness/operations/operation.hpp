// The tensor operations that users write, such as softmax and attention: their operands and their options.
//
// All of them work row by row. A *row* is a run of an array along its last axis, and each row of the first
// operand gives one row of the output. The *terms* of a row are what its sums run over.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "numbers/type.hpp"

namespace ulpgate::harness::operations {

// The extents of an array's axes; or those of a call, such as m, k and n.
using Shape = std::vector<std::int64_t>;

std::int64_t elements_in(const Shape& shape);
// "3x1001"
std::string shape_text(const Shape& shape);

// In C's order. A double holds every value of every type.
struct Array {
  Shape shape;
  std::vector<double> values;

  std::int64_t width() const { return shape.back(); }
  std::int64_t rows() const { return std::ssize(values) / width(); }
  std::span<const double> row(std::int64_t index) const {
    return std::span(values).subspan(index * width(), width());
  }
};
using Operands = std::vector<Array>;

enum class Kind : std::uint8_t {
  sum,
  mean,
  max,
  cumsum,
  logsumexp,
  softmax,
  log_softmax,
  layer_norm,
  rms_norm,
  matmul,
  attention
};

// Each axis is a letter, which stands for one of the call's extents, or else is 1.
struct OperandForm {
  std::string_view name;
  std::string_view axes;
};

struct Operation {
  Kind kind;
  std::string_view name;
  std::string_view extents;  // their letters, in the order in which a user gives a shape
  char terms;                // the one that counts the terms
  std::vector<OperandForm> operands;
  std::string_view output_axes;

  bool multiplies_matrices() const { return kind >= Kind::matmul; }
  bool is_a_norm() const { return kind == Kind::layer_norm || kind == Kind::rms_norm; }
  // "rows", "n" and so on.
  std::vector<std::string_view> extent_names() const;
  std::int64_t terms_in(const Shape& call) const { return call[extents.find(terms)]; }
  Shape shape_of(std::string_view axes, const Shape& call) const;
};

std::span<const Operation> all_operations();
// Null if it is not one.
const Operation* operation_named(std::string_view name);

// A matmul's result may be multiplied by two more operands: two numbers, or a column and a row.
enum class Scales : std::uint8_t { none, tensor, row };

// All that the truth depends on, but for the operands.
struct Problem {
  const Operation* operation = nullptr;
  std::vector<Type> types;  // one for each operand
  Type result = Type::f32;
  double eps = 1e-5;
  std::optional<double> scale;  // of attention's scores; 1 / sqrt(d) by default
  bool causal = false;
  Scales scales = Scales::none;

  Kind kind() const { return operation->kind; }
  std::vector<OperandForm> operands() const;
  double scale_for(std::int64_t depth) const {
    return scale.value_or(1 / std::sqrt(static_cast<double>(depth)));
  }
  Shape output_shape(const Operands& operands) const;
  // Attention from files may have more keys than queries, so this asks the arrays.
  std::int64_t terms_in(const Operands& operands) const {
    return kind() == Kind::attention ? operands[1].shape[2] : operands[0].width();
  }
};

}  // namespace ulpgate::harness::operations
