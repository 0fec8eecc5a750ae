#include "reports/table/worst_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "reports/wording.hpp"

namespace ulpgate::reports::table {
namespace {

// An error that is over its limit gets as many digits as it takes to show that.
std::string size_text(double size, int digits, std::optional<double> limit) {
  const auto shown = [&](double value) { return fmt::format("{:.{}g}", value, digits); };
  while (limit && size > *limit && digits < 17 && shown(size) == shown(*limit)) ++digits;
  return shown(size);
}

// A sample's error in a measure. It stores no error in ulp nearby, which is its error in ulp except beside a
// zero, and for a complex result is norm-wise.
double size_at(const Sample& sample, const std::string& measure) {
  if (measure == "steps") return static_cast<double>(sample.steps);
  if (measure == "abs") return sample.absolute;
  if (measure == "rel") return sample.absolute / std::abs(std::strtod(sample.exact.c_str(), nullptr));
  if (measure == "of the bound") return sample.absolute / sample.bound.value_or(0);
  return measure == "ulp nearby" ? sample.normwise_ulp.value_or(sample.ulp) : sample.ulp;
}

const Sample* sample_reaching(const WorstError& error, const Figures& figures) {
  // These two are computed anew from the sample, and so may be rounded in another way.
  const double tolerance = error.measure == "rel" || error.measure == "of the bound" ? 1e-9 * error.size : 0;
  const Sample* found = nullptr;
  for (const Sample& sample : figures.worst) {
    const bool reaches =
        sample.mismatch.empty() && std::abs(size_at(sample, error.measure) - error.size) <= tolerance;
    if (reaches && (found == nullptr || sample.ulp > found->ulp)) found = &sample;
  }
  return found;
}

// The bands are of the whole case. An error with few digits, such as 0.5, could be that of a band in another
// region by chance, so it is not looked for.
std::string band_reaching(const WorstError& error, const CaseResult& result) {
  int exponent = 0;
  const double digits = std::frexp(error.size, &exponent);
  if (error.size >= largest_figure || static_cast<float>(digits) == digits) return "";
  for (const Band& band : result.by_input) {
    if ((error.measure == "abs" && band.max_abs == error.size) ||
        (error.measure == "ulp nearby" && band.max_nearby_ulp.value_or(band.max_ulp) == error.size))
      return describe_range(band.argument, band.from, band.to);
  }
  return "";
}

std::vector<WorstError> errors_by_measure(const BoundRegion& region, const CaseResult& result) {
  const Figures& figures = region.figures;
  const Limit limit = region.budget ? region.budget->limit : Limit{};
  std::vector<WorstError> errors;
  const auto add = [&](const char* measure, double size, std::optional<double> most) {
    WorstError& error = errors.emplace_back();
    error.measure = measure;
    error.size = size;
    error.limit = most;
  };
  const auto steps = static_cast<double>(figures.max_steps);
  if (region.budget && region.budget->arithmetic.is_declared() && result.tensor && result.tensor->bound_share)
    add("of the bound", *result.tensor->bound_share, 1);
  if (limit.max_steps >= 0)
    add("steps", steps, limit.steps_per_abs_x > 0 ? std::nullopt : std::optional(limit.max_steps));
  if (limit.bit_exact) add("steps", steps, 0);
  if (limit.max_ulp >= 0) add("ulp", figures.max_ulp, limit.max_ulp);
  if (limit.max_nearby_ulp >= 0)
    add("ulp nearby", figures.max_nearby_ulp.value_or(figures.max_ulp), limit.max_nearby_ulp);
  if (limit.max_abs >= 0) add("abs", figures.max_abs, limit.max_abs);
  if (limit.max_rel >= 0 && figures.max_rel) add("rel", *figures.max_rel, limit.max_rel);
  if (errors.empty()) add("ulp", figures.max_ulp, std::nullopt);
  return errors;
}

}  // namespace

std::optional<double> WorstError::room() const {
  if (!limit) return std::nullopt;
  return size == *limit ? 0 : (*limit - size) / *limit;
}

WorstError worst_error(const BoundRegion& region, const CaseResult& result) {
  WorstError error = std::ranges::max(errors_by_measure(region, result), {}, &WorstError::room);
  if (error.measure == "steps") {
    error.text = error.size < 1e6 ? fmt::format("{} step{}", error.size, error.size == 1 ? "" : "s")
                                  : size_text(error.size, 3, error.limit) + " steps";
  } else if (error.measure == "of the bound") {
    error.text = size_text(100 * error.size, 3, 100) + "% of the bound";
  } else {
    const int digits = error.measure.starts_with("ulp") && error.size < 1e4 ? 4 : 3;
    error.text = fmt::format("{} {}", size_text(error.size, digits, error.limit), error.measure);
  }
  if (error.size == 0) return error;
  error.input = sample_reaching(error, region.figures);
  if (error.input == nullptr) error.input_range = band_reaching(error, result);
  return error;
}

}  // namespace ulpgate::reports::table
