// Turns a scalar function of f64 into a fused scan (backends/abi/fused_scan.hpp).
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "backends/abi/fused_scan.hpp"
#include "backends/kernels/aimed_steps.hpp"
#include "platform.hpp"

namespace ulpgate::kernels {

template <class Operation, class Function = decltype(Operation::apply)>
struct FusedScan;

template <class Operation, class Result, class... Arguments>
struct FusedScan<Operation, Result(Arguments...)> {
  static constexpr bool is_possible =
      std::is_same_v<Result, double> && (std::is_same_v<Arguments, double> && ...);

  abi::FusedWindow* windows;
  std::uint32_t groups_each;

  template <class To, class From>
  static ULPGATE_DEVICE To same_bits(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
  }

  // This code is built with the flags under test, which may allow a sum to be reordered. A value that has
  // been through here is one that the compiler knows nothing about.
  static ULPGATE_DEVICE double sealed(double value) {
#ifdef __CUDA_ARCH__
    asm("" : "+d"(value));
#endif
    return value;
  }

  template <std::size_t... k>
  static ULPGATE_DEVICE double result_at(const abi::FusedWindow& window, std::uint64_t position,
                                         std::index_sequence<k...> /*arguments*/) {
    constexpr bool has_one = sizeof...(k) == 1;
    return sealed(Operation::apply(
        same_bits<double>(window.first[k] + (has_one || window.moves[k] != 0 ? position : 0))...));
  }

  static ULPGATE_DEVICE double polynomial(const abi::FusedWindow& window, double u) {
    const auto& c = window.coefficients;
    return sealed(c[0] + u * (c[1] + u * (c[2] + u * (c[3] + u * c[4]))));
  }

  // Half of the lanes aim at outputs that are too large, and half at those that are too small.
  static ULPGATE_DEVICE AimedSteps steps_of(const abi::FusedWindow& window, std::uint32_t lane, double u) {
    if (window.aim_width == 0) return {};
    const auto& c = window.coefficients;
    const double side = lane % 2 == 0 ? 1 : -1;
    const double truth = sealed(window.head - ::floor(window.head)) + polynomial(window, u);
    const double slope = c[1] + u * (2 * c[2] + u * (3 * c[3] + u * 4 * c[4]));
    return {side * truth - window.aim, side * slope, window.aim_width};
  }

  // Returns the lane's largest error above its index.
  static ULPGATE_DEVICE std::uint64_t scan_stretch(const abi::FusedWindow& window, std::uint32_t lane) {
    const double start = static_cast<double>(window.position_of(lane, 0)) - window.middle;
    const auto per_step = static_cast<double>(window.per_step);
    AimedSteps steps = steps_of(window, lane, start);
    std::uint32_t worst = 0;
    std::uint32_t worst_step = 0;
    ULPGATE_NO_UNROLL
    for (std::uint32_t visit = 0; visit < window.visits; ++visit, steps.advance()) {
      const std::uint32_t step = steps.step() < window.last_step ? steps.step() : window.last_step;
      const double got =
          result_at(window, window.position_of(lane, step), std::index_sequence_for<Arguments...>());
      const double rest = polynomial(window, start + step * per_step);
      double error = sealed(sealed(got * window.to_ulps[0]) * window.to_ulps[1] - window.head) - rest;
      if (window.crosses_an_edge != 0)
        error *= rest < window.edges[0] ? window.factors[0] : rest < window.edges[1] ? 1 : window.factors[1];
      const auto size = static_cast<std::uint32_t>(same_bits<std::uint64_t>(error) >> 32) & 0x7fffffffU;
      worst_step = size >= worst ? step : worst_step;
      worst = size >= worst ? size : worst;
    }
    return std::uint64_t{worst} << 32 | lane << abi::FusedWindow::step_bits | worst_step;
  }

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane_of_group) const {
    abi::FusedWindow& window = windows[static_cast<std::uint32_t>(group) / groups_each];
    const std::uint32_t lane =
        static_cast<std::uint32_t>(group) % groups_each * platform::group_size + lane_of_group;
    if (lane < window.lanes)
      platform::raise(&window.worst_of_parts[lane * abi::FusedWindow::parts / window.lanes],
                      scan_stretch(window, lane));
    platform::add_together(&window.compared, lane < window.lanes ? window.visits : 0);
  }

  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    const ulpgate_attribute* lanes = abi::find_attribute(*call, "lanes");
    if (lanes == nullptr) return abi::answer(message, ULPGATE_FAULT, "a scan needs its number of lanes");
    const FusedScan body{static_cast<abi::FusedWindow*>(call->outputs->data),
                         (*static_cast<const std::uint32_t*>(lanes->values) + platform::group_size - 1) /
                             platform::group_size};
    platform::launch(
        call->outputs->shape[0] / static_cast<std::int64_t>(sizeof(abi::FusedWindow)) * body.groups_each,
        body);
    return platform::finish(message);
  }
};

// A scan takes time to compile, and has been measured to repay it only on NVIDIA's GPUs.
template <class Operation>
struct FusedScanRegistration {
  explicit FusedScanRegistration([[maybe_unused]] const char* name) {
#if ULPGATE_PLATFORM_CUDA
    if constexpr (FusedScan<Operation>::is_possible)
      static_cast<void>(abi::KernelRegistration(name, FusedScan<Operation>::run));
#endif
  }
};

}  // namespace ulpgate::kernels

#define ULPGATE_FUSED_SCAN(tag, id) \
  const ::ulpgate::kernels::FusedScanRegistration<tag> tag##_scan(ULPGATE_FUSED_SCAN_PREFIX id);
