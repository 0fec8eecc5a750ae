// Progress on standard error: a bar on a terminal, and elsewhere a line for each slow case.
#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <cstddef>
#include <string>

#include "cli/notice.hpp"
#include "reports/report.hpp"

namespace ulpgate::cli {

class Progress {
 public:
  explicit Progress(std::size_t total) : total_(total), on_terminal_(isatty(STDERR_FILENO) != 0) {}

  void begin(const std::string& id) const {
    constexpr std::size_t width = 20;
    if (!on_terminal_) return;
    notify("\r[{:<{}}] {}/{} {:.45}\x1b[K", std::string(done_ * width / total_, '#'), width, done_, total_,
           id);
  }

  void end(const reports::Case& result) {
    ++done_;
    if (on_terminal_) {
      notify("\r\x1b[K");
    } else if (result.seconds >= 2) {
      notify("{}/{} {}: {} in {:.0f} s\n", done_, total_, result.id, name_of(result.status), result.seconds);
    }
  }

 private:
  std::size_t total_;
  std::size_t done_ = 0;
  bool on_terminal_;
};

}  // namespace ulpgate::cli
