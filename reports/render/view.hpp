// A report or a diff as every format shows it: a verdict, the toolchain, and an item for each case.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reports/answer/answer.hpp"
#include "reports/wording.hpp"

namespace ulpgate::reports {

// From what most needs a look to what least does. Only `good` was checked and found in order.
enum class Tone : std::uint8_t { bad, notable, unchecked, good, absent };

// It points into its document.
struct Item {
  std::string id;
  std::string outcome;  // a status, or a change
  Tone tone = Tone::good;
  std::string reason;
  std::vector<EvidenceLine> evidence;
  const CaseResult* before = nullptr;
  const CaseResult* after = nullptr;
  const Comparison* comparison = nullptr;
  DiffRow row{};  // of a diff
};

struct View {
  bool is_diff = false;
  bool is_green = false;
  std::string headline;
  std::string problem;  // what keeps it from being green, beside its cases
  std::string totals;
  std::vector<ToolchainChange> differences;
  const Report* before = nullptr;
  const Report* after = nullptr;
  std::vector<Item> items;  // a report's by tone, and a diff's in the order of its rows
  DiffAnswer answer;        // of a diff
};

View view_of(const Document& document);

// The error of a correctly rounded result at its worst: 0.5 ulp, or 1 where the case rounds in one direction.
double rounding_ulp(const CaseResult& result);
// The largest error over its limit, in the region where that is greatest. It is above 1 just if some input
// broke its limit, and infinite if that has no ratio, as with a mismatch. None where there is no limit.
std::optional<double> budget_share(const CaseResult& result);
std::string budget_text(const CaseResult& result);
std::uint64_t mismatch_count(const CaseResult& result);

}  // namespace ulpgate::reports
