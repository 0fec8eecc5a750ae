#include "harness/check/run_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/check/finite_range.hpp"
#include "harness/inputs/ranges.hpp"
#include "reports/combine.hpp"

namespace ulpgate::harness {
namespace {

const char* why_sampled(const Case& subject, const Request& request, bool was_swept) {
  if (request.effort == Effort::quick) return "the effort is quick";
  if (was_swept) return "the screen cannot decide every input";
  if (count_of_inputs(subject) > 0x1p32) return "there are more than 2^32 inputs";
  return "there is no screen for this truth and these types";
}

// The sweep's findings stay, since a sample would miss most of them. The cells take both, for a baseline.
void add_sample(reports::CaseResult& swept, reports::CaseResult sample) {
  if (sample.cause) {
    swept = cut_short(std::move(swept), sample);
    return;
  }
  // A sweep that judged nothing is kept only if it wrote out of bounds, or left a user's limit untried.
  if (!swept.ran()) {
    if (!swept.figures.mismatches.contains("overrun") &&
        std::ranges::none_of(swept.all_regions(), &reports::RegionResult::has_users_limit))
      swept = std::move(sample);
    return;
  }
  add_second_pass(swept, sample, "in the sample");
  swept.input_digest = sample.input_digest;
  swept.search = sample.search;
  swept.certified += sample.certified;
  reports::Cells& cells = swept.cells.value();
  std::ranges::transform(cells.max_ulp, sample.cells->max_ulp, cells.max_ulp.begin(), std::ranges::max);
  cells.max_steps = std::max(cells.max_steps, sample.cells->max_steps);
  for (const auto& [kind, counts] : sample.cells->mismatches) {
    for (const auto& [cell, count] : counts)
      cells.mismatches[kind][cell] = std::max(cells.mismatches[kind][cell], count);
  }
}

}  // namespace

reports::CaseResult run_check(Runner& runner, const Check& check, const Request& request,
                              std::stop_token stop) {
  Case subject = case_of(check);
  subject.stop = std::move(stop);
  reports::CaseResult result = runner.run(subject, request);
  if (subject.tensor) return result;
  const bool is_partial = result.left_out.contains("unscreened");
  if (is_partial) {
    Case sampled = subject;
    sampled.screening = Screening::none;
    add_sample(result, runner.run(sampled, request));
  }
  // How many are judged may depend on the outputs. A sweep's inputs do not.
  if (result.exhaustive)
    result.input_digest = fmt::format("{:016x}", static_cast<Bits>(count_of_inputs(subject)));
  if (result.ran() && !result.exhaustive && request.arguments.empty()) {
    result.warnings.push_back(fmt::format("not exhaustive, since {}; its errors are lower bounds",
                                          why_sampled(subject, request, is_partial)));
  }
  offer_finite_range(subject.signature, result);
  return result;
}

}  // namespace ulpgate::harness
