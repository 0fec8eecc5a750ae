// Two results of one case, made into one. Each count becomes the larger of the two, so that no input counts
// twice, and the digests stay those of `result`.
#pragma once

#include <string_view>

#include "reports/report.hpp"

namespace ulpgate::reports {

// Another pass over some of the same inputs. The figures of the first are kept among the observations, so
// that the reason can name the second pass if that is what changes the status.
void add_second_pass(CaseResult& result, const CaseResult& second, std::string_view name_of_second);

// The same fixed inputs, with the starts of a search that come next. This is associative, so the outcome does
// not depend on which starts ran in one process.
void add_later_starts(CaseResult& result, const CaseResult& later);

// Each of its figures at its worst under any of the emulator's models, for a draft that must cover them all.
// The status and the reason are those of the first model that is red, if one is.
CaseResult worst_of_all_models(const CaseResult& result);

}  // namespace ulpgate::reports
