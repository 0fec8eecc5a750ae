// Decides how a case changed between two runs. Every `slack` is in ulp. docs/diffs.md gives the rules.
#pragma once

#include <optional>
#include <string>

#include "reports/report.hpp"

namespace ulpgate::reports {

// Either may be null. `same_options`: the runs had one effort and one seed. Nothing if neither tried the
// case. `no_mismatch_moved`: the outputs were seen side by side, and no input has a new mismatch.
std::optional<Comparison> compare(const CaseResult* before, const CaseResult* after, bool same_options,
                                  double slack, bool no_mismatch_moved = false);

// Holds a result to one that had more inputs. It is `identical` if the old run tried this very sample and got
// the same bits, `worse` if the sample exceeds the old figures, and `incomparable` if it may. Only where the
// old run tried all inputs is `worse` a proof.
Comparison compare_sample(const CaseResult& before, const CaseResult& sample, double slack);

// For results on other inputs. Makes the comparison `worse` if they differ by more than chance can explain.
// `same_draw`: both samples were drawn with one effort and one seed, so a later release can only have added
// to it.
void find_regression_on_other_inputs(const CaseResult& before, const CaseResult& after, bool same_draw,
                                     double slack, Comparison& comparison);

bool had_the_same_inputs(const CaseResult& before, const CaseResult& after, bool same_options);

// The note on a case whose status changed although its bits did not.
std::string describe_new_status(const CaseResult& before, const CaseResult& after);

// False for a user's check whose truth or range has changed.
bool ask_the_same(const CaseResult& before, const CaseResult& after);

// A cast to an integer: exact in range, and undefined outside it, where no result is worse than another.
bool has_undefined_results(const CaseResult& result);

// For one input.
bool is_regression(const ComparedOutput& before, const ComparedOutput& after, double slack);

}  // namespace ulpgate::reports
