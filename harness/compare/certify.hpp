// Judges outputs against the reference, on all cores.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "budgets/budget.hpp"
#include "harness/case.hpp"
#include "screens/counts.hpp"

namespace ulpgate::harness {

struct JudgedOutput {
  Point point{};
  Bits got = 0;
  budgets::Region region;
  Judgement judgement;
  std::optional<Exact> truth;
  bool out_of_reach = false;      // of the reference: only NaN and the range were checked
  bool is_indeterminate = false;  // it is left out because a formula has no value here, and not by a range
};

std::vector<Point> points_of(std::span<const JudgedOutput> inputs);

// Fills in only the points and their truth.
std::vector<JudgedOutput> ask_reference(const Case& subject, std::span<const Point> points);

// Fills in the rest.
void judge_output(const Case& subject, const budgets::Budget& budget, Bits got, JudgedOutput& judged);

// Both steps.
std::vector<JudgedOutput> certify(const Case& subject, const budgets::Budget& budget,
                                  std::span<const Point> points, std::span<const Bits> outputs);

}  // namespace ulpgate::harness
