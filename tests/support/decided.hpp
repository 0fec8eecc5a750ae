// For tests that drive the harness directly, which returns figures and no status.
#pragma once

#include "gate/status.hpp"

namespace ulpgate::tests {

inline reports::Case decided(reports::Case result, const reports::GateFacts& facts = {}) {
  gate::decide_status(result, facts);
  return result;
}

}  // namespace ulpgate::tests
