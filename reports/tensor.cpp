#include "reports/tensor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reports/report.hpp"

namespace ulpgate::reports {

std::string describe_tensor(const CaseResult& result) {
  const Tensor& tensor = result.tensor.value();
  std::vector<std::string> parts;
  // The share leaves out the outputs whose error has no size, so under 100% it would hide that they are
  // wrong.
  const bool has_wrong_outputs = result.figures.failed + result.figures.known != 0;
  if (tensor.bound_share && (*tensor.bound_share > 1 || !has_wrong_outputs))
    parts.push_back(fmt::format("{:.3g}% of the bound", 100 * *tensor.bound_share));
  if (tensor.covered < 1) parts.push_back(fmt::format("{:.2g}% of positions exact", 100 * tensor.covered));
  parts.insert(parts.end(), tensor.probes.begin(), tensor.probes.end());
  if (tensor.shapes_left_out != 0) {
    parts.push_back(fmt::format("{} of {} shapes left out as too large to emulate", tensor.shapes_left_out,
                                tensor.shapes + tensor.shapes_left_out));
  }
  if (tensor.repeatable == false) parts.emplace_back("not repeatable");
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace ulpgate::reports
