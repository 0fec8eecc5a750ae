// Runs a user's check in the worker.
#pragma once

#include "harness/check/check.hpp"
#include "harness/runner.hpp"

namespace ulpgate::harness {

// What the screen cannot decide is sampled, and the result says why it is not exhaustive.
reports::CaseResult run_check(Runner& runner, const Check& check, const Request& request,
                              std::stop_token stop = {});

}  // namespace ulpgate::harness
