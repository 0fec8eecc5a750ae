// The cases of a diff as every format shows them, from what most needs a look to what least does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/answer/severity.hpp"

namespace ulpgate::reports {

// The two errors, in ulp, that belong beside a change and its reason. A case's largest error may fall while
// it gets worse elsewhere, so for a case that is worse or better they are those of the range that the reason
// names. There are none if the reason is a count.
std::optional<ErrorPair> errors_to_show(const Comparison& comparison);

struct DiffRow {
  const CaseChange* change = nullptr;  // in the diff
  Severity severity = Severity::none;
  bool fails = false;  // by what --fail-on names
  // It is worse, and is shown to be so only where an argument or the result is subnormal or zero.
  bool only_subnormals = false;
  std::string reason;
  std::optional<ErrorPair> errors;
  double factor = 1;  // by which its errors grew or shrank; infinite where mismatches came or went

  // "broken", or else the name of its change.
  std::string label() const;
};

std::vector<DiffRow> rows_of(const Diff& diff);

}  // namespace ulpgate::reports
