#include "harness/worker/suspects.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace ulpgate::harness {
namespace {

using reports::CaseResult;

bool ends_in_error(const CaseResult& result) {
  return (result.cause && is_an_error(*result.cause)) || !result.observations.harness_fault.empty();
}

bool has_failures_beyond(const CaseResult& result, const CaseResult& other) {
  return result.figures.failed > other.figures.failed ||
         (result.figures.mismatches.contains("overrun") && !other.figures.mismatches.contains("overrun")) ||
         (result.observations.breaks_promise_to_repeat && !other.observations.breaks_promise_to_repeat);
}

bool sharing_explains(const WorkerLost& loss, std::span<const Suspect> suspects, double timeout_seconds) {
  if (loss.way != WorkerLost::timed_out) return loss.way == WorkerLost::killed;
  // None of them finished within the timeout. If they were only in each other's way, they have about that
  // much work.
  double seconds = 0;
  for (const Suspect& each : suspects) seconds += !each.together && each.alone ? each.alone->seconds : 0;
  return seconds > timeout_seconds / 2;
}

CaseResult with_warning(CaseResult result, const std::string& warning) {
  result.warnings.push_back(warning);
  return result;
}

}  // namespace

CaseResult settled_result(const Suspect& suspect, std::span<const Suspect> suspects,
                          const std::optional<WorkerLost>& loss, double timeout_seconds) {
  const std::optional<CaseResult>& together = suspect.together;
  const std::optional<CaseResult>& alone = suspect.alone;
  if (alone && ends_in_error(*alone)) return *alone;
  const bool another_is_to_blame = std::ranges::any_of(
      suspects, [](const Suspect& each) { return each.alone && ends_in_error(*each.alone); });

  if (!together) {
    if (alone && another_is_to_blame) return *alone;
    if (alone && sharing_explains(loss.value(), suspects, timeout_seconds))
      return with_warning(*alone,
                          fmt::format("it was run again alone, since among other cases {}", loss->what()));
    std::vector<std::string> ids;
    for (const Suspect& each : suspects) ids.push_back(each.id);
    return reports::without_figures(suspect.id, reports::NotRunCause::fault,
                                    fmt::format("{} while these cases ran together, and none was seen to do "
                                                "it alone; to repeat it, run them all with --jobs {}: {}",
                                                loss.value().what(), ids.size(), fmt::join(ids, " ")));
  }
  if (!alone) return *together;
  const bool has_unexplained_error =
      ends_in_error(*together) && !together->observations.lacked_memory && !another_is_to_blame;
  if (has_unexplained_error || has_failures_beyond(*together, *alone))
    return with_warning(*together, "this went wrong among other cases, and not when it was run again alone");
  return *alone;
}

}  // namespace ulpgate::harness
