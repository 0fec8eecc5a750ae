// For tests that drive the harness directly, which returns figures and no status.
#pragma once

#include "gate/status.hpp"

namespace ulpgate::tests {

inline reports::CaseResult decided(reports::CaseResult result, const reports::GateFacts& facts = {}) {
  gate::decide_status(result, facts);
  return result;
}

}  // namespace ulpgate::tests
