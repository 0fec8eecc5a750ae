#include "suites/selftest/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <sstream>
#include <vector>

namespace ulpgate::suites {
namespace {

std::string steps_in_words(std::uint64_t steps) {
  if (steps >> 24 != 0) return fmt::format("over 2^{} steps", std::bit_width(steps - 1) - 1);
  return fmt::format("{} step{}", steps, steps == 1 ? "" : "s");
}

// The kinds of mismatch, and then the size of the failures that are none.
std::string ways_of_failing(const reports::CaseResult& result) {
  std::vector<std::string> ways;
  std::uint64_t mismatched = 0;
  for (const auto& [kind, count] : result.figures.mismatches) {
    ways.push_back(kind);
    mismatched += kind == "overrun" ? 0 : count;
  }
  if (result.figures.failed > mismatched && !result.figures.worst.empty())
    ways.push_back(result.tensor ? "over its bound" : steps_in_words(result.figures.max_steps));
  return ways.empty() ? "" : fmt::format(" ({})", fmt::join(ways, ", "));
}

std::string wrong_lanes(const reports::Sample& sample) {
  std::istringstream got(sample.got);
  std::istringstream expected(sample.expected);
  std::vector<int> lanes;
  std::string first;
  int lane = 0;
  for (std::string one, other; got >> one && expected >> other; ++lane) {
    if (one == other) continue;
    if (lanes.empty()) first = fmt::format("{} for {}", one, other);
    lanes.push_back(lane);
  }
  return fmt::format("as {} in lane{} {}", first, lanes.size() == 1 ? "" : "s", fmt::join(lanes, " "));
}

std::string worst_place(const reports::CaseResult& result) {
  const reports::Sample& worst = result.figures.worst.front();
  const bool has_lanes = worst.got.find(' ') != std::string::npos;
  std::string text =
      has_lanes ? wrong_lanes(worst) : fmt::format("at ({})", fmt::join(worst.eval_args, ", "));
  if (!result.tensor) return text;
  text += ", " + worst.check.substr(0, worst.check.find(" of "));
  // A probe's answer is shown only if it found a loss of bits.
  const reports::Tensor& tensor = *result.tensor;
  const int declared = result.budget ? result.budget->arithmetic.accumulator_bits : 0;
  if (tensor.input_bits || tensor.accumulator_bits.value_or(declared) < declared)
    text += "; " + tensor.probes.at(0);
  return text;
}

}  // namespace

std::string diagnosis_of(const reports::CaseResult& result) {
  const reports::Figures& figures = result.figures;
  const std::string heading = fmt::format("{}{}", name_of(result.status), ways_of_failing(result));
  if (result.status != reports::Status::fail || figures.failed == 0 || figures.worst.empty())
    return result.reason.empty() ? heading : fmt::format("{}: {}", heading, result.reason);
  const std::string share = figures.failed == figures.inputs ? "all" : fmt::format("{} of", figures.failed);
  return fmt::format("{}: {} {} {}", heading, share, figures.inputs, worst_place(result));
}

}  // namespace ulpgate::suites
