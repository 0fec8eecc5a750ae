// Kernels that call the functions of a user's own library. CMakeLists.txt writes a row for each function.
#pragma once

#include "backends/kernels/pointwise.hpp"

namespace ulpgate::kernels {

// These are C's types, which need not be passed to a function as std::complex is.
using c64 = __complex__ float;
using c128 = __complex__ double;

template <>
inline constexpr ulpgate_type type_code<c64> = ULPGATE_C64;
template <>
inline constexpr ulpgate_type type_code<c128> = ULPGATE_C128;

template <auto function>
struct LibraryCall;

template <class Result, class... Arguments, Result (*function)(Arguments...)>
struct LibraryCall<function> {
  static Result apply(Arguments... arguments) {
    // A compiler knows what sqrtf or floor means, and would put its own code in place of a direct call. It
    // cannot know what a volatile pointer holds, whatever its flags are.
    Result (*volatile unknown)(Arguments...) = function;
    return unknown(arguments...);
  }
};

}  // namespace ulpgate::kernels

// The function has another name in C++ than for the linker, so that it clashes with nothing in <cmath>. The
// last argument is its type, such as f32(f32, i32).
#define ULPGATE_OWN_FUNCTION(name, id, ...)         \
  using name##_type = __VA_ARGS__;                  \
  extern "C" name##_type own_##name __asm__(#name); \
  const ::ulpgate::abi::KernelRegistration name##_row(id, Pointwise<LibraryCall<own_##name>>::run);
