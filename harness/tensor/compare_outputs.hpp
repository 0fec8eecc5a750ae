// Holds every output of one call to the reference and the budget.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "harness/compare/tally.hpp"
#include "harness/tensor/device_operands.hpp"
#include "harness/tensor/trial.hpp"

namespace ulpgate::harness::tensor {

// The two entries of the budget that apply to a shape: its limit, and the ceiling of a known failure. Either
// may be empty. (These are not the terms of a sum.)
struct BudgetEntries {
  budgets::Entry promise;
  budgets::Entry ceiling;
  // For the selftest. A mean and a transform have a bound even on exact data, so an output that is one step
  // off may rightly pass. That bound is known only while outputs are compared, so this asks for the first
  // output to be moved past it there.
  bool push_past_bound = false;
};

struct CallFindings {
  Tally tally;
  std::optional<double> bound_share;
  std::uint64_t vacuous = 0;  // outputs whose bound is as large as the sum of their terms' sizes
  double largest_loss = 0;    // the largest error in a mean, or in an output that the type could hold exactly
  Bits digest = 0;
};

// Judges every output of the kernel's latest call, whose data `trial` describes.
CallFindings judge_call(const DeviceOperands& on_device, const Problem& problem, Type type,
                        const BudgetEntries& terms, const Trial& trial);

// For the one output of a problem whose inputs the host does not have.
CallFindings judge_alone(Bits got, const references::Folded& truth, const Problem& problem, Type type,
                         const BudgetEntries& terms, const Trial& trial);

// The same digest, with nothing judged.
Bits digest_of_outputs(const DeviceOperands& on_device, const Problem& problem, Type type);

// Keeps the first few failing and known elements, and the one with the largest error in ulps.
void add_to(Tally& total, const Tally& more);

}  // namespace ulpgate::harness::tensor
