// Keeps the calls of a caller's function within the number of threads that the caller allows.
#pragma once

#include <tbb/concurrent_queue.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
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
      hand_over(std::move(task));
    } else {
      int place = 0;
      places_.pop(place);
      task();
      places_.push(place);
    }
    done.get();
  }

  // Has the caller's thread do it, before any call that is asked for later, and does not wait.
  void post(const std::function<void()>& action) { hand_over(std::packaged_task<void()>(action)); }

  // For the caller's thread. Starts `work` on another one, and serves its calls until it has ended.
  void serve(const std::function<void()>& work, const std::function<void()>& while_idle = {}) {
    std::packaged_task<void()> whole(work);
    std::thread harness([&] {
      whole();
      hand_over({});
    });
    for (;;) {
      std::unique_lock lock(guard_);
      if (!arrived_.wait_for(lock, std::chrono::milliseconds(50), [&] { return !waiting_.empty(); })) {
        lock.unlock();
        if (while_idle) while_idle();
        continue;
      }
      std::packaged_task<void()> task = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      if (!task.valid()) break;
      task();
    }
    harness.join();
    whole.get_future().get();
  }

 private:
  void hand_over(std::packaged_task<void()> task) {
    const std::scoped_lock lock(guard_);
    waiting_.push_back(std::move(task));
    arrived_.notify_one();
  }

  bool only_the_caller_;
  tbb::concurrent_bounded_queue<int> places_;  // a thread holds one while it is in a call
  std::mutex guard_;
  std::condition_variable arrived_;
  std::deque<std::packaged_task<void()>> waiting_;  // an empty one marks the end
};

}  // namespace ulpgate::api
