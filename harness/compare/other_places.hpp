// Runs a case's kernel on a list of inputs, at several places in its arrays where that may matter.
//
// Code that writes its own loop has a path for whole vectors or blocks, and another for the tail that they
// leave. It may also skip an element of an array that it allocated, which may then hold the right result from
// an earlier call. So such a kernel is given the inputs again, in another order and in arrays of odd lengths,
// and each input is judged by the worst output that it got.
#pragma once

#include <span>
#include <vector>

#include "harness/backend/evaluate.hpp"
#include "harness/compare/certify.hpp"

namespace ulpgate::harness {

// The first leaves a tail for every block of up to 2^14 elements, and nearly all of the second is a tail.
constexpr std::size_t long_odd_length = (1 << 14) - 1;
constexpr std::size_t short_odd_length = 7;

struct WorstOutputs : Outputs {
  std::vector<std::size_t> from_elsewhere;  // the inputs whose worst output was not their first

  void warn_in(reports::CaseResult& result) const;
};

WorstOutputs evaluate_case(const Backend& backend, const Kernel& kernel, const Case& subject,
                           const budgets::Budget& budget, std::span<const Point> points);

}  // namespace ulpgate::harness
