// Runs a case's kernel on a list of inputs, at several places in its arrays where that may matter.
//
// Code that writes its own loop has a path for whole vectors or blocks, and another for the tail that they
// leave. It may also skip an element of an array that it allocated, which may then hold the right result from
// an earlier call. So such a kernel is given the inputs again, in another order and in arrays of other
// lengths, and each input is judged by the worst output that it got.
#pragma once

#include <span>
#include <vector>

#include "harness/backend/evaluate.hpp"
#include "harness/compare/certify.hpp"

namespace ulpgate::harness {

// For every vector or block of up to 2^14 elements, the first two leave the longest tail and the shortest.
// Nearly all of the third is a tail.
constexpr std::array<std::size_t, 3> lengths_with_tails{(1 << 14) - 1, (1 << 14) + 1, 6};
// A function of an array library gets a longer call at the far end of the longest array that it ever gets.
constexpr std::size_t middling_length = 1 << 16;

struct WorstOutputs : Outputs {
  std::vector<std::size_t> from_elsewhere;  // the inputs whose worst output was not their first

  void warn_in(reports::CaseResult& result) const;
};

WorstOutputs evaluate_case(const Backend& backend, const Kernel& kernel, const Case& subject,
                           const budgets::Budget& budget, std::span<const Point> points);

}  // namespace ulpgate::harness
