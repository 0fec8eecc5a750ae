// A glob asks for those of its cases that a backend has. A case's whole id asks for that very case, so a
// command that could not run it is not green.
#pragma once

#include <string>

#include "cli/commands.hpp"
#include "reports/diff.hpp"

namespace ulpgate::cli {

bool is_named_in_full(const Options& options, const std::string& id);

// The failure goes in the case itself, so that a merge of shards and every rendering have it too.
void fail_if_named_and_lacking(const Options& options, reports::Case& result);

// Whether the case is unsupported, or failed only because it was named and unsupported.
bool is_lacking(const reports::Case& result);

// Whether the diff has every case that was named. Tells the user of those that it has not.
bool has_named_cases(const Options& options, const reports::Diff& diff);

}  // namespace ulpgate::cli
