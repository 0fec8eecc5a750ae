// Kernels that call the functions of a user's own library. CMakeLists.txt writes a row for each function.
#pragma once

#include <string>

#include "backends/kernels/integer_results.hpp"
#include "backends/kernels/two_results.hpp"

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

// The kernels of one function. Its type says which kind of function it is.
template <auto function, class Type = std::remove_pointer_t<decltype(function)>>
struct OwnKernels {
  explicit OwnKernels(const char* id) : row(id, Pointwise<LibraryCall<function>>::run) {}
  abi::KernelRegistration row;
};

// For a function that a kernel cannot be as it is, `Adapter::apply` is the kernel.
template <class Adapter>
struct AdaptedKernel {
  explicit AdaptedKernel(const char* id) : row(id, Pointwise<Adapter>::run) {}
  abi::KernelRegistration row;
};

// ilogb is the only one that gives an int.
template <auto function, class T>
struct OwnKernels<function, i32(T)> : AdaptedKernel<OwnKernels<function>> {
  using AdaptedKernel<OwnKernels>::AdaptedKernel;
  static T apply(T x) { return carried_ilogb(x, LibraryCall<function>::apply(x)); }
};

// llogb has the type of lrint, and so is told from it by a type of its own, which is passed as a long is.
enum class LongExponent : long {};

template <auto function, class T>
struct OwnKernels<function, LongExponent(T)> : AdaptedKernel<OwnKernels<function>> {
  using AdaptedKernel<OwnKernels>::AdaptedKernel;
  static T apply(T x) { return carried_ilogb(x, static_cast<long>(LibraryCall<function>::apply(x))); }
};

template <auto function, class T>
struct OwnKernels<function, long(T)> : AdaptedKernel<OwnKernels<function>> {
  using AdaptedKernel<OwnKernels>::AdaptedKernel;
  static T apply(T x) { return carried<T>(LibraryCall<function>::apply(x)); }
};

template <auto function, class T>
struct OwnKernels<function, i64(T)> : AdaptedKernel<OwnKernels<function>> {
  using AdaptedKernel<OwnKernels>::AdaptedKernel;
  static T apply(T x) { return carried<T>(LibraryCall<function>::apply(x)); }
};

// scalbln
template <auto function, class T>
struct OwnKernels<function, T(T, long)> : AdaptedKernel<OwnKernels<function>> {
  using AdaptedKernel<OwnKernels>::AdaptedKernel;
  static T apply(T x, i32 n) { return LibraryCall<function>::apply(x, n); }
};

// pown, rootn and compoundn
template <auto function, class T>
struct OwnKernels<function, T(T, i64)> : AdaptedKernel<OwnKernels<function>> {
  using AdaptedKernel<OwnKernels>::AdaptedKernel;
  static T apply(T x, i32 n) { return LibraryCall<function>::apply(x, n); }
};

// A kernel for each of the two results that `Whole::call` gives.
template <class Whole, class T, class... Arguments>
struct TwoKernels {
  template <int which>
  struct OneResult {
    static T apply(Arguments... arguments) { return Whole::call(arguments...)[which]; }
  };

  TwoKernels(const std::string& id, const char* first, const char* second)
      : ids{id + "/" + first, id + "/" + second},
        rows{{{ids[0].c_str(), Pointwise<OneResult<0>>::run},
              {ids[1].c_str(), Pointwise<OneResult<1>>::run}}} {}

  std::array<std::string, 2> ids;  // the module's table only points to them
  std::array<abi::KernelRegistration, 2> rows;
};

// sincos and sincospi
template <auto function, class T>
struct OwnKernels<function, void(T, T*, T*)> : TwoKernels<OwnKernels<function>, T, T> {
  explicit OwnKernels(const char* id) : TwoKernels<OwnKernels, T, T>(id, "sin", "cos") {}
  static std::array<T, 2> call(T x) {
    T sine = never_stored;
    T cosine = never_stored;
    LibraryCall<function>::apply(x, &sine, &cosine);
    return {sine, cosine};
  }
};

// frexp
template <auto function, class T>
struct OwnKernels<function, T(T, i32*)> : TwoKernels<OwnKernels<function>, T, T> {
  explicit OwnKernels(const char* id) : TwoKernels<OwnKernels, T, T>(id, "fraction", "exponent") {}
  static std::array<T, 2> call(T x) {
    int exponent = never_stored;
    const T fraction = LibraryCall<function>::apply(x, &exponent);
    return {fraction, carried<T>(exponent)};
  }
};

// modf
template <auto function, class T>
struct OwnKernels<function, T(T, T*)> : TwoKernels<OwnKernels<function>, T, T> {
  explicit OwnKernels(const char* id) : TwoKernels<OwnKernels, T, T>(id, "fraction", "integral") {}
  static std::array<T, 2> call(T x) {
    T integral = never_stored;
    const T fraction = LibraryCall<function>::apply(x, &integral);
    return {fraction, integral};
  }
};

// remquo
template <auto function, class T>
struct OwnKernels<function, T(T, T, i32*)> : TwoKernels<OwnKernels<function>, T, T, T> {
  explicit OwnKernels(const char* id) : TwoKernels<OwnKernels, T, T, T>(id, "remainder", "quotient") {}
  static std::array<T, 2> call(T x, T y) {
    int quotient = never_stored;
    const T remainder = LibraryCall<function>::apply(x, y, &quotient);
    return {remainder, carried_quotient<T>(quotient)};
  }
};

}  // namespace ulpgate::kernels

// The function has another name in C++ than for the linker, so that it clashes with nothing in <cmath>. The
// last argument is its type, such as f32(f32, i32).
#define ULPGATE_OWN_FUNCTION(name, id, ...)         \
  using name##_type = __VA_ARGS__;                  \
  extern "C" name##_type own_##name __asm__(#name); \
  const OwnKernels<own_##name> name##_row(id);
