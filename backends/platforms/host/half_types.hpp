// The 16-bit types that this platform's kernels compute in.
#pragma once

namespace ulpgate::kernels {

#if defined(__FLT16_MAX__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
#define ULPGATE_HAS_F16 1
using f16 = _Float16;
#endif

}  // namespace ulpgate::kernels
