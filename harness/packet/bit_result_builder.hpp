// Judges the outcomes of a bit rule and adds them up. Each element of an output counts as one input.
#pragma once

#include <string>

#include "budgets/budget.hpp"
#include "harness/compare/conclusion.hpp"
#include "harness/packet/bit_call.hpp"
#include "reports/report.hpp"
#include "screens/judge.hpp"

namespace ulpgate::harness::packet {

class BitResultBuilder {
 public:
  BitResultBuilder(const BitRule& rule, const budgets::Budget& budget) : rule_(rule), budget_(budget) {}

  void add(const Shape& shape, const PacketOperands& row, const RowOutcome& outcome);
  reports::CaseResult conclude(const std::string& id) const;

 private:
  Judgement judge(const Shape& shape, const PacketOperands& row, const ExpectedElement& wanted, Bits got,
                  const Rule& limits) const;

  const BitRule& rule_;
  const budgets::Budget& budget_;
  Tallies tallies_;
  Bits digest_ = 0;
  Bits input_digest_ = 0;
};

}  // namespace ulpgate::harness::packet
