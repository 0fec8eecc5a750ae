#include "gate/second_opinion.hpp"

#include <algorithm>

#include "gate/status.hpp"
#include "harness/compare/conclusion.hpp"
#include "references/boost_math.hpp"
#include "references/cross_check.hpp"
#include "references/values.hpp"

namespace ulpgate::gate {

void ask_second_opinion(const harness::Case& subject, reports::CaseResult& result) {
  // Boost.Math is slow, and asking it about every known failure would lengthen runs that blame nothing.
  if (result.status != reports::Status::fail) return;
  // The samples of other cases, such as a tensor's, need not be arguments of a function at all.
  if (subject.function == nullptr || subject.tensor ||
      std::ranges::count(references::boost_math_functions(), subject.function->name) == 0)
    return;
  const auto has_verdict = [](const reports::Sample& sample, Verdict verdict) {
    return sample.verdict == harness::verdict_names.at(static_cast<std::size_t>(verdict));
  };
  // A known failure's inputs are asked about too, since a case also fails by having too many of them.
  try {
    auto samples = result.worst_inputs();
    for (const reports::CaseResult& other : result.other_models) {
      for (const auto& [arguments, sample] : other.worst_inputs()) {
        if (has_verdict(*sample, Verdict::fail)) samples[arguments] = sample;
      }
    }
    for (const auto& [arguments, sample] : samples) {
      if (has_verdict(*sample, Verdict::fail) || has_verdict(*sample, Verdict::known))
        references::cross_check(*subject.function, subject.signature,
                                parse_point(subject.signature, arguments));
    }
  } catch (const references::ReferencesDisagree& disagreement) {
    reports::CaseResult error =
        without_figures(result.id, reports::NotRunCause::references_disagree, disagreement.what());
    error.check = result.check;
    error.seconds = result.seconds;
    decide_status(result = std::move(error));
  }
}

}  // namespace ulpgate::gate
