// Shows that a long command is alive, in a log where no progress bar can be drawn.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace ulpgate::cli {

// From a thread of its own, it says what is being done, however long one step takes. The pauses double, up to
// four times the first, so that a short run gets no line and a long one gets few.
class ProgressLog {
 public:
  using Clock = std::chrono::steady_clock;
  using LineWriter = std::function<void(const std::string&)>;

  ProgressLog(Clock::duration first_pause, LineWriter write)
      : write_(std::move(write)),
        thread_([this, first_pause](const std::stop_token& stop) { write_until(stop, first_pause); }) {}

  // While this is empty, nothing is written.
  void set_activity(std::string activity) {
    const std::scoped_lock lock(guard_);
    activity_ = std::move(activity);
  }

 private:
  void write_until(const std::stop_token& stop, Clock::duration first_pause) {
    const Clock::time_point start = Clock::now();
    std::condition_variable_any stopped;
    for (Clock::duration pause = first_pause;; pause = std::min(2 * pause, 4 * first_pause)) {
      std::unique_lock lock(guard_);
      if (stopped.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) return;
      const std::chrono::duration<double> elapsed = Clock::now() - start;
      if (!activity_.empty()) write_(fmt::format("[{:.0f} s] {}\n", elapsed.count(), activity_));
    }
  }

  LineWriter write_;
  std::mutex guard_;
  std::string activity_;
  std::jthread thread_;  // last, so that it starts after the others exist and ends before they go
};

}  // namespace ulpgate::cli
