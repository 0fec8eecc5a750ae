// Holds the outputs of one call to their expectation.
#pragma once

#include <stop_token>

#include "harness/operations/expectation.hpp"
#include "harness/tensor/compare_outputs.hpp"

namespace ulpgate::harness::operations {

// How far `got` is from the truth, as a share of what is allowed: at most 1 if it is right, and infinite for
// a mismatch. The result's own rounding is taken off first, so the share shows the kernel's arithmetic.
double share_of_bound(const Expected& expected, double got, Format result);

struct Element {
  std::int64_t index = 0;  // in C's order
  double got = 0;
  Expected expected;
  Judgement judgement;
};

struct CallComparison {
  Tally tally;
  double bound_share = 0;
  std::uint64_t weakly_checked = 0;  // outputs that kept to a bound which says little
  Bits exact_digest = 0;             // of the outputs that no order of summation changes
  Bits digest = 0;
  std::optional<Element> failed;   // the first
  std::optional<Element> excused;  // the first under a known failure
  std::optional<Element> worst;    // in ulps, of the others
};

// Errors in ulps are taken only if `in_ulps` says that they mean something.
CallComparison compare_call(const Problem& problem, const Operands& operands, std::span<const double> outputs,
                            const tensor::BudgetEntries& entries, bool in_ulps, const std::stop_token& stop);

// `call` says which shape and data it is from.
reports::Sample sample_of(const Element& element, const Problem& problem, const Shape& output_shape,
                          const std::string& call);

}  // namespace ulpgate::harness::operations
