#include "api/callers_function.hpp"

#include <fmt/format.h>

#include "api/environment.hpp"

namespace ulpgate::api {
namespace {

// Empty if the screen can read the array in place of the one that was offered.
std::string why_it_does_not_fit(const ulpgate_view& given, const ulpgate_view& offered) {
  if (given.type != offered.type)
    return fmt::format("its output has the ulpgate_type {}, and must have {}", given.type, offered.type);
  if (given.rank != 1) return fmt::format("its output has rank {}, and must have rank 1", given.rank);
  if (given.shape[0] != offered.shape[0])
    return fmt::format("it gave {} results for {} inputs", given.shape[0], offered.shape[0]);
  if (given.strides[0] != 1 && given.shape[0] > 1)
    return fmt::format("its output has a stride of {}, and must have 1", given.strides[0]);
  return given.data == nullptr ? "its output has no data" : "";
}

}  // namespace

CallersFunction::CallersFunction(const ulpgate_function& function, CallLimiter& limiter)
    : function_(function), limiter_(limiter) {
  // The inputs include NaNs and values that overflow, so the function runs with its traps turned off.
  const SavedEnvironment saved;
  std::feholdexcept(&environment_);
  std::fegetenv(&environment_);
}

void CallersFunction::in_callers_environment(const std::function<void()>& action) {
  limiter_.call([&] {
    const SavedEnvironment saved;
    std::fesetenv(&environment_);
    action();
  });
}

void CallersFunction::throw_any_fault() {
  const std::scoped_lock lock(guard_);
  if (fault_) throw harness::Refusal(*fault_);
}

// A fault is how a caller stops a measurement, so no call begins after one. After a lack of memory, the harness
// tries again with shorter arrays.
void CallersFunction::refuse(const harness::Refusal& refusal) {
  const std::scoped_lock lock(guard_);
  if (!fault_ && refusal.status != ULPGATE_OUT_OF_MEMORY) fault_ = refusal;
  throw harness::Refusal(refusal);
}

void CallersFunction::run(harness::KernelCall& call) {
  const ulpgate_view& offered = call.outputs.front();
  ulpgate_output output{offered, nullptr};
  // It is made first, so that the array goes back to its owner however this call ends.
  const auto owner = std::shared_ptr<void*>(new void*(nullptr), [this](void** held) {
    if (*held != nullptr && function_.release != nullptr)
      in_callers_environment([&] { function_.release(function_.context, *held); });
    delete held;
  });
  in_callers_environment([&] {
    throw_any_fault();
    ulpgate_message message{};
    const ulpgate_status status =
        function_.run(function_.context, call.inputs.data(), call.inputs.size(), &output, &message);
    *owner = output.owner;
    message.text[sizeof message.text - 1] = '\0';
    if (status != ULPGATE_OK) refuse({message.text, status});
    if (const std::string why = why_it_does_not_fit(output.view, offered); !why.empty())
      refuse({why, ULPGATE_FAULT});
  });
  if (output.view.data != offered.data) call.own_output = harness::OwnOutput(owner, output.view.data);
}

}  // namespace ulpgate::api
