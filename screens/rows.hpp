// Turns a function's enclosure into the kernels of protocol.hpp.
#pragma once

#include <cstdint>

#include "screens/job.hpp"
#include "screens/span_screener.hpp"

namespace ulpgate::screen {

template <Type type>
Span<type> span_of(const ulpgate_call& call, const Job& job) {
  // The two quick paths count errors in the result's type. Where they must be counted in a narrower one, this
  // rule makes them accept only what is exactly right, and decline all else.
  Job for_quick_paths = job;
  if (job.task.has_widened_result()) {
    for_quick_paths.task.rule = {};
    for_quick_paths.task.rule.promise.bit_exact = for_quick_paths.task.rule.ceiling.any_output = true;
  }
  return {job,
          fast_path_limits(for_quick_paths.task),
          second_path_limits(for_quick_paths),
          static_cast<const Storage<type>*>(call.inputs[0].data) + job.unjudged_before,
          job.first + job.unjudged_before,
          static_cast<std::uint32_t>(call.inputs[0].shape[0]) - job.unjudged_before - job.unjudged_after,
          static_cast<ScreenTally*>(call.outputs[0].data),
          static_cast<Deferred*>(call.outputs[1].data),
          static_cast<std::uint64_t>(call.outputs[1].shape[0]) / sizeof(Deferred)};
}

template <class Function, Type type, Type argument>
ulpgate_status run_screen(const ulpgate_call* call, ulpgate_message* message) {
  const Job* job = find_job(*call);
  if (job == nullptr) return refuse_job(message);
  const Span<type> span = span_of<type>(*call, *job);
  if (job->task.rounding == Rounding::nearest) {
    SpanScreener<Function, type, argument, false>::launch(span);
  } else if constexpr (Function::any_rounding) {
    SpanScreener<Function, type, argument, true>::launch(span);
  } else {
    return abi::answer(message, ULPGATE_FAULT, "this screen is for rounding to nearest only");
  }
  platform::launch(1, SpanOutputFetcher<type>{span});
  return platform::finish(message);
}

template <class Function, Type type>
struct Encloser {
  const std::uint32_t* indices;
  Ends* ends;
  std::int64_t count;

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    const std::int64_t i = group * platform::group_size + lane;
    if (i < count) ends[i] = enclose_one<Function, type>(indices[i]);
  }

  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    const Encloser body{static_cast<const std::uint32_t*>(call->inputs[0].data),
                        static_cast<Ends*>(call->outputs[0].data), call->inputs[0].shape[0]};
    platform::launch((body.count + platform::group_size - 1) / platform::group_size, body);
    return platform::finish(message);
  }
};

ULPGATE_DEVICE bool is_number(Real x) { return f64::abs(x) <= inf; }

}  // namespace ulpgate::screen

#define ULPGATE_SCREEN_KERNELS(name, result, argument, shape)                              \
  const abi::KernelRegistration screen_##name##_##argument(                                \
      "screen/" #name "/" shape, run_screen<name##_screen, Type::result, Type::argument>); \
  const abi::KernelRegistration enclose_##name##_##argument("enclose/" #name "/" shape,    \
                                                            Encloser<name##_screen, Type::argument>::run);

#define ULPGATE_UNARY_SCREEN(name, directed, one_way, at_nan, result, shape) \
  ULPGATE_DEVICE Enclosure enclose_##name(Real x);                           \
  struct name##_screen {                                                     \
    static constexpr bool any_rounding = directed;                           \
    static constexpr bool monotone = one_way;                                \
    static ULPGATE_DEVICE Enclosure enclose(Real x, Real /*y*/) {            \
      return is_number(x) ? enclose_##name(x) : exact(at_nan);               \
    }                                                                        \
  };                                                                         \
  ULPGATE_SCREEN_KERNELS(name, result, f32, shape)                           \
  ULPGATE_DEVICE Enclosure enclose_##name([[maybe_unused]] Real x)

// Heads the body of a screen for f32: a function of x, which is never NaN, that returns an Enclosure.
#define ULPGATE_SCREEN(name) ULPGATE_UNARY_SCREEN(name, false, false, not_a_number, f32, "f32")
// The same for a function that, within each binade, never turns and has no NaN on both sides of a number.
#define ULPGATE_MONOTONE_SCREEN(name) ULPGATE_UNARY_SCREEN(name, false, true, not_a_number, f32, "f32")
// For a screen that knows when it is exact, and so serves directed rounding too.
#define ULPGATE_ANY_ROUNDING_SCREEN(name) ULPGATE_UNARY_SCREEN(name, true, false, not_a_number, f32, "f32")
// For a function that gives a number at NaN.
#define ULPGATE_TOTAL_SCREEN(name, at_nan) ULPGATE_UNARY_SCREEN(name, false, false, at_nan, f32, "f32")
// For a function of f32 with a narrower result.
#define ULPGATE_NARROWING_SCREEN(name, result) \
  ULPGATE_UNARY_SCREEN(name, false, false, not_a_number, result, "f32>" #result)
#define ULPGATE_ANY_ROUNDING_NARROWING_SCREEN(name, result) \
  ULPGATE_UNARY_SCREEN(name, true, false, not_a_number, result, "f32>" #result)

// Heads the body of a screen for all pairs x, y of f16 and of bf16.
#define ULPGATE_PAIR_SCREEN(name)                                                            \
  ULPGATE_DEVICE Enclosure enclose_##name(Real x, Real y);                                   \
  struct name##_screen {                                                                     \
    static constexpr bool any_rounding = false;                                              \
    static constexpr bool monotone = false;                                                  \
    static ULPGATE_DEVICE Enclosure enclose(Real x, Real y) { return enclose_##name(x, y); } \
  };                                                                                         \
  ULPGATE_SCREEN_KERNELS(name, f16, f16, "f16,f16")                                          \
  ULPGATE_SCREEN_KERNELS(name, bf16, bf16, "bf16,bf16")                                      \
  ULPGATE_DEVICE Enclosure enclose_##name(Real x, Real y)
