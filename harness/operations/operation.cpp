#include "harness/operations/operation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace ulpgate::harness::operations {

std::int64_t elements_in(const Shape& shape) {
  return std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

std::string shape_text(const Shape& shape) { return fmt::format("{}", fmt::join(shape, "x")); }

std::vector<std::string_view> Operation::extent_names() const {
  std::vector<std::string_view> names;
  for (const char& letter : extents) {
    names.push_back(letter == 'r'   ? "rows"
                    : letter == 'b' ? "batch"
                    : letter == 'h' ? "heads"
                                    : std::string_view(&letter, 1));
  }
  return names;
}

Shape Operation::shape_of(std::string_view axes, const Shape& call) const {
  Shape shape;
  for (const char letter : axes) shape.push_back(letter == '1' ? 1 : call[extents.find(letter)]);
  return shape;
}

std::span<const Operation> all_operations() {
  constexpr OperandForm x{"x", "rn"};
  static const std::vector<Operation> all{
      {Kind::sum, "sum", "rn", 'n', {x}, "r"},
      {Kind::mean, "mean", "rn", 'n', {x}, "r"},
      {Kind::max, "max", "rn", 'n', {x}, "r"},
      {Kind::cumsum, "cumsum", "rn", 'n', {x}, "rn"},
      {Kind::logsumexp, "logsumexp", "rn", 'n', {x}, "r"},
      {Kind::softmax, "softmax", "rn", 'n', {x}, "rn"},
      {Kind::log_softmax, "log_softmax", "rn", 'n', {x}, "rn"},
      {Kind::layer_norm, "layer_norm", "rn", 'n', {x, {"weight", "n"}, {"bias", "n"}}, "rn"},
      {Kind::rms_norm, "rms_norm", "rn", 'n', {x, {"weight", "n"}}, "rn"},
      {Kind::matmul, "matmul", "mkn", 'k', {{"a", "mk"}, {"b", "kn"}}, "mn"},
      {Kind::attention, "attention", "bhnd", 'n', {{"q", "bhnd"}, {"k", "bhnd"}, {"v", "bhnd"}}, "bhnd"}};
  return all;
}

const Operation* operation_named(std::string_view name) {
  const auto found = std::ranges::find(all_operations(), name, &Operation::name);
  return found == all_operations().end() ? nullptr : &*found;
}

std::vector<OperandForm> Problem::operands() const {
  std::vector<OperandForm> forms = operation->operands;
  if (scales == Scales::none) return forms;
  forms.push_back({"scale_a", scales == Scales::row ? "m1" : "11"});
  forms.push_back({"scale_b", scales == Scales::row ? "1n" : "11"});
  return forms;
}

Shape Problem::output_shape(const Operands& operands) const {
  Shape shape = operands[0].shape;
  if (operation->multiplies_matrices()) shape.back() = operands[kind() == Kind::matmul ? 1 : 2].width();
  shape.resize(operation->output_axes.size());
  return shape;
}

}  // namespace ulpgate::harness::operations
