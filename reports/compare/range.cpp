#include "reports/compare/range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <set>

#include "screens/counts.hpp"

namespace ulpgate::reports {
namespace {

constexpr const char* flushed_outputs = "flushed outputs";

std::uint64_t mismatches_of(const RangeFigures& figures) {
  return sum_of(figures.faults) - count_in(figures.faults, flushed_outputs);
}

// Under another limit, these outputs would have had an error.
std::uint64_t faults_named_by_the_limit(const RangeFigures& figures) {
  return count_in(figures.faults, flushed_outputs) + count_in(figures.faults, "bits mismatches");
}

std::uint64_t failures_with_a_size(const RangeFigures& figures) {
  return excess_of(figures.failed, mismatches_of(figures));
}

std::uint64_t at_least(const StepCounts& counts, std::uint64_t steps) {
  std::uint64_t count = 0;
  for (auto bin = counts.bins.lower_bound(steps); bin != counts.bins.end(); ++bin) count += bin->second;
  return count;
}

std::uint64_t start_of_bin(const StepCounts& counts, std::uint64_t steps) {
  if (!counts.coarse) return std::bit_floor(steps);
  int bin = bin_count - 1;
  while (least_steps(bin) > steps) --bin;
  return least_steps(bin);
}

struct StepGrowth {
  std::uint64_t steps;
  std::uint64_t then;
  std::uint64_t now;
};

// If more outputs are now at least s steps off than were at least s - slack steps off, then some output's
// error grew by more than the slack, however large the other errors are. `newcomers` outputs had no error
// before, and may have any now. Gives the largest such s.
std::optional<StepGrowth> growth_of(const StepCounts& before, const StepCounts& after, double slack,
                                    std::uint64_t newcomers) {
  for (auto bin = after.bins.rbegin(); bin != after.bins.rend(); ++bin) {
    const std::uint64_t steps = bin->first;
    if (static_cast<double>(steps) <= std::ceil(slack)) break;
    if (after.beside_a_sweep && start_of_bin({{}, true}, steps) == steps) continue;
    const std::uint64_t fewer = steps - static_cast<std::uint64_t>(std::ceil(slack));
    const StepGrowth growth{steps, at_least(before, start_of_bin(before, fewer)), at_least(after, steps)};
    if (excess_of(growth.now, growth.then) > newcomers) return growth;
  }
  return std::nullopt;
}

class RangeComparison {
 public:
  RangeComparison(const std::string& place, const RangeFigures& before, const RangeFigures& after,
                  const Conditions& conditions)
      : place_(place), before_(before), after_(after), conditions_(conditions) {}

  Differences run() {
    if (conditions_.same_fault_kinds) {
      compare_faults_by_kind();
    } else {
      compare_faults_together();
    }
    compare_largest_errors();
    compare_failures();
    if (before_.steps && after_.steps) compare_steps();
    return findings_;
  }

 private:
  // A rise by no more than `unshared` may lie in inputs that only the new run judged.
  void compare_counts(const std::string& what, std::uint64_t then, std::uint64_t now, std::uint64_t unshared,
                      double size) {
    if (now == then) return;
    const std::string why = fmt::format("{}: {} became {}{}", what, then, now, place_);
    if (now < then) {
      findings_.add(Change::better, why, size);
    } else if (now - then > unshared) {
      findings_.add(Change::worse, why, size);
    } else {
      findings_.add(Change::incomparable, why + ", perhaps at inputs that the old run did not judge");
    }
  }

  std::uint64_t newly_judged() const { return conditions_.new_edges + conditions_.newly_decided; }

  void compare_faults_by_kind() {
    std::set<std::string> kinds;
    for (const RangeFigures* figures : {&before_, &after_}) {
      for (const auto& [kind, count] : figures->faults) kinds.insert(kind);
    }
    for (const std::string& kind : kinds)
      compare_counts(kind, count_in(before_.faults, kind), count_in(after_.faults, kind), newly_judged(),
                     inf);
  }

  void compare_faults_together() {
    const std::uint64_t unknown = before_.ulp > 0.5 ? std::numeric_limits<std::uint64_t>::max() : 0;
    const std::uint64_t renamed =
        std::min(faults_named_by_the_limit(after_), before_.steps ? sum_of(before_.steps->bins) : unknown);
    const std::uint64_t then = sum_of(before_.faults);
    const auto others = [](const RangeFigures& figures) {
      return sum_of(figures.faults) - faults_named_by_the_limit(figures);
    };
    if (sum_of(after_.faults) - renamed > then) {
      compare_counts("mismatches and flushed outputs", then, sum_of(after_.faults), newly_judged(), inf);
    } else if (others(after_) > others(before_)) {
      findings_.add(Change::incomparable,
                    fmt::format("the two runs' limits count other mismatches{}", place_));
    }
  }

