#include "gate/user_limits.hpp"

#include "gate/allow_flushing.hpp"

namespace ulpgate::gate {
namespace {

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

UserLimits::UserLimits(const GateOptions& options, CaseList cases, std::string file_of_checks,
                       std::map<std::string, Limit> listed)
    : flags_(checked_limit(options.limit, harness::LimitSource::flags)),
      flags_source_(options.limit_source),
      cases_(std::move(cases)),
      file_of_checks_(std::move(file_of_checks)),
      listed_(std::move(listed)),
      files_(options.budgets, cases_) {
  for (const harness::Case* each : cases_) {
    if (each->own_limit) refuse_tolerances(*each);
  }
  if (options.budgets.empty()) return;
  const std::vector<std::string> globs = globs_in(files_.of_the_user());
  if (std::ranges::any_of(cases_, [&](const harness::Case* each) { return matches_any(globs, each->id); }))
    return;
  const std::string& id = cases_.front()->id;
  throw BadInput(fmt::format("no entry of the budget files is for {}{}{}", id,
                             cases_.size() == 1 ? "" : ", or for the other cases",
                             globs.empty() ? "" : "; " + nearest(id, globs)));
}

void UserLimits::refuse_tolerances(const harness::Case& operation) const {
  const auto refuse = [&](const std::string& place) {
    throw BadInput(
        fmt::format("{}: {} is a tensor operation, which takes no tolerance and no allow_ftz; declare its "
                    "arithmetic, as with accumulator_bits",
                    place, operation.id));
  };
  const auto is_given = [](const Limit& limit) { return limit.is_bounded() || limit.allow_ftz; };
  if (is_given(flags_)) refuse(flags_source_);
  if (listed_.contains(operation.id) && is_given(listed_.at(operation.id))) refuse(file_of_checks_);
  for (const budgets::Entry& entry : files_.of_the_user()) {
    if (!entry.is_known_failure() && matches_any(entry.cases, operation.id) &&
        (!entry.arithmetic.is_declared() || is_given(entry.limit)))
      refuse(entry.origin);
  }
}

std::vector<budgets::Entry> UserLimits::entries_for(const std::string& id,
                                                    const budgets::Toolchain& toolchain) const {
  const Limit listed = listed_.contains(id) ? listed_.at(id) : Limit{};
  const bool allow_ftz = flags_.allow_ftz || listed.allow_ftz;
  std::vector<budgets::Entry> entries = budgets::entries_for(id, toolchain, files_.of_the_user());
  const auto replace_limit_of_all_inputs = [&](const budgets::Entry& entry) {
    const auto is_for_all_inputs = [](const budgets::Entry& each) {
      return each.ranges.empty() && !each.is_known_failure();
    };
    entries.insert(std::find_if(entries.rbegin(), entries.rend(), is_for_all_inputs).base(), entry);
  };
  if (flags_.is_bounded())
    replace_limit_of_all_inputs(entry_of_user(flags_, flags_source_, "the limit on " + flags_source_));
  if (std::optional<budgets::Entry> own = (*std::ranges::find(cases_, id, &harness::Case::id))->own_limit) {
    const bool is_in_a_file = !listed_.empty() && !file_of_checks_.empty();
    const bool is_given = own->author != budgets::Author::shipped;
    if (is_given) own->source = is_in_a_file ? file_of_checks_ : flags_source_;
    own->origin = is_given ? "the arithmetic of " + own->source : own->source;
    own->basis = budgets::Basis::user;
    if (is_given && !is_in_a_file) {
      replace_limit_of_all_inputs(*own);
    } else {
      entries.insert(entries.begin(), *own);
    }
  }
  if (listed.is_bounded() || allow_ftz) {
    entries.insert(
        entries.begin(),
        entry_of_user(listed, listed.is_bounded() || listed.allow_ftz ? file_of_checks_ : flags_source_,
                      fmt::format("{}: the limit of {}", file_of_checks_, id)));
  }
  if (allow_ftz) allow_flushing(entries);
  return entries;
}

// One budget file may serve all of a project's commands, so these are no errors. But each may be a typing
// mistake.
void UserLimits::note_globs_that_match_nothing(RunObserver& observer) const {
  std::vector<std::string> ids;
  for (const harness::Case* each : cases_) ids.push_back(each->id);
  const std::string command = ids.front().substr(0, ids.front().find('/') + 1);
  for (const budgets::Entry& entry : files_.of_the_user()) {
    for (const std::string& glob : entry.cases) {
      if (!glob.starts_with(command) ||
          std::ranges::any_of(ids, [&](const std::string& id) { return matches(glob, id); }))
        continue;
      observer.notice(fmt::format("note: {}: '{}' matches no case of this command; {}", entry.origin, glob,
                                  nearest(glob, ids)));
    }
  }
}

void UserLimits::explain(const CaseSelection& selection, const budgets::Toolchain& toolchain,
                         RunObserver& observer) const {
  const std::vector<std::string> globs = globs_in(files_.of_the_user());
  budgets::Overlay overlay;
  for (const harness::Case* each : cases_) {
    if (!selection.chooses(each->id)) continue;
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
  note_globs_that_match_nothing(observer);
  files_.explain(overlay, toolchain, observer);
}

}  // namespace ulpgate::gate
