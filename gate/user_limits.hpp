// What a user's own cases are held to: a limit for all of them, a file of checks, and budget files.
#pragma once

#include "gate/budget_files.hpp"

namespace ulpgate::gate {

// No shipped budget applies: vendors promise nothing of a user's code, and the floor is not asked for.
class UserLimits {
 public:
  // Reads the options' limit and budgets. `listed` has the limits that `file_of_checks` gives, by case.
  // Throws BadInput, also for budget files that name none of the cases.
  UserLimits(const GateOptions& options, CaseList cases, std::string file_of_checks,
             std::map<std::string, Limit> listed = {});

  // A file of checks is lowest, and budget files lie on it. The flags take the place of what either says of
  // all inputs; a budget file's later ranges and known failures stay on top.
  budgets::Budget budget_for(const std::string& id, const budgets::Toolchain& toolchain) const {
    return budgets::budget_from(entries_for(id, toolchain));
  }

  // Throws BadInput if budget files were given and leave one of the chosen cases with nothing. Otherwise it
  // says which of the user's limits are loosened or dropped.
  void explain(const CaseSelection& selection, const budgets::Toolchain& toolchain,
               RunObserver& observer) const;

 private:
  std::vector<budgets::Entry> entries_for(const std::string& id, const budgets::Toolchain& toolchain) const;
  void refuse_tolerances(const harness::Case& operation) const;
  void note_globs_that_match_nothing(RunObserver& observer) const;

  Limit flags_;
  std::string flags_source_;
  CaseList cases_;
  std::string file_of_checks_;
  std::map<std::string, Limit> listed_;
  BudgetFiles files_;
};

}  // namespace ulpgate::gate
