// Looks for the worst inputs of a case that has too many to try them all. docs/search.md has the method.
#pragma once

#include <span>

#include "harness/compare/ledger.hpp"
#include "harness/procedure.hpp"

namespace ulpgate::harness {

bool is_searched(const Case& subject, const Request& request);

// Starts from the fixed inputs and their misrounded results, and concludes their ledger with what it finds.
reports::Case search(const Backend& backend, const Kernel& kernel, const Case& subject,
                     const Request& request, std::span<const Judged> fixed,
                     std::span<const Judged> misrounded, const Ledger& ledger);

}  // namespace ulpgate::harness
