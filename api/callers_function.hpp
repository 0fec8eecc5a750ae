// A caller's function, as a kernel that the harness can run.
#pragma once

#include <cfenv>
#include <mutex>
#include <optional>

#include "api/call_limiter.hpp"
#include "api/ulpgate.h"
#include "harness/backend/kernel.hpp"
#include "harness/backend/module.hpp"

namespace ulpgate::api {

class CallersFunction {
 public:
  // To be made on the caller's thread, whose floating-point environment the function will run in.
  CallersFunction(const ulpgate_function& function, CallLimiter& limiter);

  // Throws Refusal if the function does not answer ULPGATE_OK, or gives an array that does not fit.
  void run(harness::KernelCall& call);

 private:
  void in_callers_environment(const std::function<void()>& action);
  void throw_any_fault();
  [[noreturn]] void refuse(const harness::Refusal& refusal);

  ulpgate_function function_;
  CallLimiter& limiter_;
  std::fenv_t environment_{};
  std::mutex guard_;
  std::optional<harness::Refusal> fault_;
};

}  // namespace ulpgate::api
