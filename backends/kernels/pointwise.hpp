// Turns a scalar function into a kernel over rank-1 views, and a row of a table into both.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "backends/kernels/fused_scan.hpp"
#include "backends/kernels/types.hpp"
#include "platform.hpp"

namespace ulpgate::kernels {

template <class Operation, class Function = decltype(Operation::apply)>
struct Pointwise;

template <class Operation, class Result, class... Arguments>
struct Pointwise<Operation, Result(Arguments...)> {
  static constexpr int per_group = platform::group_size * platform::batch_size;

  std::array<const void*, sizeof...(Arguments)> inputs;
  Result* output;
  std::int64_t count;

  template <std::size_t... k>
  ULPGATE_DEVICE Result at(std::int64_t i, std::index_sequence<k...> /*arguments*/) const {
    return Operation::apply(static_cast<const Arguments*>(inputs[k])[i]...);
  }

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    constexpr std::index_sequence_for<Arguments...> arguments;
    const std::int64_t first = group * per_group + lane;
    if ((group + 1) * per_group > count) {
      for (std::int64_t i = first; i < count; i += platform::group_size) output[i] = at(i, arguments);
      return;
    }
    // No store comes between the loads, so they can all be in flight at once.
    std::array<Result, platform::batch_size> results;
    ULPGATE_UNROLL
    for (std::int64_t k = 0; k < platform::batch_size; ++k)
      results[k] = at(first + k * platform::group_size, arguments);
    ULPGATE_UNROLL
    for (std::int64_t k = 0; k < platform::batch_size; ++k)
      output[first + k * platform::group_size] = results[k];
  }

  static bool accepts(const ulpgate_call& call) {
    if (call.input_count != sizeof...(Arguments) || call.output_count != 1) return false;
    const auto fits = [&](const ulpgate_view& view, ulpgate_type type) {
      return view.type == type && view.rank == 1 && view.strides[0] == 1 &&
             view.shape[0] == call.outputs->shape[0];
    };
    const ulpgate_view* input = call.inputs;
    return fits(*call.outputs, type_code<Result>) && (fits(*input++, type_code<Arguments>) && ...);
  }

  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    if (!accepts(*call)) return abi::answer(message, ULPGATE_FAULT, "the views do not fit the kernel");
    Pointwise body{{}, static_cast<Result*>(call->outputs->data), call->outputs->shape[0]};
    for (std::size_t k = 0; k < body.inputs.size(); ++k) body.inputs[k] = call->inputs[k].data;
    platform::launch((body.count + per_group - 1) / per_group, body);
    return platform::finish(message);
  }
};

}  // namespace ulpgate::kernels

// `tag` is the case's operation, type and variant joined by underscores; it names the kernel in the code
// object.
#define ULPGATE_KERNEL(tag, id, T, parameters, expression)                                         \
  struct tag {                                                                                     \
    static ULPGATE_DEVICE T apply parameters { return (expression); }                              \
  };                                                                                               \
  const ::ulpgate::abi::KernelRegistration tag##_row(id, ::ulpgate::kernels::Pointwise<tag>::run); \
  ULPGATE_FUSED_SCAN(tag, id)

// Rows for the cases ULPGATE_LIBRARY/operation/T. The expression is in x, y and z.
#define ULPGATE_ROW(operation, T, parameters, expression) \
  ULPGATE_KERNEL(operation##_##T, ULPGATE_LIBRARY "/" #operation "/" #T, T, parameters, expression)
#define ULPGATE_UNARY(operation, T, expression) ULPGATE_ROW(operation, T, (T x), expression)
#define ULPGATE_BINARY(operation, T, expression) ULPGATE_ROW(operation, T, (T x, T y), expression)
#define ULPGATE_TERNARY(operation, T, expression) ULPGATE_ROW(operation, T, (T x, T y, T z), expression)
