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
    keep({size, {change, std::move(why), errors}});
  }
  // `cell` is given if all of them were found in that one.
  void add(const Differences& more, std::optional<std::uint64_t> cell = std::nullopt) {
    for (auto [change, difference] : more.kept_) {
      if (cell) difference.found.cell = cell;
      keep(difference);
    }
  }

  // No improvement makes up for a regression, or for a doubt.
  Comparison outcome() const {
    for (const Change change : {Change::worse, Change::incomparable, Change::better}) {
      if (kept_.contains(change)) return kept_.at(change).found;
    }
    return {Change::changed};
  }

 private:
  struct Difference {
    double size;
    Comparison found;
  };

  void keep(const Difference& difference) {
    const auto [kept, is_first] = kept_.try_emplace(difference.found.change, difference);
    if (!is_first && difference.size > kept->second.size) kept->second = difference;
  }

  std::map<Change, Difference> kept_;
};

}  // namespace ulpgate::reports
