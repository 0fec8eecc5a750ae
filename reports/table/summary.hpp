// What one report says about one row of the table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/render/view.hpp"
#include "reports/table/regions.hpp"

namespace ulpgate::reports::table {

// A text is empty where there is nothing to say.
struct RegionSummary {
  // Always the status of the whole case, so that no row looks better than the gate's verdict. Only where the
  // case passes and the row has no bound is it "no bound".
  std::string status;
  Tone tone = Tone::absent;
  std::vector<std::string> remarks;  // the status's reason, and whatever else the figures need

  // "documented", "derived", "user", "observed", "floor" or "none"
  std::string basis;
  std::string bound;
  std::string source;

  std::string mismatches;  // "25 NaN mismatches"
  std::string excused;     // "3 flushed, allowed"
  std::string error;       // in the bound's measure
  std::string measure;
  std::optional<double> size;
  std::optional<double> limit;
  std::optional<double> max_ulp;
  // Of a mismatch, if there is one, and else of the error. If the report lacks it, `input_hint` says what is
  // known instead.
  std::string input;
  std::string input_hint;
  std::string input_over;   // beside a hint, another input that is over the bound
  std::string tensor_data;  // the shape and data, of whose output `input` is an element

  std::uint64_t inputs = 0;
  bool all_tried = false;  // otherwise the error is a lower bound
  std::string tried;       // "all", "search", "5,466 samples"

  std::string room;  // "1 step", "≤ 26%", "over by 13%"
  std::optional<double> room_share;
  bool is_over = false;
};

// For a case that has no figures.
RegionSummary summary_of(const CaseResult& result);
RegionSummary summary_of(const CaseResult& result, const BoundRegion& region, const Report& report);

}  // namespace ulpgate::reports::table
