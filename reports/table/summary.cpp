#include "reports/table/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "reports/models.hpp"
#include "reports/notes.hpp"
#include "reports/table/worst_error.hpp"

namespace ulpgate::reports::table {
namespace {

std::string counted(std::uint64_t count, const std::string& one, const std::string& several) {
  return fmt::format("{} {}", fmt::group_digits(count), count == 1 ? one : several);
}

std::string basis_of(const std::optional<budgets::Entry>& budget, const Report& report) {
  if (!budget || !budget->is_bounded()) return "none";
  if (budget->basis != budgets::Basis::promised)
    return std::string(budgets::basis_names.at(static_cast<std::size_t>(budget->basis)));
  // An entry's basis is optional in a report, and a user's entry without a source is given its file's name.
  if (std::ranges::count(report.options.budgets, budget->source) != 0) return "user";
  const bool is_derived = budget->arithmetic.is_declared() || budget->source.starts_with("error analysis") ||
                          budget->source.starts_with("docs/bounds.md");
  return is_derived ? "derived" : "documented";
}

void describe_bound(RegionSummary& summary, const std::optional<budgets::Entry>& budget) {
  if (!budget) return;
  if (budget->is_bounded()) {
    summary.bound = budget->stands_in_for_a_promise() ? budgets::describe(budget->limit)
                                                      : budgets::describe_terms(*budget);
  }
  if (budget->basis != budgets::Basis::none) summary.source = budget->source;
  if (summary.source.starts_with("CUDA Programming Guide"))
    summary.source += " (NVIDIA gives maximum observed errors)";
}

std::string mismatches_text(const std::map<std::string, std::uint64_t>& counts) {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [kind, count] : counts)
    parts.push_back(fmt::format("{} {}", fmt::group_digits(count),
                                kind == "nan"         ? "NaN"
                                : kind == "zero_sign" ? "zero sign"
                                                      : kind));
  return parts.empty()
             ? ""
             : fmt::format("{} mismatch{}", fmt::join(parts, ", "), sum_of(counts) == 1 ? "" : "es");
}

std::string excused_text(const Figures& figures) {
  std::vector<std::string> parts;
  if (!figures.allowed_mismatches.empty()) parts.push_back(mismatches_text(figures.allowed_mismatches));
  if (figures.flushed != 0)
    parts.push_back(fmt::format("{} flushed to zero", fmt::group_digits(figures.flushed)));
  return parts.empty() ? "" : fmt::format("allowed: {}", fmt::join(parts, ", "));
}

// A NaN is shown with its bits, which `eval_args` has. After the arguments come a packet's settings.
std::string input_text(const Sample& sample) {
  if (!sample.check.empty())
    return sample.args.empty() ? "the only element"
                               : fmt::format("element [{}]", fmt::join(sample.args, ", "));
  std::vector<std::string> arguments = sample.eval_args;
  arguments.resize(std::min(arguments.size(), sample.args.size()));
  // A packet has an argument for every lane, which no cell has room for.
  constexpr std::size_t most_shown = 8;
  if (arguments.size() > most_shown) {
    arguments.resize(most_shown);
    arguments.emplace_back("...");
  }
  return fmt::format("{}", fmt::join(arguments, ", "));
}

bool breaks_its_bound(const Sample& sample) { return sample.verdict == "fail" || sample.verdict == "known"; }

void describe_input(RegionSummary& summary, const WorstError& error, const Figures& figures) {
  const Sample* sample = error.input;
  if (!figures.mismatches.empty()) {
    const auto found = std::ranges::find_if(
        figures.worst, [](const Sample& each) { return !each.mismatch.empty() && breaks_its_bound(each); });
    sample = found == figures.worst.end() ? nullptr : &*found;
  } else if (error.size == 0) {
    return;
  }
  if (sample != nullptr) {
    summary.input = input_text(*sample);
    summary.tensor_data = sample->check;
  } else {
    const bool has_range = figures.mismatches.empty() && !error.input_range.empty();
    summary.input_hint = has_range ? "some " + error.input_range : "not recorded";
    const auto over = std::ranges::find_if(figures.worst, breaks_its_bound);
    if (over != figures.worst.end()) summary.input_over = input_text(*over);
  }
}

std::string excess_text(const WorstError& error) {
  if (!error.limit || error.size <= *error.limit) return "over";
  const double excess = error.size - *error.limit;
  if (error.measure == "steps") return fmt::format("over by {:.3g} step{}", excess, excess == 1 ? "" : "s");
  if (*error.limit == 0) return "over";
  const double share = excess / *error.limit;
  return share < 0.99 ? fmt::format("over by {:.2g}%", 100 * share)
                      : fmt::format("over, {:.3g} times", error.size / *error.limit);
}

// Room is claimed only where every output that was tried was held to the bound and kept it, in a case that
// did not fail. It is rounded down.
void describe_room(RegionSummary& summary, const WorstError& error, const Figures& figures, bool is_red) {
  const std::optional<double> room = error.room();
  summary.is_over = figures.failed + figures.known != 0 || !figures.mismatches.empty();
  if (summary.is_over) {
    summary.room = figures.mismatches.empty() ? excess_text(error) : "mismatch";
    if (figures.mismatches.empty() && room && *room < 0 && std::isfinite(*room)) summary.room_share = room;
    return;
  }
  if (summary.basis == "none" || is_red) return;
  const bool has_the_measure = error.limit || error.measure == "steps";
  if (!has_the_measure ||
      figures.undecided + figures.unbounded + figures.unscreened + figures.unchecked != 0) {
    summary.room = "not known";
  } else if (!room || *room < 0) {
    // The limit moves with x, or the inputs met different ones of its measures.
    summary.room = "varies";
  } else {
    summary.room_share = room;
    const double steps = std::floor(*error.limit - error.size);
    const double percent = std::floor(100 * *room + 1e-9);
    const bool in_steps = error.measure == "steps";
    if (in_steps ? steps == 0 : *room == 0) {
      summary.room = "none";
    } else if (!in_steps && percent == 0) {
      summary.room = "< 1%";
    } else {
      summary.room = (summary.all_tried ? "" : "≤ ") +
                     (in_steps ? fmt::format("{:g} step{}", steps, steps == 1 ? "" : "s")
                               : fmt::format("{:g}%", error.size == 0 ? percent : std::min(percent, 99.0)));
    }
  }
}

}  // namespace

