// Counts the outputs that differ between two backends, and keeps those with the largest errors.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/compare/digests.hpp"
#include "harness/runner.hpp"
#include "screens/changes.hpp"

namespace ulpgate::harness {

class ChangeCollector {
 public:
  explicit ChangeCollector(const Case& subject) : subject_(subject) {}

  // If `times` is 0, the screen has counted this change already, and it is only a candidate for the lists.
  ChangeDirection add(const Point& point, const KeptOutput& before, const KeptOutput& after,
                      std::uint64_t times);
  void add_count(ChangeDirection direction, std::uint64_t count) {
    counts_.at(static_cast<std::size_t>(direction)) += count;
  }

  // The runner is asked for the truth of the listed inputs, as their case writes it.
  reports::Changes conclude(Runner& runner, std::uint64_t compared) const;

 private:
  struct Listed {
    Point point;
    KeptOutput before;
    KeptOutput after;
  };

  const Case& subject_;
  std::array<std::uint64_t, decided_directions + 1> counts_{};
  std::array<std::vector<Listed>, decided_directions> lists_;
};

}  // namespace ulpgate::harness
