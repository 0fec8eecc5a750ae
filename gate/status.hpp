// The one place where a case gets its status.
#pragma once

#include "reports/report.hpp"

namespace ulpgate::gate {

// Sets the status and the reason, from the figures, cause and observations that the harness returned, and
// from the gate's facts. It also marks the known failures that exceeded their share, or did not show.
//
// It never reads an earlier status. So a caller can ask with no facts for the status that a case has by
// itself, which a comparison with a baseline needs, and then again with the facts that the comparison gave.
void decide_status(reports::CaseResult& result, const reports::GateFacts& facts = {});

// For a case that has its status. Empty if it ran, and each of its inputs was held to a limit or is declared
// to need none.
std::string why_requirement_is_unmet(const reports::CaseResult& result);

}  // namespace ulpgate::gate
