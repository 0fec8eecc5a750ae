// Compares two backends' outputs for the same inputs. The screen has two kernels for it, which serve every
// function, since the function's own `enclose` runs between them:
//
//   differ  inputs: the old results, the new; outputs: a zeroed ChangeTally, the indices at which they differ
//   weigh   inputs: the same two, those indices, their ends; outputs: the ChangeTally, the DeferredChanges
//
// Both take the Job of protocol.hpp.
#pragma once

#include <array>
#include <cstdint>

#include "screens/protocol.hpp"

namespace ulpgate {

// What became of an output whose bits changed.
enum class ChangeDirection : std::uint8_t { neither, better, worse, undecided };
constexpr int decided_directions = 3;

// A mismatch is worse than any error that has a size. Under directed rounding the nearer result may be the
// wrong one, so there steps count first.
ULPGATE_PORTABLE ChangeDirection direction_of(const Error& before, const Error& after, Rounding rounding) {
  const bool mismatched = after.mismatch != Mismatch::none;
  if (mismatched != (before.mismatch != Mismatch::none))
    return mismatched ? ChangeDirection::worse : ChangeDirection::better;
  if (before.steps != after.steps && (rounding != Rounding::nearest || before.ulp == after.ulp))
    return after.steps > before.steps ? ChangeDirection::worse : ChangeDirection::better;
  if (before.ulp == after.ulp) return ChangeDirection::neither;
  return after.ulp > before.ulp ? ChangeDirection::worse : ChangeDirection::better;
}

// The larger of the two errors, in ulp, by which changes are ranked.
ULPGATE_PORTABLE double larger_error_of(const Error& before, const Error& after) {
  if (before.mismatch != Mismatch::none || after.mismatch != Mismatch::none) return inf;
  return before.ulp > after.ulp ? before.ulp : after.ulp;
}

namespace screen {

struct ChangeTally {
  std::uint64_t changed = 0;
  std::uint64_t undecided = 0;  // the length of the list of DeferredChanges, had there been room for all
  std::array<std::uint64_t, decided_directions> counts{};
  std::array<RecordKey, decided_directions> keys{};  // the largest `larger_error_of` in each direction
};

struct DeferredChange {
  std::uint32_t index;
  std::uint32_t before;
  std::uint32_t after;
};

}  // namespace screen
}  // namespace ulpgate
