#include "reports/answer/answer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reports/compare/conditions.hpp"
#include "reports/compare/over_limit.hpp"
#include "reports/probe_words.hpp"
#include "reports/wording.hpp"

namespace ulpgate::reports {
namespace {

std::vector<std::string> arithmetic_changes(const Diff& diff) {
  std::vector<std::string> changes;
  const std::map<std::string, bool>& before = diff.before.backend.arithmetic;
  const std::map<std::string, bool>& after = diff.after.backend.arithmetic;
  for (const ProbeWords& words : probe_words) {
    if (before.contains(words.key) && after.contains(words.key) &&
        before.at(words.key) != after.at(words.key))
      changes.emplace_back(after.at(words.key) ? words.if_gained : words.if_lost);
  }
  return changes;
}

// "1 is", "2 are".
std::string counted(std::size_t count, const char* one, const char* many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

// "a, b and c"
std::string in_a_sentence(std::vector<std::string> parts) {
  if (parts.size() < 2) return parts.empty() ? "" : parts.front();
  const std::string last = std::move(parts.back());
  parts.pop_back();
  return fmt::format("{} and {}", fmt::join(parts, ", "), last);
}

Change kind_of(const DiffRow& row) { return row.change->comparison.change; }
bool has_status(const DiffRow& row, Status status) {
  return row.change->after && row.change->after->status == status;
}
bool ran_now(const DiffRow& row) { return row.change->after && row.change->after->ran(); }

bool allows_flushing(const CaseResult& result) {
  return std::ranges::all_of(result.all_regions(), [](const RegionResult& region) {
    return region.budget && region.budget->limit.allow_ftz;
  });
}

class AnswerWriter {
 public:
  explicit AnswerWriter(const Diff& diff) : diff_(diff), arithmetic_(arithmetic_changes(diff)) {}

  DiffAnswer write() {
    answer_.rows = rows_of(diff_);
    std::ranges::copy_if(answer_.rows, std::back_inserter(answer_.group), &DiffRow::only_subnormals);
    if (answer_.group.size() < 2) answer_.group.clear();
    write_headline();
    const std::vector<std::string> emulated = emulation();
    if (!emulated.empty()) answer_.headline += " (emulated)";
    add_note("emulated", emulated);
    add_note("bounds", bounds());
    add_note("arithmetic", arithmetic());
    add_note("subnormals", subnormals());
    add_note("worst", moved_most([](const DiffRow& row) {
               return row.severity == Severity::broken || kind_of(row) == Change::worse;
             }));
    add_note("best", moved_most([](const DiffRow& row) {
               return row.severity == Severity::none && kind_of(row) == Change::better;
             }));
    add_note("next", next_step());
    return std::move(answer_);
  }

 private:
  std::size_t count(const auto& is_wanted) const { return std::ranges::count_if(answer_.rows, is_wanted); }
  std::size_t count_of(Severity severity) const {
    return std::ranges::count(answer_.rows, severity, &DiffRow::severity);
  }
  void add_note(const char* topic, const std::vector<std::string>& sentences) {
    if (!sentences.empty()) answer_.notes.push_back({topic, fmt::format("{}.", fmt::join(sentences, ". "))});
  }

  // Whatever keeps the answer from being that the bounds hold, beside the broken cases.
  std::vector<std::string> reservations() const {
    std::vector<std::string> parts;
    const auto add = [&](const char* one, const char* many, const auto& is_wanted) {
      const std::size_t found =
          count([&](const DiffRow& row) { return row.severity != Severity::broken && is_wanted(row); });
      if (found != 0) parts.push_back(counted(found, one, many));
    };
    const auto fails = [&](const DiffRow& row) {
      return row.change->after && fails_by_itself(*row.change->after, diff_.after);
    };
    const auto failed = [&](const DiffRow& row) {
      return row.change->before && fails_by_itself(*row.change->before, diff_.before);
    };
    add("still fails", "still fail", [&](const DiffRow& row) { return fails(row) && failed(row); });
    add("now fails with the same bits", "now fail with the same bits",
        [&](const DiffRow& row) { return fails(row) && !failed(row); });
    add("is still an error", "are still errors",
        [](const DiffRow& row) { return has_status(row, Status::error); });
    add("is worse and not shown to keep a limit", "are worse and not shown to keep a limit",
        [](const DiffRow& row) {
          return row.severity == Severity::unproven && kind_of(row) == Change::worse;
        });
    add("keeps its limit under only some of the emulator's models",
        "keep their limits under only some of the emulator's models", [&](const DiffRow& row) {
          return row.change->after && row.change->after->depends_on_model && !fails(row) &&
                 kind_of(row) != Change::incomparable;
        });
    add("was removed", "were removed", [](const DiffRow& row) { return kind_of(row) == Change::removed; });
    add("is incomparable", "are incomparable",
        [](const DiffRow& row) { return kind_of(row) == Change::incomparable; });
    return parts;
  }

  std::size_t without_limit() const {
    return count([](const DiffRow& row) { return ran_now(row) && wholly_lacks_limit(*row.change->after); });
  }

  std::size_t broken_in_group() const {
    return std::ranges::count(answer_.group, Severity::broken, &DiffRow::severity);
  }

  void write_headline() {
    std::string& text = answer_.headline;
    if (!diff_.is_complete() || diff_.cases.empty()) {
      text = diff_.is_complete() ? "nothing was compared" : "a run was interrupted";
      return;
    }
    const std::string all = counted(diff_.cases.size(), "case", "cases");
    const std::string doubts = in_a_sentence(reservations());
    const std::size_t broken = count_of(Severity::broken);
    if (broken != 0) {
      text = fmt::format("{} of {} {} newly broken", broken, all, broken == 1 ? "is" : "are");
      if (const std::size_t grouped = broken_in_group(); grouped != 0)
        text += fmt::format(", {}only at subnormals",
                            grouped == broken ? "" : fmt::format("{} of them ", grouped));
      if (!doubts.empty()) text += "; " + doubts;
    } else if (!doubts.empty()) {
      text = fmt::format("of {}, none is shown to be newly broken, but {}", all, doubts);
    } else if (without_limit() == diff_.cases.size()) {
      text = fmt::format("no limit applies to the {}", all);
    } else {
      answer_.bounds_hold = true;
      const std::size_t known = count([](const DiffRow& row) { return has_status(row, Status::known); });
      text = fmt::format("the bounds still hold in {}",
                         counted(diff_.cases.size() - without_limit(), "case", "cases"));
      if (known != 0) text += fmt::format(", but for the known failures of {}", known);
      const std::size_t relimited = count([](const DiffRow& row) {
        const CaseChange& change = *row.change;
        return kind_of(row) == Change::worse && change.before && change.after &&
               !conditions_of(*change.before, *change.after, 0).same_promises;
      });
      if (relimited != 0) text += fmt::format(", though the limit of {} has changed", relimited);
    }
    if (const std::size_t traded = count_of(Severity::within_budget); traded != 0)
      text += fmt::format("; {} worse within budget", counted(traded, "is", "are"));
    const bool same_bits = diff_.count(Change::identical) == diff_.cases.size();
    if (same_bits) text += "; the bits are the same";
    if (arithmetic_.empty()) return;
    text += same_bits ? ", but " : "; ";
    text += arithmetic_.size() == 1 ? arithmetic_.front() : "the arithmetic changed";
  }

  std::vector<std::string> bounds() const {
    std::vector<std::string> sentences;
    const std::size_t traded = count_of(Severity::within_budget);
    std::vector<std::string> remarks;
    const auto remark = [&](const char* one, const char* many, const auto& is_wanted) {
      const std::size_t found = count([&](const DiffRow& row) {
        return row.severity == Severity::within_budget && is_wanted(*row.change->before, *row.change->after);
      });
      if (found != 0) remarks.push_back(counted(found, one, many));
    };
    remark("has a smaller largest error than before", "have a smaller largest error than before",
           [](const CaseResult& before, const CaseResult& after) {
             return after.figures.max_ulp < before.figures.max_ulp;
           });
    remark("has another limit than before", "have other limits than before",
           [](const CaseResult& before, const CaseResult& after) {
             return !conditions_of(before, after, 0).same_promises;
           });
    remark("is held only to the floor", "are held only to the floor",
           [](const CaseResult& /*before*/, const CaseResult& after) { return is_held_to_the_floor(after); });
    if (!remarks.empty()) {
      sentences.push_back(fmt::format("Of the {} worse within budget, {}",
                                      counted(traded, "case that is", "cases that are"),
                                      in_a_sentence(remarks)));
    }
    if (const std::size_t free = without_limit(); free != 0 && free != diff_.cases.size())
      sentences.push_back(counted(free, "case has no limit", "cases have no limit"));
    return sentences;
  }

  std::vector<std::string> emulation() const {
    const bool is_old_emulated = !diff_.before.backend.emulated.empty();
    const bool is_new_emulated = !diff_.after.backend.emulated.empty();
    if (is_old_emulated && is_new_emulated) return {"Both runs are emulated, and neither ran on a GPU"};
    if (!is_old_emulated && !is_new_emulated) return {};
    return {fmt::format("Only the {} run is emulated, so this does not show what changes on real hardware",
                        is_new_emulated ? "new" : "old")};
  }

  std::vector<std::string> arithmetic() const {
    if (!arithmetic_.empty()) {
      return {"Changed: " + in_a_sentence(arithmetic_),
              "That changes the results of your own code, even where no case shows it"};
    }
    const bool old_is_probed = !diff_.before.backend.arithmetic.empty();
    const bool new_is_probed = !diff_.after.backend.arithmetic.empty();
    if (old_is_probed && new_is_probed) return {"Unchanged: " + describe_arithmetic(diff_.after.backend)};
    if (!old_is_probed && !new_is_probed) return {"Neither run probed it"};
    return {fmt::format("The {} run did not probe it", old_is_probed ? "new" : "old")};
  }

  std::vector<std::string> subnormals() const {
    std::vector<std::string> sentences;
    if (!answer_.group.empty())
      sentences.push_back(fmt::format("{} cases are {}", answer_.group.size(), only_at_subnormals));
    const auto flushing_explains = [&](Change kind) {
      return count(
          [&](const DiffRow& row) { return kind_of(row) == kind && row.change->only_flushing == true; });
    };
    if (const std::size_t found = flushing_explains(Change::worse); found != 0)
      sentences.push_back(fmt::format("Flushing alone explains {}, which --allow-ftz would excuse",
                                      counted(found, "case", "cases")));
    if (const std::size_t found = flushing_explains(Change::changed); found != 0)
      sentences.push_back(fmt::format("--allow-ftz excuses {} that flushing alone explains",
                                      counted(found, "case", "cases")));
    return sentences;
  }

  std::vector<std::string> moved_most(const auto& is_wanted) const {
    constexpr std::size_t most_named = 3;
    std::vector<std::string> names;
    for (const DiffRow& row : answer_.rows) {
      if (names.size() == most_named || answer_.is_in_group(row) || !is_wanted(row)) continue;
      const std::string figures =
          row.errors ? fmt::format("{:.4g} to {:.4g} ulp", row.errors->before, row.errors->after)
                     : fmt::format("{:.90}", row.reason);
      names.push_back(fmt::format("{} ({})", row.change->id, figures));
    }
    if (names.empty()) return {};
    return {fmt::format("{}", fmt::join(names, ", "))};
  }

  // Whether flushing may be what made the case worse, although the reports do not show that.
  static bool flushing_is_untested(const DiffRow& row) {
    return kind_of(row) == Change::worse && !row.change->only_flushing && ran_now(row) &&
           !(row.severity == Severity::broken && allows_flushing(*row.change->after));
  }

  std::vector<std::string> next_step() const {
    std::vector<std::string> sentences;
    const std::size_t untested = count(flushing_is_untested);
    if (untested != 0 && (diff_.allow_ftz || diff_.newly_flushes())) {
      sentences.push_back(fmt::format("These reports cannot show whether flushing alone made {} worse",
                                      counted(untested, "case", "cases")));
      const bool lacks_counts = std::ranges::any_of(answer_.rows, [](const DiffRow& row) {
        return flushing_is_untested(row) && !allows_flushing(*row.change->after);
      });
      sentences.emplace_back("To settle that, run: ulpgate diff OLD_BACKEND NEW_BACKEND --allow-ftz");
      if (lacks_counts)
        sentences.emplace_back(
            "On two machines, make both reports with run --allow-ftz, so that flushing breaks no limit");
    }
    const bool only_trades_fail = count(&DiffRow::fails) != 0 && count_of(Severity::within_budget) != 0 &&
                                  count_of(Severity::broken) + count_of(Severity::unproven) == 0;
    if (only_trades_fail && diff_.is_complete())
      sentences.emplace_back("To accept what is worse within budget, use --fail-on broken");
    return sentences;
  }

  const Diff& diff_;
  std::vector<std::string> arithmetic_;
  DiffAnswer answer_;
};

}  // namespace

DiffAnswer answer_of(const Diff& diff) { return AnswerWriter(diff).write(); }

}  // namespace ulpgate::reports
