// The form of the table in kernels.cpp. A row's tag is its case's operation, type and variant joined by
// underscores; it names the kernel in the code object, and the row in a failed trial compile.
#pragma once

#include "backends/kernels/eigen/packet/lanewise.hpp"
#include "backends/kernels/eigen/packet/rowwise.hpp"
#include "backends/kernels/eigen/packet/traits.hpp"

namespace ulpgate::kernels::packet {

// Set for the rows that this Eigen cannot compile; trial.cmake finds them.
template <class Row>
inline constexpr bool is_lacking = false;

template <template <class> class Driver, class Row, bool selected>
struct PacketRegistration {
  explicit PacketRegistration([[maybe_unused]] const char* id) {
    if constexpr (selected && !is_lacking<Row>)
      static_cast<void>(abi::KernelRegistration(id, Driver<Row>::run));
  }
};

}  // namespace ulpgate::kernels::packet

#include "packet_lacking.hpp"

#define ULPGATE_ENTRY(Driver, tag, name) \
  const PacketRegistration<Driver, tag, is_selected("packet/eigen/" name)> tag##_row("packet/eigen/" name);

// The statements return a packet P of scalars T, from the packets x, y and z.
#define ULPGATE_LANEWISE_ROW(tag, name, Kind, count, ...)                                                 \
  struct tag {                                                                                            \
    using From = Kind;                                                                                    \
    static constexpr int arity = count;                                                                   \
    template <class P, class T>                                                                           \
    static ULPGATE_DEVICE P apply(const P& x, [[maybe_unused]] const P& y, [[maybe_unused]] const P& z) { \
      __VA_ARGS__;                                                                                        \
    }                                                                                                     \
  };                                                                                                      \
  ULPGATE_ENTRY(Lanewise, tag, name)

// The statements read the row `in` and write the row `out`, under the setting `at`. P and Q are their
// packets.
#define ULPGATE_ROWWISE_ROW(tag, name, FromKind, ToKind, needs_alignment, ...)                  \
  struct tag {                                                                                  \
    using From = FromKind;                                                                      \
    using To = ToKind;                                                                          \
    static constexpr bool aligned = needs_alignment;                                            \
    template <class P, class Q, class T, class U>                                               \
    static ULPGATE_DEVICE void apply(const T* in, U* out, [[maybe_unused]] const Setting& at) { \
      __VA_ARGS__;                                                                              \
    }                                                                                           \
  };                                                                                            \
  ULPGATE_ENTRY(Rowwise, tag, name)

// The other cases ask for the traits too, so a narrowed build keeps them.
#define ULPGATE_TRAITS(T) \
  struct traits_##T {     \
    using Scalar = T;     \
  };                      \
  const PacketRegistration<TraitsReader, traits_##T, true> traits_##T##_row("packet/eigen/traits/" #T);
#define ULPGATE_COVERAGE(T)                                                                    \
  ULPGATE_TRAITS(T)                                                                            \
  const PacketRegistration<TraitsReader, traits_##T, is_selected("packet/eigen/coverage/" #T)> \
      coverage_##T##_row("packet/eigen/coverage/" #T);

// Each of these calls FORM(tag, name, Kind, ...) for a set of packets.
#define ULPGATE_WIDEST(FORM, op, T, ...) FORM(op##_##T, #op "/" #T, Widest<T>, __VA_ARGS__)
#define ULPGATE_VARIANT(FORM, op, T, variant, Kind, ...) \
  FORM(op##_##T##_##variant, #op "/" #T "/" #variant, Kind<T>, __VA_ARGS__)
#define ULPGATE_SCALAR(FORM, op, T, ...) ULPGATE_VARIANT(FORM, op, T, scalar, Single, __VA_ARGS__)
#define ULPGATE_REALS(FORM, op, ...)          \
  ULPGATE_WIDEST(FORM, op, f16, __VA_ARGS__)  \
  ULPGATE_WIDEST(FORM, op, bf16, __VA_ARGS__) \
  ULPGATE_WIDEST(FORM, op, f32, __VA_ARGS__)  \
  ULPGATE_WIDEST(FORM, op, f64, __VA_ARGS__)
#define ULPGATE_REALS_AS(FORM, op, variant, ...)                \
  ULPGATE_VARIANT(FORM, op, f16, variant, Widest, __VA_ARGS__)  \
  ULPGATE_VARIANT(FORM, op, bf16, variant, Widest, __VA_ARGS__) \
  ULPGATE_VARIANT(FORM, op, f32, variant, Widest, __VA_ARGS__)  \
  ULPGATE_VARIANT(FORM, op, f64, variant, Widest, __VA_ARGS__)
#define ULPGATE_INTEGERS(FORM, op, ...)      \
  ULPGATE_SCALAR(FORM, op, i32, __VA_ARGS__) \
  ULPGATE_SCALAR(FORM, op, i64, __VA_ARGS__) \
  ULPGATE_SCALAR(FORM, op, u8, __VA_ARGS__)  \
  ULPGATE_SCALAR(FORM, op, bool, __VA_ARGS__)
#if ULPGATE_PLATFORM_GPU
#define ULPGATE_HALF2(FORM, op, ...) ULPGATE_VARIANT(FORM, op, f16, half2, Pair, __VA_ARGS__)
#else
#define ULPGATE_HALF2(FORM, op, ...)
#endif

// The forms.
#define ULPGATE_LANES(tag, name, Kind, arity, ...) \
  ULPGATE_LANEWISE_ROW(tag, name, Kind, arity, return __VA_ARGS__)
#define ULPGATE_IF_ADVERTISED(tag, name, Kind, flag, arity, ...)                                             \
  ULPGATE_LANEWISE_ROW(tag, name, Kind, arity, static_assert(packet_traits<T>::flag != 0, "not advertised"); \
                       return __VA_ARGS__)
#define ULPGATE_ANYWHERE(tag, name, Kind, ...) ULPGATE_ROWWISE_ROW(tag, name, Kind, Kind, false, __VA_ARGS__)
#define ULPGATE_ALIGNED(tag, name, Kind, ...) ULPGATE_ROWWISE_ROW(tag, name, Kind, Kind, true, __VA_ARGS__)
#define ULPGATE_CONVERSION(op, T, variant, U, Kind, ...)                                                   \
  ULPGATE_ROWWISE_ROW(op##_##T##_##variant##_##U, #op "/" #T "/" #variant "_" #U, Kind<T>, Kind<U>, false, \
                      __VA_ARGS__)
