#include "api/array_caller.hpp"

#include "api/callers_output.hpp"
#include "harness/compare/other_places.hpp"

namespace ulpgate::api {
namespace {

// After an array, so that a kernel that works in place and ignores its end harms no other memory.
constexpr std::size_t spare_bytes = 1 << 16;

std::size_t padded_length(std::size_t length, const harness::Backend& backend) {
  using harness::middling_length;
  if (std::ranges::count(harness::lengths_with_tails, length) != 0) return length;
  return length <= middling_length ? middling_length : std::max(length, backend.span_length());
}

void release_lent(void* owner) { delete static_cast<std::shared_ptr<void>*>(owner); }

}  // namespace

void ArrayCaller::ask_whether_to_stop(const ulpgate_array_function& function) {
  if (function.should_stop != nullptr && !stop_.stop_requested() &&
      function.should_stop(function.context) != 0)
    stop_.request_stop();
}

// A sweep's inputs are lent where they lie. Others are copied, and repeated to fill the length.
std::shared_ptr<void> ArrayCaller::memory_to_lend(const harness::KernelCall& call, const ulpgate_view& input,
                                                  std::size_t length, const harness::Backend& backend) {
  const std::size_t given = input.shape[0] * harness::element_size(input);
  const std::size_t whole = length * harness::element_size(input);
  if (call.input_memory && given == whole) return {call.input_memory, input.data};
  const std::shared_ptr<std::byte> copy = pool_.take(backend, whole + spare_bytes);
  backend.copy_on_device(copy.get(), input.data, given);
  for (std::size_t filled = given; filled < whole; filled *= 2)
    backend.copy_on_device(copy.get() + filled, copy.get(), std::min(filled, whole - filled));
  return copy;
}

harness::OwnOutput ArrayCaller::call_on_this_thread(const ulpgate_array_function& function,
                                                    std::span<const ulpgate_array> inputs,
                                                    const ulpgate_view& wanted) {
  if (stop_.stop_requested()) {
    for (const ulpgate_array& input : inputs) input.release(input.owner);
    throw harness::Stopped();
  }
  ulpgate_array output{wanted, nullptr, nullptr};
  ulpgate_message message{};
  const ulpgate_status status =
      function.run(function.context, inputs.data(), inputs.size(), &output, &message);
  ask_whether_to_stop(function);
  message.text[sizeof message.text - 1] = '\0';
  if (status != ULPGATE_OK) throw harness::Refusal(message.text, status);

  const auto first = reinterpret_cast<std::uintptr_t>(output.view.data);
  const std::uintptr_t end = first + elements_in(wanted) * harness::element_size(wanted);
  const bool reuses = std::ranges::any_of(
      results_in_use_, [&](const auto& other) { return other.first < end && first < other.second; });
  const auto entry = results_in_use_.emplace(first, end);
  harness::OwnOutput result(output.view.data, [this, entry, output](void* /*data*/) {
    limiter_.post([this, entry, output] {
      results_in_use_.erase(entry);
      if (output.release != nullptr) output.release(output.owner);
    });
  });
  if (const std::string why = why_it_does_not_fit(output.view, wanted); !why.empty())
    throw harness::Refusal(why, ULPGATE_FAULT);
  if (!reuses || copies_results_) return result;
  found_reuse_ = true;
  throw harness::Refusal("it returned the memory of an earlier result", ULPGATE_FAULT);
}

// In its first calls with a length, a library may record a graph of its kernels. It could not, if another
// thread were waiting for the whole GPU meanwhile.
bool ArrayCaller::is_early_call(const ulpgate_array_function& function, std::size_t length) {
  const std::scoped_lock lock(guard_of_counts_);
  return ++calls_by_length_[{&function, length}] <= 4;
}

void ArrayCaller::call_and_wait(const ulpgate_array_function& function, std::span<const ulpgate_view> views,
                                const std::vector<std::shared_ptr<void>>& memories,
                                const ulpgate_view& wanted, harness::KernelCall& call,
                                const harness::Backend& backend) {
  std::vector<ulpgate_array> inputs(views.size());
  for (std::size_t i = 0; i < inputs.size(); ++i)
    inputs[i] = {views[i], new std::shared_ptr<void>(memories[i]), release_lent};
  // The function may have used any stream, even if it then failed. The caller's thread does not wait for
  // that, but goes on to the next call.
  try {
    limiter_.call([&] { call.own_output = call_on_this_thread(function, inputs, wanted); });
  } catch (const harness::Refusal&) {
    backend.wait_for_all_streams();
    throw;
  }
  backend.wait_for_all_streams();
}

void ArrayCaller::run(const ulpgate_array_function& function, harness::KernelCall& call,
                      const harness::Backend& backend) {
  // Its shapes are its own affair, and each result is fetched before the next call.
  if (is_of_an_operation(call)) {
    return call_and_wait(function, call.inputs, {call.inputs.size(), call.input_memory}, call.outputs.front(),
                         call, backend);
  }
  const std::size_t count = call.outputs.front().shape[0];
  const std::size_t length = padded_length(count, backend);
  const ulpgate_view wanted = harness::vector_view(nullptr, call.outputs.front().type, length);
  std::unique_lock alone(turn_, std::defer_lock);
  std::shared_lock with_others(turn_, std::defer_lock);
  if (copies_results_ || is_early_call(function, length)) {
    alone.lock();
  } else {
    with_others.lock();
  }

  // These are kept until the GPU is done. A library lets go of an input as soon as it has launched its
  // kernel.
  std::vector<std::shared_ptr<void>> memories;
  for (const ulpgate_view& input : call.inputs)
    memories.push_back(memory_to_lend(call, input, length, backend));
  std::vector<ulpgate_view> views;
  for (std::size_t i = 0; i < memories.size(); ++i)
    views.push_back(harness::vector_view(memories[i].get(), call.inputs[i].type, length));
  call_and_wait(function, views, memories, wanted, call, backend);
  // Of inputs that were repeated, the last whole copy is judged. A kernel whose grid is too small for a long
  // array never gets there.
  const std::size_t skipped = count > harness::middling_length ? (length / count - 1) * count : 0;
  call.own_output = {call.own_output, static_cast<std::byte*>(call.own_output.get()) +
                                          skipped * harness::element_size(wanted)};
  if (!copies_results_) return;
  const std::shared_ptr<std::byte> copy = pool_.take(backend, length * harness::element_size(wanted));
  backend.copy_on_device(copy.get(), call.own_output.get(), count * harness::element_size(wanted));
  call.own_output = copy;
}

}  // namespace ulpgate::api
