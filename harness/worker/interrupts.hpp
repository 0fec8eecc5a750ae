// Ctrl-C and its kin.
#pragma once

#include <exception>

namespace ulpgate::harness {

struct Interrupted : std::exception {};

// From here on SIGINT, SIGTERM and SIGHUP end every wait, and no longer the process.
void catch_interrupts();
bool was_interrupted();

// For the worker, which ulpgate ends itself: were it the first of the two to get a signal for both, its case
// would be recorded as a crash.
void ignore_interrupts();

}  // namespace ulpgate::harness
