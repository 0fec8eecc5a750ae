#include "harness/worker/interrupts.hpp"

#include <sys/file.h>

#include <cerrno>
#include <csignal>
#include <thread>

namespace ulpgate::harness {
namespace {

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

void interrupt() { interrupted = 1; }

bool was_interrupted() { return interrupted != 0; }

void pause_unless_interrupted() {
  if (was_interrupted()) throw Interrupted();
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

bool wait_for_lock(int file, const std::function<void()>& on_wait) {
  for (bool has_waited = false; flock(file, LOCK_EX | LOCK_NB) != 0; has_waited = true) {
    if (errno != EWOULDBLOCK) return false;
    if (!has_waited) on_wait();
    pause_unless_interrupted();
  }
  return true;
}

}  // namespace ulpgate::harness
