// Collects what a comparison finds, and keeps the most telling finding of each sort.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "reports/comparison.hpp"

namespace ulpgate::reports {

class Differences {
 public:
  // `incomparable` is for a doubt: something that may have got worse, where the reports cannot show it.
  // Of findings of one size, the first is kept.
  void add(Change change, std::string why, double size = 0, std::optional<ErrorPair> errors = std::nullopt) {
    const auto [kept, is_first] = kept_.try_emplace(change, Difference{size, why, errors});
    if (!is_first && size > kept->second.size) kept->second = {size, std::move(why), errors};
  }
  void add(const Differences& more) {
    for (const auto& [change, finding] : more.kept_) add(change, finding.why, finding.size, finding.errors);
  }

  // No improvement makes up for a regression, or for a doubt.
  Comparison outcome() const {
    for (const Change change : {Change::worse, Change::incomparable, Change::better}) {
      if (const auto found = kept_.find(change); found != kept_.end())
        return {change, found->second.why, found->second.errors};
    }
    return {Change::changed};
  }

 private:
  struct Difference {
    double size;
    std::string why;
    std::optional<ErrorPair> errors;
  };

  std::map<Change, Difference> kept_;
};

}  // namespace ulpgate::reports
