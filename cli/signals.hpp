// How the commands treat signals. The library under them installs no handler.
#pragma once

#include <csignal>

#include "harness/worker/interrupts.hpp"

namespace ulpgate::cli {

// From here on SIGINT, SIGTERM and SIGHUP end every wait, and no longer the process.
inline void catch_interrupts() {
  const auto note = [](int /*signal*/) { harness::interrupt(); };
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note);
  if (std::signal(SIGHUP, note) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
}

// A reader that stops early, such as `head`, must not cost the report.
inline void ignore_broken_pipes() { std::signal(SIGPIPE, SIG_IGN); }

}  // namespace ulpgate::cli
