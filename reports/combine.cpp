#include "reports/combine.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <span>
#include <tuple>

#include "reports/models.hpp"

namespace ulpgate::reports {
namespace {

auto terms_of(const RegionResult& region) {
  const auto terms = [](const std::optional<budgets::Entry>& entry) {
    return entry ? budgets::describe(entry->ranges) + budgets::describe(entry->limit) + entry->known_failure +
                       entry->source
                 : "";
  };
  return std::pair(terms(region.budget), terms(region.known_failure));
}

// Answers whether any grew.
bool raise_numbers(Figures& figures, const Figures& second) {
  bool raised = false;
  const auto raise = [&](auto& own, const auto& other) {
    raised = raised || other > own;
    own = std::max(own, other);
  };
  for (const auto count : {&Figures::undecided, &Figures::misrounded, &Figures::failed, &Figures::known,
                           &Figures::flushed, &Figures::max_steps}) {
    raise(figures.*count, second.*count);
  }
  if (figures.max_nearby_ulp || second.max_nearby_ulp) {
    figures.max_nearby_ulp = std::max(figures.max_nearby_ulp.value_or(figures.max_ulp),
                                      second.max_nearby_ulp.value_or(second.max_ulp));
  }
  if (second.failed + second.known != 0 && second.only_wrong_output != figures.only_wrong_output)
    figures.only_wrong_output.clear();
  if (figures.unjudged_x.empty()) figures.unjudged_x = second.unjudged_x;
  raise(figures.max_ulp, second.max_ulp);
  raise(figures.max_abs, second.max_abs);
  raise(figures.max_rel, second.max_rel);
  raise(figures.max_out_of_range, second.max_out_of_range);
  for (const auto kinds : {&Figures::mismatches, &Figures::allowed_mismatches}) {
    for (const auto& [kind, count] : second.*kinds) raise((figures.*kinds)[kind], count);
  }
  return raised;
}

void join_samples(std::vector<Sample>& samples, const std::vector<Sample>& more) {
  for (const Sample& sample : more) {
    const auto is_same = [&](const Sample& own) {
      return own.eval_args == sample.eval_args && own.got == sample.got;
    };
    if (std::ranges::none_of(samples, is_same)) samples.push_back(sample);
  }
  // As a ledger lists them: the mismatches that fail, then by size.
  std::ranges::sort(samples, {}, [](const Sample& sample) {
    return std::tuple(sample.verdict != "fail" || sample.mismatch.empty(), -sample.ulp, sample.eval_args,
                      sample.got);
  });
}

void add_pass(Figures& figures, const Figures& second) {
  if (raise_numbers(figures, second)) join_samples(figures.worst, second.worst);
}

double relative_error(const Sample& sample) {
  return sample.absolute == 0 ? 0 : sample.absolute / std::abs(std::strtod(sample.exact.c_str(), nullptr));
}

void add_finds(Figures& figures, const Figures& later, const std::optional<budgets::Entry>& budget) {
  raise_numbers(figures, later);
  for (const auto count : {&Figures::inputs, &Figures::unbounded, &Figures::out_of_reach, &Figures::unchecked,
                           &Figures::finds, &Figures::known_finds})
    figures.*count = std::max(figures.*count, later.*count);
  join_samples(figures.worst, later.worst);
  std::map<std::pair<std::string, std::string>, std::size_t> alike;
  std::vector<Sample> kept;
  // A run that was not in shards also lists the worst input in the limit's own measure.
  const Limit limit = budget ? budget->limit : Limit{};
  const auto by_absolute = std::ranges::max_element(figures.worst, {}, &Sample::absolute);
  const auto by_relative = std::ranges::max_element(figures.worst, {}, relative_error);
  for (auto sample = figures.worst.begin(); sample != figures.worst.end(); ++sample) {
    if (++alike[{sample->verdict, sample->mismatch}] <= Figures::kept_samples ||
        (limit.max_abs >= 0 && sample == by_absolute) || (limit.max_rel >= 0 && sample == by_relative))
      kept.push_back(std::move(*sample));
  }
  figures.worst = std::move(kept);
}

void join_regions(CaseResult& result, const CaseResult& later) {
  if (result.regions.empty() && later.regions.empty()) return;
  result.regions = result.all_regions();
  for (const RegionResult& region : later.all_regions()) {
    const auto own = std::ranges::find(result.regions, terms_of(region), terms_of);
    if (own == result.regions.end()) {
      result.regions.push_back(region);
    } else {
      add_finds(own->figures, region.figures, own->budget);
    }
  }
}

void raise_counts(CountsByCell& counts, const CountsByCell& other) {
  for (const auto& [cell, count] : other) counts[cell] = std::max(counts[cell], count);
}

void raise_cells(Cells& cells, const Cells& other) {
  std::ranges::transform(cells.max_ulp, other.max_ulp, cells.max_ulp.begin(), std::ranges::max);
  for (const auto counts : {&Cells::failed, &Cells::known, &Cells::tried})
    raise_counts(cells.*counts, other.*counts);
  for (const auto& [kind, counts] : other.mismatches) raise_counts(cells.mismatches[kind], counts);
}

void add_starts_of_one_model(CaseResult& result, const CaseResult& later) {
  join_regions(result, later);
  add_finds(result.figures, later.figures, result.regions.size() > 1 ? std::nullopt : result.budget);
  if (result.regions.size() > 1) result.figures.max_rel.reset();
  if (later.histogram.size() > result.histogram.size()) result.histogram.resize(later.histogram.size());
  for (std::size_t bin = 0; bin < later.histogram.size(); ++bin) {
    result.histogram[bin] = {later.histogram[bin].min_steps,
                             std::max(result.histogram[bin].count, later.histogram[bin].count)};
  }
  if (result.by_input.empty()) result.by_input = later.by_input;
  for (const auto count : {&Search::starts, &Search::scanned, &Search::certified, &Search::refuted})
    result.search.value().*count += later.search.value().*count;
  result.certified += later.search->certified;
}

}  // namespace

void add_second_pass(CaseResult& result, const CaseResult& second, std::string_view name_of_second) {
  Observations& seen = result.observations;
  seen.second_pass = name_of_second;
  seen.first_pass_figures = result.figures;
  seen.first_pass_regions = result.regions;
  // A status does not depend on the samples, which are most of a result's size.
  seen.first_pass_figures.worst.clear();
  for (RegionResult& region : seen.first_pass_regions) region.figures.worst.clear();

  add_pass(result.figures, second.figures);
  for (const RegionResult& region : second.regions) {
    const auto own = std::ranges::find(result.regions, terms_of(region), terms_of);
    if (own != result.regions.end()) add_pass(own->figures, region.figures);
  }
}

void add_later_starts(CaseResult& result, const CaseResult& later) {
  // A model that has no result of its own in some starts gave that of `nearest` there.
  std::vector<CaseResult> others;
  for (const Model model : all_models) {
    if (other_result(result, model) == nullptr && other_result(later, model) == nullptr) continue;
    CaseResult& joined = others.emplace_back(under_model(result, model));
    const CaseResult rest = under_model(later, model);
    // A fault in any start is the whole case's.
    if (joined.search && rest.search) {
      add_starts_of_one_model(joined, rest);
    } else if (joined.search) {
      joined = rest;
    }
    joined.model = name_of(model);
    joined.part.reset();
    joined.comparison.reset();
  }
  result.other_models = std::move(others);
  std::set<std::string> instructions(result.approximations.begin(), result.approximations.end());
  instructions.insert(later.approximations.begin(), later.approximations.end());
  result.approximations.assign(instructions.begin(), instructions.end());
  add_starts_of_one_model(result, later);
}

CaseResult worst_of_all_models(const CaseResult& result) {
  if (result.other_models.empty()) return result;
  std::vector<CaseResult> results = distinct_results(result);
  std::ranges::stable_partition(results, &CaseResult::is_red);
  CaseResult worst = results.front();
  // Its lists of inputs are no longer those of one run.
  worst.exhaustive = false;
  for (const CaseResult& other : std::span(results).subspan(1)) {
    add_pass(worst.figures, other.figures);
    worst.figures.inputs = std::max(worst.figures.inputs, other.figures.inputs);
    worst.by_input.insert(worst.by_input.end(), other.by_input.begin(), other.by_input.end());
    if (worst.cells && other.cells && worst.cells->grid == other.cells->grid)
      raise_cells(*worst.cells, *other.cells);
  }
  return worst;
}

}  // namespace ulpgate::reports
