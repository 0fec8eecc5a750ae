// Tries every input of a case: the screen judges on the device, and the reference certifies.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/sweep/stream.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

// Keeps its device memory from one sweep to the next.
class Sweeper {
 public:
  explicit Sweeper(const Backend& backend) : backend_(backend) {}

  // The screen is audited at its records, and on a sample drawn with `seed`, whose outputs the reference
  // judges too. Throws FailedAudit, and Refusal.
  reports::CaseResult sweep(const Case& subject, const Kernel& kernel, const Screen& screen,
                            const budgets::Budget& budget, std::optional<std::uint64_t> seed,
                            Stretch stretch = {});
  void release_memory() { streams_.clear(); }

 private:
  struct Unscreened;
  struct Findings;
  Findings screen_all(const Case& subject, const Kernel& kernel, const Screen& screen,
                      const budgets::Budget& budget, Stretch stretch);

  const Backend& backend_;
  std::vector<Stream> streams_;
};

}  // namespace ulpgate::harness
