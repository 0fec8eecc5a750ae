// What a user's own cases are held to: the limit flags, a file of checks, and --budgets. A Gate adds
// --baseline.
#pragma once

#include <string>
#include <vector>

#include "budgets/budget.hpp"
#include "cli/budget_files.hpp"
#include "cli/session.hpp"

namespace ulpgate::cli {

// A case that the command made, and the limit that a file of checks gives it.
struct OwnCase {
  const harness::Case* subject;
  Limit listed{};
};

// No shipped budget applies: vendors promise nothing of a user's code, and the floor is not asked for.
class Limits {
 public:
  // Throws BadInput, also for budget files that name none of the cases.
  Limits(const Options& options, std::vector<OwnCase> own);

  // A file of checks is lowest, and budget files lie on it. The flags take the place of what either says of
  // all inputs; a budget file's later ranges and known failures stay on top.
  budgets::Budget budget_for(const std::string& id, const budgets::Toolchain& toolchain) const;

  // Throws BadInput if budget files were given and leave one of these cases with nothing. Otherwise it says
  // which of the user's limits are loosened or dropped.
  void explain(const Cases& chosen, const budgets::Toolchain& toolchain) const;

  const BudgetFiles& files() const { return files_; }

 private:
  std::vector<budgets::Entry> entries_for(const std::string& id, const budgets::Toolchain& toolchain) const;
  void note_globs_that_match_nothing() const;

  Limit flags_;
  std::string file_of_checks_;
  std::vector<OwnCase> own_;
  BudgetFiles files_;
};

}  // namespace ulpgate::cli
