// Tries every input of a case. The screen judges the outputs on the device, and the reference checks the
// screen.
//
// The reference is far too slow for 2^32 inputs, so a sweep's counts come from the screen. But the screen's
// enclosures rest on error analysis and on the documented accuracy of f64 libraries, and it is built by the
// same kind of compiler as the code under test. It could be wrong, and so every sweep checks it in three
// ways:
//
// 1. Wherever the reference computes a truth, the screen's enclosure must hold it (`audit`). Those inputs are
//    the sample of the quick effort, the screen's records, and the outputs that it deferred.
// 2. At each record, the reference must find the verdict or the error that the screen claimed
//    (`check_claims`).
// 3. The sample's outputs are judged by the reference alone. A failure among them counts even if the screen
//    counted none (`add_what_the_screen_missed`).
//
// The first tests the screen's mathematics, the second its measuring, and the third its willingness to fail
// an output. If either of the first two goes wrong, the sweep throws FailedAudit, and the case is an error
// with no figures.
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
