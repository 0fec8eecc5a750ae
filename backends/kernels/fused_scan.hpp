// Turns a scalar function of f64 into a fused scan (backends/abi/fused_scan.hpp).
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "backends/abi/fused_scan.hpp"
#include "platform.hpp"

namespace ulpgate::kernels {

template <class Operation, class Function = decltype(Operation::apply)>
struct FusedScan;

template <class Operation, class Result, class... Arguments>
struct FusedScan<Operation, Result(Arguments...)> {
  static constexpr bool is_possible =
      std::is_same_v<Result, double> && (std::is_same_v<Arguments, double> && ...);

  abi::FusedWindow* windows;
  std::uint32_t groups_each;  // a multiple of the parts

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
  static ULPGATE_DEVICE double result_at(const abi::FusedWindow& window, std::uint32_t index,
                                         std::index_sequence<k...> /*arguments*/) {
    return sealed(Operation::apply(same_bits<double>(window.first[k] + index * window.strides[k])...));
  }

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    abi::FusedWindow& shared = windows[static_cast<std::uint32_t>(group) / groups_each];
    const abi::FusedWindow window = shared;
    const std::uint32_t place = static_cast<std::uint32_t>(group) % groups_each;
    const std::uint32_t step = groups_each * platform::group_size;
    const auto& c = window.coefficients;

    std::uint32_t index = place * platform::group_size + lane;
    const std::uint32_t visits = index < window.count ? (window.count - 1 - index) / step + 1 : 0;
    double from_middle = static_cast<std::int32_t>(index - window.count / 2);
    std::uint32_t worst = 0;
    std::uint32_t worst_index = 0;
    for (; index < window.count; index += step, from_middle += step) {
      const double got = result_at(window, index, std::index_sequence_for<Arguments...>());
      const double u = from_middle;
      const double rest = sealed(c[0] + u * (c[1] + u * (c[2] + u * (c[3] + u * c[4]))));
      double error = sealed(sealed(got * window.to_ulps[0]) * window.to_ulps[1] - window.head) - rest;
      if (window.crosses_an_edge != 0)
        error *= rest < window.edges[0] ? window.factors[0] : rest < window.edges[1] ? 1 : window.factors[1];
      const auto size = static_cast<std::uint32_t>(same_bits<std::uint64_t>(error) >> 32) & 0x7fffffffU;
      worst_index = size >= worst ? index : worst_index;
      worst = size >= worst ? size : worst;
    }
    platform::raise_together(&shared.worst_of_parts[place % abi::FusedWindow::parts],
                             std::uint64_t{worst} << 32 | worst_index);
    platform::add_together(&shared.compared, visits);
  }

  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    const ulpgate_attribute* longest = abi::find_attribute(*call, "longest");
    if (longest == nullptr)
      return abi::answer(message, ULPGATE_FAULT, "a scan needs its longest window's length");
    // Enough inputs for each lane that its start and its end cost little.
    constexpr std::uint32_t per_lane = 256;
    const auto groups_each = static_cast<std::uint32_t>(*static_cast<const std::int64_t*>(longest->values)) /
                             (per_lane * platform::group_size);
    const FusedScan body{static_cast<abi::FusedWindow*>(call->outputs->data),
                         groups_each > abi::FusedWindow::parts ? groups_each : abi::FusedWindow::parts};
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
