// The shipped budgets, with the user's laid over them.
#pragma once

#include "budgets/overlay.hpp"
#include "gate/observer.hpp"
#include "gate/options.hpp"

namespace ulpgate::gate {

class BudgetFiles {
 public:
  // Throws BadInput, also for an entry that fits no case of the catalogue and none of the user's `own`.
  explicit BudgetFiles(const std::vector<std::string>& user_files = {}, const CaseList& own = {});

  const std::vector<budgets::Entry>& entries() const { return entries_; }
  std::vector<budgets::Entry> of_the_user() const {
    return {entries_.begin() + static_cast<std::ptrdiff_t>(shipped_), entries_.end()};
  }

  // Says which of the user's entries loosen a shipped limit of these cases, and which do nothing.
  void explain(const CaseList& cases, const reports::BackendDescription& backend,
               RunObserver& observer) const;
  // The same for budgets that were put together elsewhere.
  void explain(const budgets::Overlay& overlay, const budgets::Toolchain& toolchain,
               RunObserver& observer) const;

 private:
  std::vector<budgets::Entry> entries_;
  std::size_t shipped_;
};

}  // namespace ulpgate::gate
