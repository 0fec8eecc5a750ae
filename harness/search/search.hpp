// Looks for the worst inputs of a case that has too many to try them all. docs/search.md has the method.
#pragma once

#include <span>

#include "harness/compare/result_builder.hpp"
#include "harness/procedure.hpp"

namespace ulpgate::harness {

bool is_searched(const Case& subject, const Request& request);

// Starts from the fixed inputs and their misrounded results, and concludes their ledger with what it finds.
reports::CaseResult search(const Backend& backend, const Kernel& kernel, const Case& subject,
                           const Request& request, std::span<const JudgedOutput> fixed,
                           std::span<const JudgedOutput> misrounded, const ResultBuilder& builder);

}  // namespace ulpgate::harness