RegionSummary summary_of(const CaseResult& result) {
  RegionSummary summary;
  summary.status = name_of(result.status);
  if (result.status == Status::pass) summary.tone = Tone::good;
  if (result.status == Status::measured) summary.tone = Tone::unchecked;
  if (result.status == Status::known) summary.tone = Tone::notable;
  if (result.is_red()) summary.tone = Tone::bad;
  // The bound itself says that it is the floor or an observed limit.
  const Figures& figures = result.figures;
  const bool is_plain =
      result.status == Status::measured && !result.tensor && !result.depends_on_model &&
      figures.undecided + figures.out_of_reach + figures.unscreened + figures.unchecked == 0;
  if (!result.reason.empty() && !is_plain) summary.remarks.push_back(result.reason);
  if (result.is_red() && !result.fails_the_gate())
    summary.remarks.emplace_back("it is no worse than in the baseline, so the gate excused it");
  if (!result.left_out.empty()) summary.remarks.push_back(describe_omissions(result));
  if (!result.approximations.empty() && !result.depends_on_model)
    summary.remarks.push_back("it " + describe_approximations(result));
  if (result.tensor && result.tensor->shapes_left_out != 0)
    summary.remarks.push_back(describe_tensor(result));
  summary.remarks.insert(summary.remarks.end(), result.warnings.begin(), result.warnings.end());
  // A sample can miss a failure that a sweep has found, and would then make the function look sound.
  if (!result.exhaustive && result.status != Status::known) {
    for (const std::string& reason : result.not_reproduced)
      summary.remarks.push_back("these inputs did not show a known failure: " + reason);
  }
  return summary;
}

RegionSummary summary_of(const CaseResult& result, const BoundRegion& region, const Report& report) {
  const Figures& figures = region.figures;
  RegionSummary summary = summary_of(result);
  summary.basis = basis_of(region.budget, report);
  describe_bound(summary, region.budget);
  if (summary.basis == "none" && result.status == Status::pass) {
    summary.status = "no bound";
    summary.tone = Tone::unchecked;
  }
  // The figures of a case that ended in an error cannot be trusted.
  if (result.status == Status::error) return summary;

  const std::uint64_t unjudged = figures.undecided + figures.out_of_reach + figures.unscreened;
  summary.inputs = figures.inputs;
  summary.all_tried = result.exhaustive && unjudged == 0;
  summary.tried = summary.all_tried   ? "all"
                  : result.exhaustive ? fmt::format("all but {}", fmt::group_digits(unjudged))
                  : result.search     ? "search"
                  : result.tensor     ? counted(figures.inputs, "output", "outputs")
                                      : counted(figures.inputs, "sample", "samples");
  summary.mismatches = mismatches_text(figures.mismatches);
  summary.excused = excused_text(figures);

  const WorstError error = worst_error(region, result);
  // Mismatches have no size. Where there is nothing else, an error of 0 would read as a perfect result.
  const bool has_size = figures.inputs > figures.undecided + figures.out_of_reach &&
                        (error.size != 0 || figures.mismatches.empty());
  if (has_size) {
    summary.error = error.text;
    summary.measure = error.measure;
    summary.size = error.size;
    summary.limit = error.limit;
    summary.max_ulp = figures.max_ulp;
  }
  describe_input(summary, error, figures);
  describe_room(summary, error, figures, result.is_red());
  // The figures are those of one of the emulator's models, and another may leave less room.
  if (!result.other_models.empty() && !summary.is_over && !summary.room.empty()) {
    summary.room = "not known";
    summary.room_share.reset();
  }
  return summary;
}

}  // namespace ulpgate::reports::table
