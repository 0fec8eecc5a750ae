// Calls the functions of an array library as kernels.
//
// Such a function differs from a compiled kernel in three ways. It may keep its inputs, and trusts them not
// to change. It may be compiled again for each length, so it is given only five. And it returns an array of
// its own, which is read where it lies while later calls are made.
#pragma once

#include <atomic>
#include <map>
#include <shared_mutex>
#include <stop_token>

#include "api/call_limiter.hpp"
#include "api/ulpgate.h"
#include "harness/backend/memory_pool.hpp"

namespace ulpgate::api {

class ArrayCaller {
 public:
  explicit ArrayCaller(CallLimiter& limiter) : limiter_(limiter) {}

  // Always sets the call's `own_output`. Throws Refusal and Stopped.
  void run(const ulpgate_array_function& function, harness::KernelCall& call,
           const harness::Backend& backend);

  // For the caller's thread.
  void ask_whether_to_stop(const ulpgate_array_function& function);
  std::stop_token stop_token() const { return stop_.get_token(); }

  // True if a call has returned the memory of a result that was still being read. All that was judged is then
  // in doubt, and must be done again. From now on each result is copied before the next call.
  bool begin_to_copy_if_needed() { return found_reuse_ && !std::exchange(copies_results_, true); }

 private:
  std::shared_ptr<void> memory_to_lend(const harness::KernelCall& call, const ulpgate_view& input,
                                       std::size_t length, const harness::Backend& backend);
  harness::OwnOutput call_on_this_thread(const ulpgate_array_function& function,
                                         std::span<const ulpgate_array> inputs, const ulpgate_view& wanted);
  void call_and_wait(const ulpgate_array_function& function, std::span<const ulpgate_view> views,
                     const std::vector<std::shared_ptr<void>>& memories, const ulpgate_view& wanted,
                     harness::KernelCall& call, const harness::Backend& backend);
  bool is_early_call(const ulpgate_array_function& function, std::size_t length);

  CallLimiter& limiter_;
  harness::MemoryPool pool_;
  std::stop_source stop_;
  std::atomic<bool> found_reuse_ = false;
  bool copies_results_ = false;
  std::shared_mutex turn_;
  std::mutex guard_of_counts_;
  std::map<std::pair<const ulpgate_array_function*, std::size_t>, int> calls_by_length_;
  std::multimap<std::uintptr_t, std::uintptr_t> results_in_use_;  // their ends; for the caller's thread
};

}  // namespace ulpgate::api
