// Where two paths of one library give different bits for one input. That is reported, and fails nothing.
#pragma once

#include "harness/compare/certify.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

class Disagreements {
 public:
  explicit Disagreements(const Case& subject) : subject_(subject) {}

  void compare(const JudgedOutput& input, Bits got, Bits other);
  reports::Disagreement conclude() const;

 private:
  struct Found {
    const JudgedOutput* input = nullptr;
    Bits got = 0;
    Bits other = 0;
    double score = -inf;
  };

  const Case& subject_;
  std::uint64_t compared_ = 0;
  std::uint64_t count_ = 0;
  Found widest_;
  Found plainest_;  // at the input nearest to 1, since the widest is mostly among subnormals or at overflow
};

}  // namespace ulpgate::harness
