#include "api/callers_function.hpp"

#include <fmt/format.h>

#include <bit>

#include "api/callers_output.hpp"
#include "api/environment.hpp"

namespace ulpgate::api {
namespace {

constexpr std::int64_t shortest_part = 1 << 12;

ulpgate_view part_of(const ulpgate_view& view, std::int64_t first, std::int64_t length) {
  return harness::vector_view(static_cast<std::byte*>(view.data) + first * harness::element_size(view),
                              view.type, length);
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

// A fault is how a caller stops a measurement, so no call begins after one.
void CallersFunction::fail(const std::string& why) {
  const std::scoped_lock lock(guard_);
  if (!fault_) fault_ = why;
  throw harness::Refusal(*fault_, ULPGATE_FAULT);
}

ulpgate_status CallersFunction::call_function(const CallPart& part, ulpgate_output& output) {
  if (const std::scoped_lock lock(guard_); fault_) throw harness::Refusal(*fault_, ULPGATE_FAULT);
  ulpgate_message message{};
  ulpgate_status status = ULPGATE_FAULT;
  try {
    status = function_.run(function_.context, part.inputs.data(), part.inputs.size(), &output, &message);
  } catch (const std::exception& error) {
    fail(fmt::format("your function threw an exception: {}", error.what()));
  } catch (...) {
    fail("your function threw an exception");
  }
  if (status == ULPGATE_OK ||
      (status == ULPGATE_OUT_OF_MEMORY && (part.offered.shape[0] > shortest_part || part.inputs[0].rank > 1)))
    return status;
  message.text[sizeof message.text - 1] = '\0';
  fail(fmt::format("your function returned status {}{}{}", status, *message.text == '\0' ? "" : ": ",
                   message.text));
}

bool CallersFunction::run_part(const CallPart& part, const harness::Backend& backend,
                               harness::OwnOutput& own_output) {
  // The array goes back to its owner when the last copy of this pointer goes, however the call ends.
  const std::shared_ptr<ulpgate_output> output(
      new ulpgate_output{part.offered, nullptr}, [this](ulpgate_output* held) {
        if (held->owner != nullptr && function_.release != nullptr)
          in_callers_environment([&] { function_.release(function_.context, held->owner); });
        delete held;
      });
  bool has_run = false;
  in_callers_environment([&] {
    has_run = call_function(part, *output) == ULPGATE_OK;
    if (!has_run) return;
    if (const std::string why = why_it_does_not_fit(output->view, part.offered); !why.empty()) fail(why);
    void* const data = output->view.data;
    if (data == part.offered.data) return;
    const bool lasts = (output->owner != nullptr && function_.release != nullptr) ||
                       std::ranges::count(part.inputs, data, &ulpgate_view::data) != 0;
    if (lasts && part.is_whole_call) {
      own_output = harness::OwnOutput(output, data);
      return;
    }
    // The function may use an array that nobody releases again in its next call, which has not begun yet.
    backend.copy_on_device(part.offered.data, data, part.output_bytes);
  });
  return has_run;
}

// When memory is short, only this call is made again, in parts. What earlier calls got wrong still counts.
void CallersFunction::run(harness::KernelCall& call, const harness::Backend& backend) {
  const ulpgate_view& whole = call.outputs.front();
  if (is_of_an_operation(call)) {
    const CallPart all{{call.inputs.begin(), call.inputs.end()},
                       whole,
                       elements_in(whole) * harness::element_size(whole),
                       false};
    if (run_part(all, backend, call.own_output)) return;
    throw harness::Refusal("your function is out of memory", ULPGATE_OUT_OF_MEMORY);
  }
  for (std::int64_t first = 0; first < whole.shape[0];) {
    const std::int64_t length = std::min(longest_.load(), whole.shape[0] - first);
    CallPart part{
        {}, part_of(whole, first, length), length * harness::element_size(whole), length == whole.shape[0]};
    for (const ulpgate_view& input : call.inputs) part.inputs.push_back(part_of(input, first, length));
    if (run_part(part, backend, call.own_output)) {
      first += length;
    } else {
      longest_ = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(length - 1));
    }
  }
}

}  // namespace ulpgate::api
