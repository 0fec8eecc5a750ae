#include "harness/check/finite_range.hpp"

#include <algorithm>

#include "references/values.hpp"

namespace ulpgate::harness {
namespace {

bool has_finite_arguments(const Signature& signature, const reports::Sample& sample) {
  const Point point = parse_point(signature, sample.eval_args);
  for (int i = 0; i < signature.arity; ++i) {
    if (!is_finite(decode(signature.arguments[i], point[i]))) return false;
  }
  return true;
}

std::uint64_t failures_where_x_is_not_finite(const reports::Cells& cells) {
  std::uint64_t total = 0;
  for (const auto& [cell, count] : cells.failed)
    total += reports::CellGrid::named(cells.grid).is_finite(cell) ? 0 : count;
  return total;
}

}  // namespace

void offer_finite_range(const Signature& signature, reports::CaseResult& result) {
  const reports::Figures& figures = result.figures;
  if (figures.failed == 0 || !result.cells) return;
  std::uint64_t listed = 0;
  for (const reports::Sample& sample : figures.worst) {
    if (sample.verdict != "fail") continue;
    if (has_finite_arguments(signature, sample)) return;
    ++listed;
  }
  if (listed == figures.failed || failures_where_x_is_not_finite(*result.cells) == figures.failed) {
    result.observations.locations.emplace_back(
        "it fails only at infinite or NaN arguments, which --range=finite leaves out");
  } else if (signature.arity > 1 && listed != 0) {
    // Failures are counted only by their first argument, so the others are known only of those listed.
    result.observations.locations.emplace_back(
        "its worst failures are at infinite or NaN arguments, which --range=finite leaves out");
  }
}

}  // namespace ulpgate::harness
