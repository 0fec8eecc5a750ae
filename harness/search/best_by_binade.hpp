// Chooses the finds near which a search goes on.
//
// To follow only the largest errors so far would go wrong. A place that is sampled more has luckier finds, so
// it would be sampled still more, and would crowd out a place whose errors are really larger. So finds
// compete only within a group, which is roughly a binade of the first argument (see BinadeKey), and all the
// groups that a round follows get an equal share of its windows.
#pragma once

#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "harness/compare/certify.hpp"

namespace ulpgate::harness {

// A group that is still followed.
struct Parent {
  std::vector<Point> finds;  // its best, near which the next round places its windows
  double largest_ulp = 0;
};
using Parents = std::vector<Parent>;

class BestByBinade {
 public:
  // With `splitting_bits`, each binade is split into that power of two of groups.
  BestByBinade(const Case& subject, const budgets::Budget& budget, int splitting_bits)
      : subject_(subject), budget_(budget), splitting_bits_(splitting_bits) {}

  // Only misrounded results count, and each once.
  //
  // A window's largest error owes much to luck, more than good places differ. The mean of the largest errors
  // of its parts is much steadier, so that ranks the latest finds. It is `typical_share` of the find's error.
  void add(const JudgedOutput& find, double typical_share = 1);
  bool empty() const { return binades_.empty(); }

  // The `count` best groups, taken from the budget's regions in turn. A turn is always completed, so there
  // may be a few more, and no region is left out. Each gives its best find so far, and the best sixteenth of
  // its finds since the last call. While `count` is large, a region's subnormal results take a turn of their
  // own.
  Parents select(std::size_t count);

 private:
  struct Scored {
    double score = 0;
    Point point{};

    auto operator<=>(const Scored&) const = default;
  };
  struct BinadeBest {
    Scored best;
    double largest_ulp = 0;
    std::vector<Scored> latest;
  };
  // A group: the region, the first argument's sign and exponent, and whether the result is subnormal.
  using BinadeKey = std::tuple<budgets::Region, Bits, bool>;

  const Case& subject_;
  const budgets::Budget& budget_;
  int splitting_bits_;
  std::map<BinadeKey, BinadeBest> binades_;
  std::set<Point> parents_so_far_;
};

}  // namespace ulpgate::harness
