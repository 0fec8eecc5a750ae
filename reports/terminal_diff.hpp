// A diff for people at a terminal.
#pragma once

#include <string>

#include "reports/diff.hpp"

namespace ulpgate::reports {

struct DiffTextOptions {
  std::string program;  // as it was typed
  bool is_green = false;
  bool all = false;  // every row, with its details
};

// The answer, then what differs between the toolchains, then the cases that changed, then the totals. Only a
// command to copy is wider than 120 columns.
std::string terminal_text(const Diff& diff, const DiffTextOptions& options);

}  // namespace ulpgate::reports
