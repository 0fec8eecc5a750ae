// What every format of a diff begins with: whether the bounds still hold, what changed in the arithmetic, and
// which cases moved most. It is worked out from the diff whenever that is shown.
#pragma once

#include <string>
#include <vector>

#include "reports/answer/rows.hpp"

namespace ulpgate::reports {

struct AnswerNote {
  std::string topic;  // one word, as "arithmetic"
  std::string text;   // it may hold the ids of cases, which are users' text
};

// It points into its diff.
struct DiffAnswer {
  // No case fails, is an error, was removed, is incomparable, or got worse where it has no limit.
  bool bounds_hold = false;
  std::string headline;  // it holds no text from a report
  std::vector<AnswerNote> notes;
  std::vector<DiffRow> rows;
  // Those of the rows that are shown as one, since they are worse only at subnormals. None, or at least two.
  std::vector<DiffRow> group;

  bool is_in_group(const DiffRow& row) const { return row.only_subnormals && !group.empty(); }
};

DiffAnswer answer_of(const Diff& diff);

constexpr const char* only_at_subnormals = "worse only where an argument or the result is subnormal or zero";

}  // namespace ulpgate::reports
