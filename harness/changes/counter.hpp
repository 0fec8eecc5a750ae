// Runs a case on two backends in one process, and counts the inputs at which they differ.
#pragma once

#include <cstddef>
#include <vector>

#include "harness/changes/change_stream.hpp"
#include "harness/changes/collector.hpp"

namespace ulpgate::harness {

// Both functions throw Refusal and FailedAudit. No budget excuses a change.
class ChangeCounter {
 public:
  ChangeCounter(const Backend& before, const Backend& after)
      : backends_{&before, &after}, runners_{Runner(before), Runner(after)} {}

  // On the fixed inputs of a case that is not swept. With `only_newly_over_limit`, only those count that kept
  // the request's budget before, and no longer do.
  reports::Changes in_samples(const Case& subject, const Request& given, bool only_newly_over_limit);
  // On every input of these cells of the report. The other cells' digests are taken to be equal.
  reports::Changes in_cells(const Case& subject, const std::vector<std::size_t>& cells);

 private:
  std::vector<CellChanges> sweep(const Case& subject, const std::vector<std::size_t>& cells);
  std::vector<CellChanges> sweep_within_memory(const Case& subject, const std::vector<std::size_t>& cells);

  Both<const Backend*> backends_;
  Both<Runner> runners_;
  std::vector<ChangeStream> streams_;
};

}  // namespace ulpgate::harness