  // The number of outputs that had no size of error, and now have one that is no regression: a mended
  // mismatch may have any error within its limit.
  std::uint64_t mended() const {
    const bool renamed = !conditions_.same_fault_kinds && faults_named_by_the_limit(before_) != 0;
    if (!renamed && failures_with_a_size(after_) > failures_with_a_size(before_)) return 0;
    return excess_of(sum_of(before_.faults), sum_of(after_.faults));
  }

  // No slack excuses an input that newly breaks its limit. Under other limits than the old run's, only the
  // sizes of the errors can show such an input.
  double slack() const {
    return !conditions_.same_limits && failures_with_a_size(after_) != 0 ? 0 : conditions_.slack;
  }

  void compare_largest_errors() {
    const std::string why = fmt::format("{:.5g} ulp became {:.5g}{}", before_.ulp, after_.ulp, place_);
    const double size = std::abs(after_.ulp - before_.ulp);
    const ErrorPair errors{before_.ulp, after_.ulp};
    if (exceeds(after_.ulp, before_.ulp, slack() + (conditions_.is_sample ? ranking_noise : 0))) {
      if (mended() == 0) {
        findings_.add(Change::worse, why, size, errors);
      } else if (conditions_.is_sample) {
        findings_.add(Change::incomparable, why + ", perhaps in place of a mismatch");
      }
    } else if (sum_of(after_.faults) <= sum_of(before_.faults) &&
               exceeds(before_.ulp, after_.ulp, conditions_.slack)) {
      findings_.add(Change::better, why, size, errors);
    }
  }

  void compare_failures() {
    const std::uint64_t unshared = mismatches_of(after_) == 0 ? conditions_.newly_decided : newly_judged();
    if (conditions_.same_limits)
      compare_counts("inputs that break the budget", before_.failed, after_.failed, unshared, 0);
    if (!conditions_.same_promises || !before_.known || !after_.known) return;
    compare_counts("inputs over the limit, with the known failures", before_.failed + *before_.known,
                   after_.failed + *after_.known, unshared, 0);
  }

  void compare_steps() {
    const auto text = [&](std::uint64_t steps, std::uint64_t then, std::uint64_t now) {
      return fmt::format("outputs at least {} step{} off: {} became {}{}", steps, steps == 1 ? "" : "s", then,
                         now, place_);
    };
    const std::uint64_t newcomers = mended();
    if (const auto grown = growth_of(*before_.steps, *after_.steps, slack(), newcomers)) {
      // Where the truth is a tie, a screen and the reference may count a step differently.
      const bool is_sure =
          !(conditions_.is_sample && before_.steps->coarse) &&
          growth_of(*before_.steps, *after_.steps, slack(), newcomers + conditions_.newly_decided);
      findings_.add(is_sure ? Change::worse : Change::incomparable,
                    text(grown->steps, grown->then, grown->now));
    }
    const std::uint64_t lost = excess_of(sum_of(after_.faults), sum_of(before_.faults));
    if (const auto shrunk = growth_of(*after_.steps, *before_.steps, conditions_.slack, lost))
      findings_.add(Change::better, text(shrunk->steps, shrunk->now, shrunk->then));
  }

  const std::string& place_;
  const RangeFigures& before_;
  const RangeFigures& after_;
  const Conditions& conditions_;
  Differences findings_;
};

}  // namespace

RangeFigures faults_in(const Figures& figures) {
  RangeFigures range{0, {{flushed_outputs, figures.flushed}}};
  for (const auto* kinds : {&figures.mismatches, &figures.allowed_mismatches}) {
    for (const auto& [kind, count] : *kinds) range.faults[kind + " mismatches"] += count;
  }
  return range;
}

RangeFigures figures_in(const Figures& figures) {
  return {figures.max_ulp, faults_in(figures).faults, figures.failed};
}

RangeFigures figures_in(const Cells& cells, std::size_t cell) {
  RangeFigures range{
      cells.max_ulp[cell], {{flushed_outputs, count_in(cells.flushed, cell)}}, count_in(cells.failed, cell)};
  for (const auto& [kind, counts] : cells.mismatches)
    range.faults[kind + " mismatches"] = count_in(counts, cell);
  if (!cells.steps) return range;
  range.known = count_in(cells.known, cell);
  range.steps = {steps_in(*cells.steps, cell).bins, cells.swept};
  return range;
}

StepCounts steps_in(const StepsByCell& steps, std::size_t cell) {
  StepCounts counts;
  for (std::size_t power = 0; power < steps.size(); ++power) {
    if (const std::uint64_t count = count_in(steps[power], cell); count != 0)
      counts.bins[std::uint64_t{1} << power] = count;
  }
  return counts;
}

StepCounts steps_in(const std::vector<Bin>& histogram) {
  StepCounts counts{{}, true};
  for (const Bin& bin : histogram) {
    if (bin.min_steps != 0) counts.bins[bin.min_steps] = bin.count;
  }
  return counts;
}

Differences compare_range(const std::string& place, const RangeFigures& before, const RangeFigures& after,
                          const Conditions& conditions) {
  return RangeComparison(place, before, after, conditions).run();
}

}  // namespace ulpgate::reports
