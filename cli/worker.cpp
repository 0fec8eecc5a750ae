#include <malloc.h>

#include <csignal>

#include "cli/commands.hpp"
#include "harness/worker/server.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::cli {

ExitStatus worker(const Options& options) {
  // ulpgate ends its worker itself. Were the worker the first of the two to get a signal that is for both,
  // its case would be recorded as a crash.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  // Case after case takes arrays of the same sizes, and fresh pages cost more than the work on them.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  harness::serve_folders(options.files, options.emulation, suites::catalogue());
  return success;
}

}  // namespace ulpgate::cli
