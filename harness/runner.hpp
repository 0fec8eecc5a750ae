// Takes a case from its inputs to its result.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "harness/sweep/sweep.hpp"

namespace ulpgate::harness {

struct Request {
  Effort effort = Effort::quick;
  std::uint64_t seed = 0;
  std::optional<Point> only;  // one input, in place of the case's own
  budgets::Budget budget;
};

// Every output goes to the reference.
reports::Case judge_directly(const Backend& backend, const Kernel& kernel, const Case& subject,
                             const budgets::Budget& budget, std::span<const Point> points);

class Runner {
 public:
  explicit Runner(const Backend& backend) : backend_(backend), sweeper_(backend) {}

  // A kernel's fault or a failed audit comes back as the case's status.
  reports::Case run(const Case& subject, const Request& request);

 private:
  reports::Case run_kernel(const Case& subject, const Kernel& kernel, const Request& request);

  const Backend& backend_;
  Sweeper sweeper_;
};

}  // namespace ulpgate::harness
