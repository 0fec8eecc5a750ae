// Eigen's core, set up for the platform, and its types under the names that case ids use.
#pragma once

#include <cstdint>

#include "backends/kernels/selection.hpp"
#include "backends/kernels/types.hpp"

#if ULPGATE_PLATFORM_GPU
#define EIGEN_USE_GPU
#endif
// A release build, as users ship; an assertion in device code would also fault the device.
#define EIGEN_NO_DEBUG

#include <Eigen/Core>

namespace ulpgate::kernels {

template <>
inline constexpr ulpgate_type type_code<Eigen::half> = ULPGATE_F16;
template <>
inline constexpr ulpgate_type type_code<Eigen::bfloat16> = ULPGATE_BF16;

namespace eigen {
using f16 = Eigen::half;
using bf16 = Eigen::bfloat16;
}  // namespace eigen

}  // namespace ulpgate::kernels
