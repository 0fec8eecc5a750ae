// A caller's function, as a kernel that the harness can run.
#pragma once

#include <atomic>
#include <cfenv>
#include <mutex>
#include <optional>

#include "api/call_limiter.hpp"
#include "api/ulpgate.h"
#include "harness/backend/backend.hpp"

namespace ulpgate::api {

class CallersFunction {
 public:
  // To be made on the caller's thread, whose floating-point environment the function will run in.
  CallersFunction(const ulpgate_function& function, CallLimiter& limiter);

  // Throws Refusal if the function fails, or gives an array that does not fit.
  void run(harness::KernelCall& call, const harness::Backend& backend);

 private:
  // A run of a call's elements.
  struct CallPart {
    std::vector<ulpgate_view> inputs;
    ulpgate_view offered;
    std::size_t output_bytes;
    bool is_whole_call;
  };

  // False if the function lacks the memory for so many elements.
  bool run_part(const CallPart& part, const harness::Backend& backend, harness::OwnOutput& own_output);
  ulpgate_status call_function(const CallPart& part, ulpgate_output& output);
  void in_callers_environment(const std::function<void()>& action);
  [[noreturn]] void fail(const std::string& why);

  ulpgate_function function_;
  CallLimiter& limiter_;
  std::fenv_t environment_{};
  std::atomic<std::int64_t> longest_ = INT64_MAX;  // the most elements that it is given at once
  std::mutex guard_;
  std::optional<std::string> fault_;
};

}  // namespace ulpgate::api
