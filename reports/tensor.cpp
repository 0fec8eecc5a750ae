#include "reports/tensor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reports/report.hpp"
#include "text/matching.hpp"

namespace ulpgate::reports {

namespace {

std::string describe_strength(const Strength& strength, std::uint64_t shapes) {
  std::vector<std::string> caught;
  std::vector<std::string> parts;
  const auto add = [&](const std::string& wrong, std::uint64_t passing) {
    if (passing == 0) return caught.push_back(wrong);
    parts.push_back(passing == shapes
                        ? wrong + " would pass"
                        : fmt::format("{} would pass at {} of {} shapes", wrong, passing, shapes));
  };
  add("zeros", strength.shapes_where_zeros_pass);
  add("a dropped term", strength.shapes_where_dropped_term_passes);
  add(fmt::format("{}-bit arithmetic", strength.lower_precision),
      strength.lower_precision_passes ? shapes : 0);
  if (!caught.empty()) parts.insert(parts.begin(), listed_with_and(caught) + " would fail");
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::string describe_tensor(const CaseResult& result) {
  const Tensor& tensor = result.tensor.value();
  std::vector<std::string> parts;
  // The share leaves out the outputs whose error has no size, so under 100% it would hide that they are
  // wrong.
  const bool has_wrong_outputs = result.figures.failed + result.figures.known != 0;
  if (tensor.strength && tensor.bound_share >= 10) {
    parts.emplace_back("over ten times the bound");
  } else if (tensor.bound_share && (*tensor.bound_share > 1 || !has_wrong_outputs)) {
    parts.push_back(fmt::format("{:.3g}% of the bound", 100 * *tensor.bound_share));
  }
  if (tensor.strength && !has_wrong_outputs)
    parts.push_back(describe_strength(*tensor.strength, tensor.shapes));
  if (tensor.covered < 1 && !tensor.strength)
    parts.push_back(fmt::format("{:.2g}% of positions exact", 100 * tensor.covered));
  if (tensor.strength && tensor.covered > 0 && tensor.covered < 1 && !has_wrong_outputs)
    parts.push_back(fmt::format("{:.0f}% of positions visited", std::floor(100 * tensor.covered)));
  parts.insert(parts.end(), tensor.probes.begin(), tensor.probes.end());
  if (tensor.shapes_left_out != 0) {
    parts.push_back(fmt::format("{} of {} shapes left out as too large to emulate", tensor.shapes_left_out,
                                tensor.shapes + tensor.shapes_left_out));
  }
  if (tensor.repeatable == false) parts.emplace_back("not repeatable");
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace ulpgate::reports
