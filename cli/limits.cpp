#include "cli/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/notice.hpp"
#include "text/matching.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

double bound_of(const char* flag, std::optional<double> given) {
  if (given && !(*given >= 0 && *given < largest_figure))
    throw BadInput(fmt::format("{} takes a number from 0 to under 1e300", flag));
  return given.value_or(Limit::unset);
}

Limit limit_of_flags(const Options& options) {
  const Limit limit{.max_ulp = bound_of("--max-ulp", options.max_ulp),
                    .max_steps = bound_of("--max-steps", options.max_steps),
                    .max_abs = bound_of("--max-abs", options.max_abs),
                    .max_rel = bound_of("--max-rel", options.max_rel),
                    .allow_ftz = options.allow_ftz};
  if (limit.max_steps != std::floor(limit.max_steps))
    throw BadInput("--max-steps takes a whole number; --max-ulp takes fractions");
  return limit;
}

Cases subjects_of(const std::vector<OwnCase>& own) {
  Cases cases;
  for (const OwnCase& each : own) cases.push_back(each.subject);
  return cases;
}

budgets::Entry entry_of_user(const Limit& limit, std::string source, std::string origin) {
  budgets::Entry entry;
  entry.limit = limit;
  entry.basis = limit.is_bounded() ? budgets::Basis::user : budgets::Basis::none;
  entry.source = std::move(source);
  entry.origin = std::move(origin);
  entry.author = budgets::Author::flags_or_check;
  return entry;
}

std::vector<std::string> globs_in(const std::vector<budgets::Entry>& entries) {
  std::vector<std::string> globs;
  for (const budgets::Entry& entry : entries)
    globs.insert(globs.end(), entry.cases.begin(), entry.cases.end());
  return globs;
}

}  // namespace

Limits::Limits(const Options& options, std::vector<OwnCase> own)
    : flags_(limit_of_flags(options)),
      file_of_checks_(options.files.empty() ? "" : options.files.front()),
      own_(std::move(own)),
      files_(options.budgets, subjects_of(own_)) {
  if (options.budgets.empty()) return;
  const std::vector<std::string> globs = globs_in(files_.of_the_user());
  if (std::ranges::any_of(own_, [&](const OwnCase& each) { return matches_any(globs, each.subject->id); }))
    return;
  const std::string& id = own_.front().subject->id;
  throw BadInput(fmt::format("no entry of the budget files is for {}{}{}", id,
                             own_.size() == 1 ? "" : ", or for the other cases",
                             globs.empty() ? "" : "; " + nearest(id, globs)));
}

std::vector<budgets::Entry> Limits::entries_for(const std::string& id,
                                                const budgets::Toolchain& toolchain) const {
  const Limit& listed =
      std::ranges::find(own_, id, [](const OwnCase& each) { return each.subject->id; })->listed;
  const bool allow_ftz = flags_.allow_ftz || listed.allow_ftz;
  std::vector<budgets::Entry> entries = budgets::entries_for(id, toolchain, files_.of_the_user());
  if (flags_.is_bounded()) {
    const auto is_for_all_inputs = [](const budgets::Entry& each) {
      return each.ranges.empty() && !each.is_known_failure();
    };
    entries.insert(std::find_if(entries.rbegin(), entries.rend(), is_for_all_inputs).base(),
                   entry_of_user(flags_, "the command line", "the limit on the command line"));
  }
  if (listed.is_bounded() || allow_ftz) {
    entries.insert(
        entries.begin(),
        entry_of_user(listed, listed.is_bounded() || listed.allow_ftz ? file_of_checks_ : "the command line",
                      fmt::format("{}: the limit of {}", file_of_checks_, id)));
  }
  for (budgets::Entry& entry : entries) entry.limit.allow_ftz |= allow_ftz && !entry.is_known_failure();
  return entries;
}

budgets::Budget Limits::budget_for(const std::string& id, const budgets::Toolchain& toolchain) const {
  return budgets::budget_from(entries_for(id, toolchain));
}

// One budget file may serve all of a project's commands, so these are no errors. But each may be a typing
// mistake.
void Limits::note_globs_that_match_nothing() const {
  std::vector<std::string> ids;
  for (const OwnCase& each : own_) ids.push_back(each.subject->id);
  const std::string command = ids.front().substr(0, ids.front().find('/') + 1);
  for (const budgets::Entry& entry : files_.of_the_user()) {
    for (const std::string& glob : entry.cases) {
      if (!glob.starts_with(command) ||
          std::ranges::any_of(ids, [&](const std::string& id) { return matches(glob, id); }))
        continue;
      notify("ulpgate: note: {}\n", one_line(fmt::format("{}: '{}' matches no case of this command; {}",
                                                         entry.origin, glob, nearest(glob, ids))));
    }
  }
}

void Limits::explain(const Cases& chosen, const budgets::Toolchain& toolchain) const {
  const std::vector<std::string> globs = globs_in(files_.of_the_user());
  budgets::Overlay overlay;
  for (const harness::Case* each : chosen) {
    const std::vector<budgets::Entry> entries = entries_for(each->id, toolchain);
    overlay.add(each->id, each->signature, entries);
    const auto says_nothing = [](const budgets::Entry& entry) {
      return entry.basis == budgets::Basis::none || entry.is_known_failure();
    };
    if (globs.empty() || !std::ranges::all_of(entries, says_nothing)) continue;
    if (std::ranges::any_of(entries, &budgets::Entry::is_known_failure))
      throw BadInput(fmt::format(
          "nothing limits {}: a known failure needs a limit under it, such as --max-ulp", each->id));
    throw BadInput(
        matches_any(globs, each->id)
            ? fmt::format("the budget files' entries for {} are for another platform, compiler or library{}",
                          each->id,
                          toolchain.platform == budgets::platform_of_files ? ", and a file has none" : "")
            : fmt::format("nothing limits {}: no entry of the budget files is for it; {}", each->id,
                          nearest(each->id, globs)));
  }
  note_globs_that_match_nothing();
  files_.explain(overlay, toolchain);
}

}  // namespace ulpgate::cli
