// From what was judged in each region of a budget to a case's figures. Every way of judging ends here.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "budgets/budget.hpp"
#include "harness/compare/tally.hpp"
#include "reports/report.hpp"
#include "screens/judge.hpp"

namespace ulpgate::harness {

// All that was judged of a case.
struct Tallies {
  std::map<budgets::Region, Tally> regions;
  std::vector<reports::Sample> worst{};  // of all the regions together
  std::uint64_t broken_guards = 0;
  bool exhaustive = false;
  std::map<std::string, std::uint64_t> left_out{};
};

// In the order of Verdict.
constexpr std::array<std::string_view, 8> verdict_names{"within", "unbounded", "allowed",   "flushed",
                                                        "known",  "fail",      "undecided", "left_out"};

reports::CaseResult conclusion(const std::string& id, const budgets::Budget& budget, const Tallies& tallies);

}  // namespace ulpgate::harness
