#include "reports/render/reproduce.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "reports/render/arguments.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports {
namespace {

class ReproductionLines {
 public:
  void say(const std::string& text) { lines_.push_back({one_line(text)}); }

  void eval(const std::string& id, const std::vector<std::string>& args, const Report& run) {
    command(eval_command(id, args, invocation_of(run, "ulpgate")));
  }

  void sample(const std::string& title, const Sample& sample, const CaseResult& result, const Report& run) {
    std::string text = fmt::format("{}: {}", title, describe_error(sample));
    if (result.tensor) {
      text += fmt::format(" at element [{}] of the {}", fmt::join(sample.args, ", "), sample.check);
    } else if (is_users_own(result.id)) {  // its command does not name the input
      text += fmt::format(" at ({})", fmt::join(sample.args, ", "));
    }
    say(text);
    // A tensor's element cannot be computed alone.
    if (!result.tensor) eval(result.id, sample.eval_args, run);
  }

  void command(const std::string& text) {
    // A user's own case has one command for all its inputs, which is given once, after the last of them.
    std::erase_if(lines_, [&](const EvidenceLine& line) { return line.is_command && line.text == text; });
    if (!text.empty()) lines_.push_back({text, true});
  }

  bool empty() const { return lines_.empty(); }
  std::vector<EvidenceLine> take() { return std::move(lines_); }

 private:
  std::vector<EvidenceLine> lines_;
};

const Sample* first_with_verdict(const Figures& figures, std::string_view verdict) {
  const auto found = std::ranges::find(figures.worst, verdict, &Sample::verdict);
  return found == figures.worst.end() ? nullptr : &*found;
}

// An input for each known failure, or else the largest error.
void add_known_or_worst(ReproductionLines& lines, const CaseResult& result, const Report& run) {
  std::set<std::string> reasons;
  for (const RegionResult& region : result.regions) {
    const Sample* sample = first_with_verdict(region.figures, "known");
    if (sample != nullptr && region.known_failure &&
        reasons.insert(region.known_failure->known_failure).second)
      lines.sample(fmt::format("Known failure \"{}\"", region.known_failure->known_failure), *sample, result,
                   run);
  }
  if (!lines.empty()) return;
  // A diff keeps no inputs by region.
  if (const Sample* failure = first_with_verdict(result.figures, "fail")) {
    lines.sample("Failure", *failure, result, run);
  } else if (const Sample* known = first_with_verdict(result.figures, "known")) {
    lines.sample("Known failure", *known, result, run);
  } else if (!result.figures.worst.empty() && result.figures.known == 0 && !result.is_red()) {
    lines.sample("The largest error", result.figures.worst.front(), result, run);
  }
}

std::size_t cell_of_input(const Cells& cells, const std::vector<std::string>& args) {
  return CellGrid::named(cells.grid).cell_of(args.empty() ? 0 : std::strtod(args.front().c_str(), nullptr));
}

// Whether the input is in the range that a comparison's reason names.
bool is_where_reason_says(const Item& item, const std::vector<std::string>& args) {
  if (item.after == nullptr || !item.after->cells) return false;
  return item.comparison->cell == cell_of_input(*item.after->cells, args);
}

// Whether the other run is sure to have done better at a listed input. Its cells hold only the fixed inputs,
// so they say nothing of one that a search may have found.
bool did_better_at(const CaseResult& other, const Sample& sample, const CaseResult& own) {
  const auto same = std::ranges::find(other.figures.worst, sample.eval_args, &Sample::eval_args);
  if (same != other.figures.worst.end())
    return same->mismatch.empty() && (!sample.mismatch.empty() || same->ulp < sample.ulp);
  if (!other.ran() || other.input_digest != own.input_digest || other.exhaustive != own.exhaustive)
    return false;
  double largest = other.figures.max_ulp;
  std::uint64_t mismatches = sum_of(other.figures.mismatches) + sum_of(other.figures.allowed_mismatches);
  std::uint64_t flushed = other.figures.flushed;
  if (other.cells && !own.search) {
    const std::size_t cell = cell_of_input(*other.cells, sample.args);
    largest = other.cells->max_ulp[cell];
    mismatches = other.cells->mismatches_in(cell);
    flushed = count_in(other.cells->flushed, cell);
  }
  if (mismatches != 0) return false;
  // A cell's error is rounded to five digits, and a flushed output has none.
  return !sample.mismatch.empty() || (flushed == 0 && sample.ulp > largest * 1.0001 + ranking_noise);
}

std::string output_text(const ComparedOutput& output) {
  return output.mismatch.empty() ? fmt::format("{:.4g} ulp", output.ulp) : output.mismatch + " mismatch";
}

// Returns the input that it describes, if there is one.
const std::vector<std::string>* describe_changed_input(ReproductionLines& lines, const Item& item) {
  const Comparison& comparison = *item.comparison;
  if (comparison.inputs && !comparison.inputs->worst.empty()) {
    const ChangedInput& input =
        *std::ranges::max_element(comparison.inputs->worst, {}, [&](const ChangedInput& each) {
          return std::pair(each.change == comparison.change, is_where_reason_says(item, each.args));
        });
    lines.say(fmt::format("An input that got {}: {} became {} at ({})",
                          input.change == Change::changed ? "other bits" : name_of(input.change),
                          output_text(input.before), output_text(input.after), fmt::join(input.args, ", ")));
    return &input.args;
  }

  // The runs were not side by side, so only their lists of worst inputs can show one.
  const bool is_worse = comparison.change == Change::worse;
  if (item.before == nullptr || item.after == nullptr || item.after->tensor) return nullptr;
  if (!is_worse && comparison.change != Change::better) return nullptr;
  const CaseResult& loser = is_worse ? *item.after : *item.before;
  const CaseResult& winner = is_worse ? *item.before : *item.after;
  const Sample* chosen = nullptr;
  for (const Sample& sample : loser.figures.worst) {
    if (!did_better_at(winner, sample, loser)) continue;
    if (chosen == nullptr ||
        (!is_where_reason_says(item, chosen->args) && is_where_reason_says(item, sample.args)))
      chosen = &sample;
  }
  if (chosen == nullptr) return nullptr;
  lines.say(fmt::format("An input that got {}: the {} run has {} at ({})", name_of(comparison.change),
                        is_worse ? "new" : "old", describe_error(*chosen), fmt::join(chosen->args, ", ")));
  return &chosen->eval_args;
}

}  // namespace

