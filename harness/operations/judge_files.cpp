#include "harness/operations/judge_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include "harness/operations/array_files.hpp"
#include "harness/operations/diagnosis.hpp"
#include "harness/operations/findings.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness::operations {

StoredCall::StoredCall(Problem problem, const std::vector<std::string>& paths)
    : problem_(std::move(problem)) {
  std::vector<std::string_view> names;
  for (const OperandForm& form : problem_.operands()) names.push_back(form.name);
  if (paths.size() != names.size() + 1) {
    throw BadInput(fmt::format("{} needs {} .npy files: {}, and then the result", problem_.operation->name,
                               names.size() + 1, fmt::join(names, ", ")));
  }
  std::tie(operands_, output_) = read_call(problem_, paths);
}

reports::CaseResult StoredCall::judge(const std::string& id, const budgets::Budget& budget) const {
  ShapeFindings findings;
  findings.terms = problem_.terms_in(operands_);
  findings.region = tensor::region_for(budget, findings.terms, std::ssize(operands_[0].values));
  const tensor::BudgetEntries entries = tensor::terms_in(budget, findings.region);
  const budgets::Arithmetic& declared = entries.promise.arithmetic;
  const Precision precision(declared, problem_);
  CallComparison comparison = compare_call(problem_, operands_, output_.values, entries, true, {});
  comparison.tally.add({}, comparison.weakly_checked);
  findings.add(comparison, problem_, output_.shape,
               fmt::format("{} of {}, with the files' data", problem_.operation->name,
                           shape_text(operands_[0].shape)));
  findings.strength.try_on(problem_, operands_, precision);
  findings.lower_precision = lower_precision_for(precision);
  for (const Array& operand : operands_) {
    Bits& digest = findings.builder.input_digest;
    digest = XXH3_64bits_withSeed(operand.values.data(), operand.values.size() * sizeof(double),
                                  digest + operand.width());
  }

  reports::CaseResult result = conclude_operation(id, problem_, budget, {&findings, 1});
  if (comparison.failed) {
    const std::int64_t row = comparison.failed->index / (std::ssize(output_.values) / operands_[0].rows());
    std::string& cause = result.tensor->likely_cause;
    cause = explain_by_flaw(problem_, operands_, output_.values, declared, row);
    if (cause.empty()) cause = explain_by_options(problem_, operands_, output_.values, declared, row);
  }
  return result;
}

}  // namespace ulpgate::harness::operations
