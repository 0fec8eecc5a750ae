#include "reports/answer/rows.hpp"

#include <algorithm>
#include <tuple>

#include "reports/compare/flushing.hpp"
#include "reports/compare/over_limit.hpp"
#include "reports/compare/range.hpp"

namespace ulpgate::reports {
namespace {

// Up to half an ulp is correct rounding, so no error counts as less.
double factor_between(const ErrorPair& errors) {
  const auto [less, more] = std::minmax(errors.before, errors.after);
  return less == more ? 1 : std::max(more, 0.5) / std::max(less, 0.5);
}

double factor_of(const DiffRow& row) {
  const CaseChange& change = *row.change;
  const Change kind = change.comparison.change;
  if (row.severity != Severity::broken && kind != Change::worse && kind != Change::better) return 1;
  if (row.errors) return factor_between(*row.errors);
  if (!change.before || !change.after || !change.before->ran() || !change.after->ran()) return inf;
  const CaseResult& sound = kind == Change::better ? *change.after : *change.before;
  const CaseResult& flawed = kind == Change::better ? *change.before : *change.after;
  if (sum_of(faults_in(flawed.figures).faults) > sum_of(faults_in(sound.figures).faults)) return inf;
  // The reason is a count, or a tensor's figure. The largest errors rank it where they point the same way.
  return factor_between({sound.figures.max_ulp, std::max(sound.figures.max_ulp, flawed.figures.max_ulp)});
}

bool is_worse_only_at_subnormals(const CaseChange& change, const Diff& diff) {
  if (change.comparison.change != Change::worse) return false;
  if (change.only_flushing) return *change.only_flushing;
  // What fails though flushing is allowed has another cause.
  if (diff.after.options.allow_ftz && change.after && change.after->figures.failed != 0) return false;
  return diff.has_comparable_results(change) &&
         changed_only_at_subnormal_arguments(*change.before, *change.after);
}

DiffRow row_of(const CaseChange& change, const Diff& diff) {
  SeverityFinding found = severity_of(change, diff);
  DiffRow row{&change,
              found.severity,
              diff.fails_on(change.comparison.change, found.severity),
              is_worse_only_at_subnormals(change, diff),
              std::move(found.reason),
              std::nullopt};
  row.errors = row.severity == Severity::none ? errors_to_show(change.comparison) : found.errors;
  row.factor = factor_of(row);
  return row;
}

// Of the case's inputs: those that are newly over the limit, or else those that were counted as worse.
double share_made_worse(const CaseChange& change) {
  if (!change.before || !change.after || !change.after->ran()) return 1;
  const Figures& now = change.after->figures;
  std::uint64_t inputs = excess_of(inputs_over_limit(now), inputs_over_limit(change.before->figures));
  if (inputs == 0 && change.comparison.inputs) inputs = change.comparison.inputs->worse;
  return static_cast<double>(inputs) / static_cast<double>(now.inputs);
}

auto rank_of(const DiffRow& row) {
  constexpr std::array order{Change::worse,   Change::removed, Change::incomparable, Change::better,
                             Change::changed, Change::added,   Change::identical};
  const Comparison& comparison = row.change->comparison;
  const Change kind = row.severity == Severity::broken ? Change::worse : comparison.change;
  const bool is_urgent = row.severity <= Severity::unproven;
  return std::tuple(!is_urgent, !is_urgent && !row.fails, row.severity, row.only_subnormals,
                    std::ranges::find(order, kind) - order.begin(), -row.factor,
                    kind == Change::worse ? -share_made_worse(*row.change) : 0);
}

}  // namespace

std::optional<ErrorPair> errors_to_show(const Comparison& comparison) {
  if (comparison.change == Change::worse || comparison.change == Change::better) return comparison.errors;
  if (!comparison.old_max_ulp || !comparison.new_max_ulp) return std::nullopt;
  return ErrorPair{*comparison.old_max_ulp, *comparison.new_max_ulp};
}

std::string DiffRow::label() const {
  return std::string(severity == Severity::broken ? name_of(severity) : name_of(change->comparison.change));
}

std::vector<DiffRow> rows_of(const Diff& diff) {
  std::vector<DiffRow> rows;
  rows.reserve(diff.cases.size());
  for (const CaseChange& change : diff.cases) rows.push_back(row_of(change, diff));
  std::ranges::stable_sort(rows, {}, rank_of);
  return rows;
}

}  // namespace ulpgate::reports
