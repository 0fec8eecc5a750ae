#include "reports/last_lines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reports/wording.hpp"
#include "reports/wrapping.hpp"

namespace ulpgate::reports {
namespace {

std::string with_noun(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// No limit applies to a user's own case unless the user gives one.
bool is_a_measurement(const CaseResult& result) {
  return is_users_own(result.id) && result.figures.unbounded == result.figures.inputs;
}

std::string verdict_of_run(const Report& report) {
  const std::vector<CaseResult>& cases = report.cases;
  const auto failed = std::ranges::count_if(cases, &CaseResult::fails_the_gate);
  const auto excused = std::ranges::count_if(cases, &CaseResult::is_red) - failed;
  const std::string tried = with_noun(
      std::ranges::count_if(cases, [](const CaseResult& each) { return each.ran() || each.is_red(); }),
      "case");
  const std::string place = report.shard ? " in shard " + describe(*report.shard) : "";
  const std::string failures = fmt::format("{} of {} failed{}", failed, tried, place);
  if (!report.complete) return "FAIL: the run was interrupted" + (failed == 0 ? "" : ", and " + failures);
  if (failed != 0) return "FAIL: " + failures;
  // Whether that is a fault depends on the other shards.
  if (!report.anything_ran() && report.shard)
    return fmt::format("NO VERDICT: nothing ran{}; ulpgate merge judges the whole run", place);
  if (!report.is_green()) return "FAIL: nothing ran";
  if (std::ranges::all_of(cases, is_a_measurement))
    return "MEASURED: there is no limit, so this does not say that the errors are small enough";
  const bool some_are_wrong = excused != 0 || report.count(Status::known) != 0;
  return fmt::format("PASS: no {}failure in {}{}", some_are_wrong ? "new " : "", tried, place);
}

// What a run holds that a green verdict does not vouch for.
struct UncheckedCounts {
  std::uint64_t sampled_cases = 0;
  std::uint64_t excused_cases = 0;
  std::uint64_t modelled_cases = 0;
  std::uint64_t model_dependent_cases = 0;
  std::uint64_t shortened_cases = 0;
  std::uint64_t unjudged_inputs = 0;
  std::uint64_t unlimited_inputs = 0;
  std::uint64_t flushed_outputs = 0;

  void add(const CaseResult& result) {
    sampled_cases += result.ran() && !result.exhaustive ? 1 : 0;
    excused_cases += result.is_red() && !result.fails_the_gate() ? 1 : 0;
    modelled_cases += result.approximations.empty() ? 0 : 1;
    model_dependent_cases += result.depends_on_model ? 1 : 0;
    shortened_cases += result.tensor && result.tensor->shapes_left_out != 0 ? 1 : 0;
    flushed_outputs += result.figures.flushed;
    for (const auto& [reason, count] : result.left_out) unjudged_inputs += count;
    for (const RegionResult& region : result.all_regions()) {
      const Figures& figures = region.figures;
      const std::uint64_t unjudged = std::max(figures.unchecked, figures.undecided + figures.out_of_reach);
      unjudged_inputs += unjudged;
      // `unbounded` counts some of those too.
      unlimited_inputs += std::min(figures.unbounded - std::min(figures.unbounded, figures.out_of_reach),
                                   figures.inputs - std::min(figures.inputs, unjudged));
    }
  }
};

// "  label: 3 of this, 5 of that", without what there is none of.
std::string line_of_counts(std::string_view label,
                           std::initializer_list<std::pair<std::uint64_t, std::string_view>> counts) {
  std::vector<std::string> parts;
  for (const auto& [count, what] : counts) {
    if (count != 0) parts.push_back(fmt::format("{} {}", count, what));
  }
  return parts.empty() ? "" : fmt::format("  {}: {}\n", label, fmt::join(parts, ", "));
}

std::string what_was_not_checked(const Report& report) {
  UncheckedCounts counts;
  for (const CaseResult& result : report.cases) counts.add(result);
  return line_of_counts("cases not fully checked", {{report.count(Status::unsupported), "unsupported"},
                                                    {report.count(Status::measured), "only measured"},
                                                    {counts.sampled_cases, "tried on a sample of inputs"}}) +
         line_of_counts("emulated cases",
                        {{counts.modelled_cases, "with instructions whose bits are modelled"},
                         {counts.model_dependent_cases, "whose verdict depends on the model"},
                         {counts.shortened_cases, "with large shapes left out"}}) +
         line_of_counts("cases excused", {{report.count(Status::known), "with known failures"},
                                          {counts.excused_cases, "red as in the baseline"}}) +
         line_of_counts("inputs not held to a limit",
                        {{counts.unjudged_inputs, "not judged"},
                         {counts.unlimited_inputs, "with no bound"},
                         {counts.flushed_outputs, "excused as flushed to zero"}});
}

std::string line_of_totals(const Report& report) {
  std::vector<std::string> parts;
  parts.reserve(status_names.size());
  for (std::size_t status = 0; status < status_names.size(); ++status) {
    parts.push_back(fmt::format("{} {}", report.count(static_cast<Status>(status)), status_names[status]));
  }
  std::uint64_t judged = 0;
  double seconds = 0;
  for (const CaseResult& result : report.cases) {
    judged += result.figures.inputs - result.figures.undecided;
    seconds += result.seconds;
  }
  return fmt::format("{}{}{}; {} outputs judged in {:.1f} s\n",
                     report.shard ? "shard " + describe(*report.shard) + ": " : "",
                     report.complete ? "" : "INTERRUPTED after ", fmt::join(parts, ", "), judged, seconds);
}

}  // namespace

std::string last_lines(const Report& report) {
  const std::string emulation = describe_emulation(report.backend);
  return wrap_lines(verdict_of_run(report) + (emulation.empty() ? "" : "; " + emulation) + "\n" +
                    what_was_not_checked(report)) +
         line_of_totals(report);
}

}  // namespace ulpgate::reports
