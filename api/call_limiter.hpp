// Keeps the calls of a caller's function within the number of threads that the caller allows.
#pragma once

#include <tbb/concurrent_queue.h>

#include <algorithm>
#include <functional>
#include <future>
#include <thread>

namespace ulpgate::api {

// The harness works on threads of its own, which have a known floating-point environment. The thread that
// called the library stays here meanwhile, and makes the calls that no other thread may: an interpreter or an
// array library keeps state for each thread, such as its current device.
class CallLimiter {
 public:
  explicit CallLimiter(int max_threads) : only_the_caller_(max_threads == 1) {
    // The harness has one thread for each core.
    const int cores = static_cast<int>(std::thread::hardware_concurrency());
    for (int i = 0; i < (max_threads == 0 ? cores : std::min(max_threads, cores)); ++i) places_.push(i);
  }

  // For the harness's threads. Returns when the call has been made, and passes on what it throws.
  void call(const std::function<void()>& action) {
    std::packaged_task<void()> task(action);
    std::future<void> done = task.get_future();
    if (only_the_caller_) {
      waiting_.emplace(std::move(task));
    } else {
      int place = 0;
      places_.pop(place);
      task();
      places_.push(place);
    }
    done.get();
  }

  // For the caller's thread. Starts `work` on another one, and serves its calls until it has ended.
  void serve(const std::function<void()>& work) {
    std::packaged_task<void()> whole(work);
    std::thread harness([&] {
      whole();
      waiting_.emplace();
    });
    for (std::packaged_task<void()> task; waiting_.pop(task), task.valid();) task();
    harness.join();
    whole.get_future().get();
  }

 private:
  bool only_the_caller_;
  tbb::concurrent_bounded_queue<int> places_;  // a thread holds one while it is in a call
  tbb::concurrent_bounded_queue<std::packaged_task<void()>> waiting_;  // an empty one marks the end
};

}  // namespace ulpgate::api
