#include "reports/table/regions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "reports/table/names.hpp"

namespace ulpgate::reports::table {
namespace {

using budgets::Range;

// Not `==`, to which the range that holds NaN differs from itself.
bool same_ranges(const std::vector<Range>& a, const std::vector<Range>& b) {
  return std::ranges::equal(a, b, [](const Range& one, const Range& other) {
    return one == other || (one.key() == other.key() && std::isnan(one.low) && std::isnan(other.low));
  });
}

// With as many digits as it takes, since a rounded end would claim other inputs.
std::string exact_text(double value) {
  const double size = std::abs(value);
  const char* sign = value < 0 ? "-" : "";
  if (std::isinf(value)) return fmt::format("{}∞", sign);
  if (size == std::numbers::pi) return fmt::format("{}π", sign);
  int exponent = 0;
  if (std::frexp(size, &exponent) == 0.5 && (size < 0x1p-4 || size > 0x1p12))
    return fmt::format("{}2^{}", sign, exponent - 1);
  const bool is_f32 = size <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
  return is_f32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

// A range is closed, so "under 128" is stored as the double before 128. That is shown as an open end.
std::string interval_text(const Range& range) {
  const auto end = [](double value, double outward, const char* if_closed, const char* if_open) {
    const double next = std::nextafter(value, outward);
    const bool is_open = std::isfinite(next) && exact_text(next).size() + 8 < exact_text(value).size();
    return std::pair(exact_text(is_open ? next : value), is_open ? if_open : if_closed);
  };
  const auto [low, opening] = end(range.low, -inf, "[", "(");
  const auto [high, closing] = end(range.high, inf, "]", ")");
  return fmt::format("{}{}, {}{}", opening, low, high, closing);
}

std::string range_text(const Range& range, bool is_tensor, bool inside) {
  const std::string name = !is_tensor ? range.key() : range.argument == 0 ? "terms" : "elements";
  if (std::isnan(range.low)) return fmt::format("{} is {}NaN", name, inside ? "" : "not ");
  if (range.low == range.high)
    return fmt::format("{} {} {}", name, inside ? "=" : "≠", exact_text(range.low));
  const bool has_low = range.low > (range.of_magnitude ? 0 : -inf);
  const bool has_high = range.high < inf;
  if (has_low && !has_high) return fmt::format("{} {} {}", name, inside ? "≥" : "<", exact_text(range.low));
  if (has_high && !has_low) return fmt::format("{} {} {}", name, inside ? "≤" : ">", exact_text(range.high));
  return fmt::format("{} {} {}", name, inside ? "in" : "outside", interval_text(range));
}

// Ranges that only meet at an end do not count, or every row of a budget in pieces would read "the rest of".
bool takes_inputs_from(const std::vector<Range>& later, const std::vector<Range>& earlier) {
  for (const Range& a : later) {
    for (const Range& b : earlier) {
      if (a.key() != b.key()) continue;
      const bool is_a_point_of_it = a.low == a.high && b.contains(a.low);
      if (!is_a_point_of_it && !(a.low < b.high && b.low < a.high)) return false;
    }
  }
  return true;
}

void add_figures(Figures& sum, const Figures& more) {
  for (const auto count :
       {&Figures::inputs, &Figures::undecided, &Figures::failed, &Figures::known, &Figures::flushed,
        &Figures::unbounded, &Figures::out_of_reach, &Figures::unscreened, &Figures::unchecked})
    sum.*count += more.*count;
  sum.max_nearby_ulp = std::max(sum.max_nearby_ulp.value_or(0), more.max_nearby_ulp.value_or(more.max_ulp));
  sum.max_ulp = std::max(sum.max_ulp, more.max_ulp);
  sum.max_steps = std::max(sum.max_steps, more.max_steps);
  sum.max_abs = std::max(sum.max_abs, more.max_abs);
  sum.max_rel = std::max(sum.max_rel, more.max_rel);
  for (const auto kinds : {&Figures::mismatches, &Figures::allowed_mismatches}) {
    for (const auto& [kind, count] : more.*kinds) (sum.*kinds)[kind] += count;
  }
  sum.worst.insert(sum.worst.end(), more.worst.begin(), more.worst.end());
}

// Minima and maxima round nothing, so whatever arithmetic is declared for them, they must be exact.
std::optional<budgets::Entry> in_plain_terms(std::optional<budgets::Entry> budget, const CaseResult& result) {
  const std::string operation = parts_of(result.id).operation;
  if (budget && budget->arithmetic.is_declared() && !budget->limit.is_bounded() &&
      (operation.starts_with("min") || operation.starts_with("max"))) {
    budget->arithmetic = {};
    budget->limit.max_steps = 0;
  }
  return budget;
}

bool same_entry(const std::optional<budgets::Entry>& a, const std::optional<budgets::Entry>& b) {
  if (!a || !b) return !a && !b;
  return same_ranges(a->ranges, b->ranges) && a->source == b->source &&
         budgets::describe_terms(*a) == budgets::describe_terms(*b);
}

}  // namespace

bool are_the_same(const InputSet& a, const InputSet& b) {
  return a.checked_range == b.checked_range && same_ranges(a.ranges, b.ranges) &&
         std::ranges::equal(a.less, b.less, same_ranges);
}

InputSetLabel label_of(const InputSet& inputs, bool is_tensor) {
  std::vector<std::string> parts;
  parts.reserve(inputs.ranges.size());
  for (const Range& range : inputs.ranges) parts.push_back(range_text(range, is_tensor, true));
  InputSetLabel label{fmt::format("{}", fmt::join(parts, ", "))};
  if (parts.empty() && inputs.less.size() == 1 && inputs.less[0].size() == 1) {
    label.text = range_text(inputs.less[0][0], is_tensor, false);
  } else if (!inputs.less.empty()) {
    label = {parts.empty() ? "elsewhere" : "the rest of " + label.text, true};
  }
  if (!inputs.checked_range.empty())
    label.text += fmt::format("{}range {}", label.text.empty() ? "" : ", in ", inputs.checked_range);
  if (label.text.empty()) label.text = "all";
  return label;
}

std::vector<BoundRegion> bound_regions(const CaseResult& result) {
  if (!result.ran()) return {};
  std::vector<RegionResult> stored = result.all_regions();
  std::ranges::reverse(stored);
  std::vector<BoundRegion> regions;
  for (const RegionResult& part : stored) {
    if (regions.empty() || !same_entry(regions.back().budget, in_plain_terms(part.budget, result))) {
      InputSet inputs;
      if (result.check.contains("range")) inputs.checked_range = result.check.at("range");
      if (part.budget) inputs.ranges = part.budget->ranges;
      for (const BoundRegion& later : regions) {
        if (takes_inputs_from(later.inputs.ranges, inputs.ranges)) inputs.less.push_back(later.inputs.ranges);
      }
      regions.push_back({inputs, in_plain_terms(part.budget, result), {}});
    }
    add_figures(regions.back().figures, part.figures);
  }
  // A write outside the output belongs to no input, so only the case counts it. Every row must show it.
  if (const std::uint64_t overruns = count_in(result.figures.mismatches, "overrun"); overruns != 0) {
    for (BoundRegion& region : regions) region.figures.mismatches["overrun"] = overruns;
  }
  return regions;
}

}  // namespace ulpgate::reports::table
