// Lets a program end the harness's waits early, as for Ctrl-C. The signal handlers are the program's own.
#pragma once

#include <exception>
#include <functional>

namespace ulpgate::harness {

struct Interrupted : std::exception {};

// From here on, every wait throws Interrupted. It is safe to call from a signal handler.
void interrupt();
bool was_interrupted();

// Sleeps for a tenth of a second. Throws Interrupted.
void pause_unless_interrupted();
// Locks the open file, and calls `on_wait` first if another process holds it. False if the file system has no
// locks. Throws Interrupted.
bool wait_for_lock(int file, const std::function<void()>& on_wait = [] {});

}  // namespace ulpgate::harness
