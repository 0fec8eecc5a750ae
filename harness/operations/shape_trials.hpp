// Tries a kernel at one shape, on every kind of data.
#pragma once

#include <set>

#include "harness/operations/data.hpp"
#include "harness/operations/findings.hpp"
#include "harness/operations/specification.hpp"
#include "harness/procedure.hpp"

namespace ulpgate::harness::operations {

// What the trials of all shapes share.
struct Bench {
  const Specification& specification;
  const budgets::Budget& budget;
  DeviceCaller& caller;
  Mutation mutation;
  std::stop_token stop;
};

// One call, which can be made again from this.
struct Trial {
  std::size_t data = 0;  // among the operation's kinds
  std::int64_t number = 0;
  Layout layout = Layout::contiguous;
};

enum class Coverage : std::uint8_t {
  all_that_fits,  // in the host's memory
  few_places,     // along the first axis, which is far cheaper
};

class ShapeTrials {
 public:
  // It may spend about `spare_work` on further calls.
  ShapeTrials(const Bench& bench, Shape shape, std::int64_t spare_work, tensor::Noise noise,
              Coverage coverage = Coverage::all_that_fits);

  // These throw Refusal and Stopped.
  void run();
  // On these operands alone, which have its shape, in each layout.
  void run_on(const Operands& operands);

  // Empty if that kind of data does not suit the problem.
  Operands operands_for(const Trial& trial) const;
  CallOutput call(const Operands& operands, Layout layout) const;
  CallComparison compare(const Operands& operands, const CallOutput& output, bool in_ulps = false) const;

  const Shape& shape() const { return shape_; }
  const budgets::Arithmetic& declared() const { return entries_.promise.arithmetic; }
  // Otherwise only a few places along the first axis are.
  bool is_judged_whole() const { return places_.empty(); }

  ShapeFindings findings;
  std::vector<Trial> failed;
  std::set<Layout> declined_layouts;
  std::optional<std::vector<std::string_view>> matching_tensor_cores;

 private:
  CallOutput attempt(const Trial& trial, const Operands& operands, const std::string& data, bool in_ulps);
  std::optional<CallOutput> attempt_unless_declined(const Trial& trial, const Operands& operands);
  void note_what_data_show(DataRole role, const Operands& operands, const CallOutput& output);
  void repeat(const Trial& trial, const Operands& operands, const CallOutput& first);
  void try_data(std::size_t data, std::int64_t number);

  const Bench& bench_;
  const Problem& problem_;
  Shape shape_;
  Shape places_;  // along the first axis, if only those are tried
  Shape held_;    // the shape of what the host holds
  budgets::Region region_;
  tensor::BudgetEntries entries_;
  Precision precision_;
  tensor::Noise noise_;
  Runs runs_{};
  Runs peaks_{};
  std::int64_t rounds_ = 1;
  bool has_answered_ = false;
};

}  // namespace ulpgate::harness::operations