std::vector<EvidenceLine> how_to_reproduce(const Item& item, const View& view) {
  ReproductionLines lines;
  if (!view.is_diff) {
    // The evidence has the inputs of a red case, and ends with the command that runs any case.
    if (!item.after->is_red()) add_known_or_worst(lines, *item.after, *view.after);
    for (const EvidenceLine& line : item.evidence) {
      if (line.is_command) {
        if (&line == &item.evidence.back() && !is_users_own(item.id)) lines.say("The whole case:");
        lines.command(line.text);
      } else {
        lines.say(with_argument_names(line.text, argument_names_of(*item.after)));
      }
    }
    return lines.take();
  }

  if (item.comparison->change == Change::identical && item.after != nullptr) {
    add_known_or_worst(lines, *item.after, *view.after);
  } else if (const std::vector<std::string>* args = describe_changed_input(lines, item)) {
    for (const Report* run : {view.before, view.after}) lines.eval(item.id, *args, *run);
    if (item.comparison->cell && !is_where_reason_says(item, *args))
      lines.say("This input is outside the range that the reason names. The diff lists none inside it.");
    return lines.take();
  } else if (!item.comparison->ranges.empty()) {
    lines.say("The reports list no input that shows this change. A diff of the two backends would find one.");
  }
  for (const EvidenceLine& line : item.evidence) {
    if (line.is_command) lines.command(line.text);
  }
  return lines.take();
}

}  // namespace ulpgate::reports
