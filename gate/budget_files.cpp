#include "gate/budget_files.hpp"

#include <algorithm>
#include <span>

#include "budgets/file.hpp"
#include "gate/case_toolchain.hpp"
#include "harness/backend/installation.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::gate {
namespace {

void check_against_cases(const budgets::Entry& entry, const CaseList& own) {
  // One file serves all of a project's commands, so it may name users' cases that this one does not have.
  std::vector<std::string> globs = entry.cases;
  std::erase_if(globs, [&](const std::string& glob) {
    return glob.starts_with("judge/") || glob.starts_with("check/") ||
           std::ranges::any_of(own, [&](const harness::Case* each) { return matches(glob, each->id); });
  });
  CaseList cases;
  try {
    if (!globs.empty()) cases = suites::select(globs);
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: key 'cases': {}", entry.origin, error.what()));
  }
  std::ranges::copy_if(own, std::back_inserter(cases),
                       [&](const harness::Case* each) { return matches_any(entry.cases, each->id); });
  for (const harness::Case* each : cases) {
    if (entry.arithmetic.is_declared() && !each->tensor) {
      throw BadInput(
          fmt::format("{}: key 'accumulator_bits': {} is not a reduction, contraction or convolution",
                      entry.origin, each->id));
    }
    for (const budgets::Range& range : entry.ranges) {
      if (range.argument < each->signature.arity) continue;
      throw BadInput(
          fmt::format("{}: key 'range': {} has no argument {}", entry.origin, each->id, range.key()));
    }
  }
}

}  // namespace

BudgetFiles::BudgetFiles(const std::vector<std::string>& user_files, const CaseList& own)
    : entries_(budgets::read_folder(harness::installed_budgets())), shipped_(entries_.size()) {
  for (const std::string& path : user_files) {
    for (budgets::Entry& entry : budgets::read_file(path)) {
      if (!entry.forwards_to.empty())
        throw BadInput(entry.origin + ": key 'forwards_to' is for the shipped budgets; give a limit");
      check_against_cases(entry, own);
      entry.author = budgets::Author::budget_file;
      if (!entry.stands_in_for_a_promise()) entry.basis = budgets::Basis::user;
      entries_.push_back(std::move(entry));
    }
  }
}

void BudgetFiles::explain(const CaseList& cases, const reports::BackendDescription& backend,
                          RunObserver& observer) const {
  if (entries_.size() == shipped_) return;
  budgets::Overlay overlay;
  for (const harness::Case* each : cases) {
    overlay.add(each->id, each->signature,
                budgets::entries_for(each->id, toolchain_for_case(each->id, backend), entries_));
  }
  explain(overlay, backend.toolchain, observer);
}

void BudgetFiles::explain(const budgets::Overlay& overlay, const budgets::Toolchain& toolchain,
                          RunObserver& observer) const {
  for (const std::string& note : overlay.notes()) observer.notice("note: " + note);
  for (const budgets::Entry& entry : std::span(entries_).subspan(shipped_)) {
    const bool for_another_platform =
        !entry.platforms.empty() &&
        std::ranges::find(entry.platforms, toolchain.platform) == entry.platforms.end();
    if (for_another_platform || entry.applies_to(toolchain)) continue;
    observer.notice("note: " + entry.origin + " is for another compiler, flags or library, and is not used");
  }
}

}  // namespace ulpgate::gate
