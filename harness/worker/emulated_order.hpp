// Carries out one order on the emulator: under each of its models where they matter, and with its faults.
#pragma once

#include <functional>
#include <optional>

#include "emulator/control.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

// Calls `run` under the model `nearest`. If that ran an instruction whose bits are modelled, it calls `run`
// again under each other model, and keeps the results that differ. With `only`, that is the one model tried.
// A fault in the emulator takes the place of any result, since a module may have ignored its error code.
reports::CaseResult run_emulated(const emulator::Control& emulator, std::optional<emulator::Model> only,
                                 const std::function<reports::CaseResult()>& run);

}  // namespace ulpgate::harness
