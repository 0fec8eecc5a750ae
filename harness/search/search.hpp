// Searches for the worst inputs of a case that has too many to try them all. docs/search.md has the method.
//
// An error is the sum of many roundings, so the largest errors are rare accidents, but they happen in the
// places where the algorithm is weakest. A search therefore alternates two steps. It chooses places near the
// worst inputs so far (moves.hpp, best_by_binade.hpp). Around each place it then scans a window of many
// inputs on the device (fit.hpp, scanner.hpp), and the reference judges the worst of them. An output that the
// reference has judged is a "find", and only finds reach the result. One whole search, of several rounds, is
// a "start".
#pragma once

#include <span>

#include "harness/compare/result_builder.hpp"
#include "harness/procedure.hpp"

namespace ulpgate::harness {

bool is_searched(const Case& subject, const Request& request);

// `fixed` are the case's fixed inputs, and `misrounded` those of them whose outputs were not correctly
// rounded. `builder` already holds their results. Returns the case's result, with the search's finds added.
reports::CaseResult search(const Backend& backend, const Kernel& kernel, const Case& subject,
                           const Request& request, std::span<const JudgedOutput> fixed,
                           std::span<const JudgedOutput> misrounded, const ResultBuilder& builder);

}  // namespace ulpgate::harness
