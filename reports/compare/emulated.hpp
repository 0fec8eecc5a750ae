// Compares emulated results. Two results are compared under one model at a time (reports/models.hpp), since
// both would run on the same hardware. A finding stands only if every model gives it.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "reports/diff.hpp"
#include "reports/models.hpp"

namespace ulpgate::reports {

// From a comparison under each of `all_models`. Worse under only some is `incomparable`, and better under
// only some is `changed`.
Comparison comparison_under_all_models(std::span<const Comparison> by_model);

// Compares the results under one model. Either may be null. Nothing if neither side tried the case.
using ModelComparer = std::function<std::optional<CaseChange>(const CaseResult*, const CaseResult*, Model)>;
// Calls `compare` for `nearest`, and for each model under which either side has another result. `diff` gives
// the options.
std::optional<CaseChange> change_under_all_models(const CaseResult* before, const CaseResult* after,
                                                  const Diff& diff, const ModelComparer& compare);

// For two reports of which only one is emulated. Neither can vouch for the other, so every case is made
// `incomparable`, and its reason says what the comparison found.
void mark_mix_of_emulated_and_hardware(Diff& diff);

}  // namespace ulpgate::reports
