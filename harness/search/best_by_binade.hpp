// Where a search looks next. Finds compete only within their niche, and niches get equal shares while they
// last: a place that is sampled more has luckier finds, and would otherwise crowd out a better one.
#pragma once

#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "harness/compare/certify.hpp"

namespace ulpgate::harness {

// The best finds of each niche that is still in the running.
using Parents = std::vector<std::vector<Point>>;

class BestByBinade {
 public:
  BestByBinade(const Case& subject, const budgets::Budget& budget) : subject_(subject), budget_(budget) {}

  // Only misrounded results count, and each once.
  void add(const JudgedOutput& find);
  bool empty() const { return binades_.empty(); }

  // The `count` best niches, taken from the budget's regions in turn. Starts their next generation.
  Parents select(std::size_t count);

 private:
  struct Scored {
    double score = 0;
    Point point{};

    auto operator<=>(const Scored&) const = default;
  };
  struct BinadeBest {
    Scored best;
    std::vector<Scored> latest;
  };
  // The first argument's sign and exponent, and whether the result is subnormal.
  using BinadeKey = std::tuple<budgets::Region, Bits, bool>;

  const Case& subject_;
  const budgets::Budget& budget_;
  std::map<BinadeKey, BinadeBest> binades_;
  std::set<Point> parents_so_far_;
};

}  // namespace ulpgate::harness
