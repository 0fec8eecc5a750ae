// How one case differs between two runs. docs/diffs.md defines the changes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgate::reports {

enum class Change : std::uint8_t { identical, changed, better, worse, added, removed, incomparable };
constexpr std::array<std::string_view, 7> change_names{"identical", "changed", "better",      "worse",
                                                       "added",     "removed", "incomparable"};
constexpr std::string_view name_of(Change change) { return change_names[static_cast<std::size_t>(change)]; }

// Neighbouring cells in which bits changed. The ends are those of a Band.
struct ChangedRange {
  std::string from;
  std::string to;
  Change change = Change::changed;
  double old_max_ulp = 0;
  double new_max_ulp = 0;
};

struct ComparedOutput {
  std::string got;
  std::string mismatch;  // where there is one, the error has no size
  double ulp = 0;
};

struct ChangedInput {
  std::vector<std::string> args;
  std::string expected;
  std::string exact;
  Change change = Change::changed;
  ComparedOutput before;
  ComparedOutput after;
};

// Known only where both backends ran side by side.
struct Changes {
  std::uint64_t compared = 0;
  std::uint64_t changed = 0;
  std::uint64_t better = 0;
  std::uint64_t worse = 0;
  std::uint64_t undecided = 0;
  std::vector<ChangedInput> worst;  // the worse first, and each kind by its larger error
};

struct ErrorPair {
  double before = 0;
  double after = 0;
};

struct Comparison {
  Change change = Change::incomparable;
  std::string reason{};
  std::optional<ErrorPair> errors{};    // in ulp, if the reason is that an error grew or shrank
  std::optional<std::uint64_t> cell{};  // if the reason speaks of one cell
  std::optional<double> old_max_ulp{};
  std::optional<double> new_max_ulp{};
  std::vector<ChangedRange> ranges{};
  std::optional<Changes> inputs{};
  std::vector<ChangedInput> retried{};  // those of a baseline's worst inputs that got worse
  bool excused = false;                 // red, as in the baseline, in a run that gates on regressions only

  void conclude(Change found, std::string why, std::optional<ErrorPair> its_errors = std::nullopt) {
    change = found;
    reason = std::move(why);
    errors = its_errors;
    cell.reset();
  }
  void conclude_for_reason_of(Change found, const Comparison& other) {
    conclude(found, other.reason, other.errors);
    cell = other.cell;
  }
};

}  // namespace ulpgate::reports
