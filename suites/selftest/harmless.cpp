#include "suites/selftest/harmless.hpp"

#include <algorithm>
#include <vector>

#include "text/matching.hpp"

namespace ulpgate::suites {
namespace {

using harness::Mutation;

struct Harmless {
  std::vector<std::string> cases;
  std::vector<Mutation> mutations;
  const char* why;
};

const std::vector<Harmless> stated{
    {{"reduction/eigen/mean/f16/*/full", "reduction/*/sum/*/device/empty"},
     {Mutation::negated},
     "it gives only 0, and a sum's zero may have either sign"},
    {{"packet/eigen/pcmp_*/[iu]*/scalar"},
     {Mutation::negated},
     "a comparison of two integers may answer with 1 or with all ones"},
    {{"elementwise/eigen/random/*"},
     {Mutation::past_limit},
     "uniform random numbers with another last bit are still uniform"},
    {{"elementwise/eigen/random/i8"}, {Mutation::negated}, "the negatives of uniform bytes are uniform"},
};

}  // namespace

std::string why_harmless(const reports::CaseResult& mutated, Mutation mutation) {
  const reports::Figures& figures = mutated.figures;
  if (mutated.spoiled == 0) return "it has no output that this mutation changes";
  if (figures.unchecked == figures.inputs)
    return "a known failure gives any output, so the case checks nothing";
  if (mutated.id.starts_with("elementwise/eigen/random/") && figures.known != 0)
    return "its numbers are known not to be uniform, so only their range is checked";
  for (const auto& [cases, mutations, why] : stated) {
    if (matches_any(cases, mutated.id) && std::ranges::find(mutations, mutation) != mutations.end())
      return why;
  }
  return "";
}

}  // namespace ulpgate::suites
