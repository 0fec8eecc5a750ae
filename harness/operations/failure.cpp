#include "harness/operations/failure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/operations/array_files.hpp"
#include "harness/operations/diagnosis.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness::operations {
namespace {

struct FailedCall {
  Operands operands;
  CallOutput output;
  std::int64_t row;  // of the output, in which it first failed
};

std::optional<FailedCall> call_if_it_fails(const ShapeTrials& shape, Operands operands, Layout layout) {
  CallOutput output = shape.call(operands, layout);
  const std::optional<Element> failed = shape.compare(operands, output).failed;
  if (!failed) return std::nullopt;
  const std::int64_t row = failed->index / (std::ssize(output.values) / operands[0].rows());
  return FailedCall{std::move(operands), std::move(output), row};
}

// Only the failing place along the first axis, if the kernel takes such a shape and still fails.
FailedCall cut_down(const Specification& specification, const ShapeTrials& shape, FailedCall whole,
                    Layout layout) {
  const std::int64_t extent = shape.shape()[0];
  const auto takes_one = [](const ShapePattern& pattern) {
    return pattern[0].low == 1 && pattern[0].high > 1;
  };
  if (extent == 1 || !std::ranges::all_of(specification.shapes.patterns, takes_one)) return whole;
  const std::int64_t place = whole.row / (whole.operands[0].rows() / extent);
  Operands part = whole.operands;
  for (std::size_t i = 0; const OperandForm& form : specification.problem.operands()) {
    Array& array = part[i++];
    if (form.axes[0] != specification.problem.operation->extents[0]) continue;
    const std::int64_t length = std::ssize(array.values) / extent;
    array.values = {array.values.begin() + place * length, array.values.begin() + (place + 1) * length};
    array.shape[0] = 1;
  }
  return call_if_it_fails(shape, std::move(part), layout).value_or(std::move(whole));
}

// Data that aim at one fault tell of it only if plain data pass.
std::string explain_by_data(const Problem& problem, const Trial& trial, bool plain_data_fail) {
  const char* cause = data_kinds_for(problem.kind())[trial.data].likely_cause;
  return cause != nullptr && !plain_data_fail ? cause : "";
}

std::string likely_cause(const Specification& specification, const ShapeTrials& shape, const Trial& trial,
                         const FailedCall& call) {
  const Problem& problem = specification.problem;
  const Layout usual = specification.layouts.front();
  if (trial.layout != usual && !call_if_it_fails(shape, call.operands, usual)) {
    return fmt::format(
        "it ignores its operands' strides, since the same data pass when they are {}. If it supports only "
        "some layouts, name those in layouts",
        layout_names.at(static_cast<std::size_t>(usual)));
  }
  // Random data tell a flaw from its neighbours, as data with few live terms cannot.
  const std::optional<FailedCall> plain =
      call_if_it_fails(shape, shape.operands_for({plain_data, 0, usual}), usual);
  const FailedCall& telling = plain ? *plain : call;
  std::string by_flaw =
      explain_by_flaw(problem, telling.operands, telling.output.values, shape.declared(), telling.row);
  if (!by_flaw.empty() && (plain || trial.data == 0)) return by_flaw;
  std::string by_data = explain_by_data(problem, trial, plain.has_value());
  if (problem.kind() == Kind::max && !by_data.empty()) return by_data;
  const std::string by_options =
      explain_by_options(problem, call.operands, call.output.values, shape.declared(), call.row);
  return by_options.empty() || by_data.empty() ? by_data + by_options
                                               : fmt::format("{}; or else {}", by_data, by_options);
}

}  // namespace

void describe_failure(const Specification& specification, const std::deque<ShapeTrials>& shapes,
                      reports::CaseResult& result) {
  std::vector<std::string> failing;
  const ShapeTrials* first = nullptr;
  for (const ShapeTrials& shape : shapes) {
    if (shape.failed.empty()) continue;
    failing.push_back(shape_text(shape.shape()));
    if (first == nullptr) first = &shape;
  }
  if (first == nullptr || !specification.saved_input.empty()) return;
  const std::size_t count = failing.size();
  failing.resize(std::min<std::size_t>(count, 4));
  if (shapes.size() > 1) {
    result.observations.locations.push_back(fmt::format("it fails at {} of {} shapes: {}{}", count,
                                                        shapes.size(), fmt::join(failing, ", "),
                                                        count > 4 ? " and others" : ""));
  }

  // This is the call of the first sample that the result shows.
  reports::Tensor& tensor = result.tensor.value();
  const Trial& trial = first->failed.front();
  if (!first->is_judged_whole()) {
    if (shapes.size() == 1) return;
    tensor.likely_cause = fits_the_host(*specification.problem.operation, first->shape())
                              ? "it stops after so many rows or heads, as a grid does that is too small"
                              : "an index into so large an array overflows 32 bits";
    return;
  }
  const std::optional<FailedCall> call = call_if_it_fails(*first, first->operands_for(trial), trial.layout);
  if (!call) {
    tensor.likely_cause =
        "the same call passed when it was made again, so it has a race, or reads memory that it has not "
        "written";
    return;
  }
  tensor.likely_cause = likely_cause(specification, *first, trial, *call);
  // A kernel that is right for shorter rows, and fails the runs, most likely mishandles its blocks.
  const auto is_right = [](const ShapeTrials& each) {
    return each.failed.empty() && each.findings.terms > 1;
  };
  if (tensor.likely_cause.empty() && trial.data == 0 && std::ranges::any_of(shapes, is_right))
    tensor.likely_cause = data_kinds_for(specification.problem.kind()).front().likely_cause;
  const FailedCall small = cut_down(specification, *first, *call, trial.layout);
  try {
    tensor.saved_input = save_call(specification.problem, small.operands, small.output.values);
  } catch (const BadInput& error) {
    result.warnings.push_back(fmt::format("the failing input was not saved: {}", error.what()));
  }
}

}  // namespace ulpgate::harness::operations
