// Loads a page of a test's own in Chromium.
#pragma once

#include <unistd.h>

#include <string>

namespace ulpgate::tests {

// A shell command that loads the file from the current folder, lets its timers run, and prints the text that
// its script has left between SEEN and NEES.
inline std::string browser_command(const std::string& file) {
  return std::string(
             "chromium --headless --disable-gpu --no-first-run --disable-background-networking "
             "--disable-component-update --disable-sync --user-data-dir=profile "
             "--allow-file-access-from-files "
             "--virtual-time-budget=60000 ") +
         (geteuid() == 0 ? "--no-sandbox" : "") + " --dump-dom \"file://$PWD/" + file +
         R"(" | sed -n 's/.*SEEN\(.*\)NEES.*/\1/p')";
}

}  // namespace ulpgate::tests
