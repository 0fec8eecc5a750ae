#include "harness/operations/findings.hpp"

#include <fmt/format.h>

namespace ulpgate::harness::operations {

void ShapeFindings::add(const CallComparison& comparison, const Problem& problem, const Shape& output_shape,
                        const std::string& call) {
  Tally more = comparison.tally;
  for (const std::optional<Element>& element : {comparison.failed, comparison.excused, comparison.worst}) {
    if (element) more.worst.push_back(sample_of(*element, problem, output_shape, call));
  }
  tensor::add_to(tally, more);
  builder.exact_digest = scramble(builder.exact_digest + comparison.exact_digest + 1);
  builder.rounded_digest = scramble(builder.rounded_digest + comparison.digest + 1);
  builder.tensor.bound_share = std::max(builder.tensor.bound_share.value_or(0), comparison.bound_share);
}

reports::CaseResult conclude_operation(const std::string& id, const Problem& problem,
                                       const budgets::Budget& budget, std::span<const ShapeFindings> shapes) {
  tensor::TensorResultBuilder total;
  reports::Strength strength;
  strength.lower_precision_passes = true;
  for (const ShapeFindings& shape : shapes) {
    if (shape.terms == 0) continue;
    tensor::TensorResultBuilder one = shape.builder;
    one.regions[shape.region] = shape.tally;
    one.tensor.shapes = 1;
    one.tensor.most_terms = shape.terms;
    one.positions = 1;
    total.merge(one);
    // A row of one term may rightly give zeros, as a log_softmax does.
    strength.shapes_where_zeros_pass +=
        !shape.strength.catches_zeros && (shape.terms > 1 || shapes.size() == 1) ? 1 : 0;
    strength.shapes_where_dropped_term_passes += shape.strength.catches_dropped_term ? 0 : 1;
    strength.lower_precision_passes =
        strength.lower_precision_passes && !shape.strength.catches_lower_precision;
    strength.lower_precision = shape.lower_precision;
  }
  total.tensor.strength = strength;
  reports::CaseResult result = total.conclude(id, problem.result, budget);
  result.tensor->rounded_digest = fmt::format("{:016x}", total.rounded_digest);
  result.observations.zeros_would_pass =
      result.ran() &&
      std::ranges::none_of(shapes, [](const ShapeFindings& shape) { return shape.strength.catches_zeros; });
  return result;
}

}  // namespace ulpgate::harness::operations
