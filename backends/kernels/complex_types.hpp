// The platform's complex type: cuda::std::complex for CUDA, and elsewhere std::complex.
#pragma once

#include "backends/kernels/types.hpp"
#include "platform.hpp"

#if ULPGATE_PLATFORM_CUDA
#ifdef __clang__
// libcu++ calls these builtins, which clang turns into calls of a C library that a GPU does not have.
#define __builtin_logb ::logb
#define __builtin_scalbn ::scalbn
#endif
#include <cuda/std/complex>
#else
#include <complex>
#endif

namespace ulpgate::kernels {

#if ULPGATE_PLATFORM_CUDA
using c64 = cuda::std::complex<f32>;
using c128 = cuda::std::complex<f64>;
#else
using c64 = std::complex<f32>;
using c128 = std::complex<f64>;
#endif

template <>
inline constexpr ulpgate_type type_code<c64> = ULPGATE_C64;
template <>
inline constexpr ulpgate_type type_code<c128> = ULPGATE_C128;

}  // namespace ulpgate::kernels
