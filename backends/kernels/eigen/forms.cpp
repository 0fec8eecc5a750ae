// Eigen's other ways to evaluate a tensor: in place, through casts and temporaries, on other maps, with
// complex elements, and from no input.
#include <complex>

#include "backends/kernels/eigen/tensors.hpp"

#define ULPGATE_LIBRARY "elementwise/eigen"

namespace ulpgate::kernels {

using c64 = std::complex<f32>;
using c128 = std::complex<f64>;
template <>
inline constexpr ulpgate_type type_code<c64> = ULPGATE_C64;
template <>
inline constexpr ulpgate_type type_code<c128> = ULPGATE_C128;
template <>
inline constexpr ulpgate_type type_code<std::int8_t> = ULPGATE_I8;

namespace eigen {
namespace {

#define ULPGATE_ONE_PATH(tag, On, id, T) \
  const TensorRegistration<is_selected(id), tag, On, T> tag##_##On##_##T(id);
#define ULPGATE_FORM(tag, On, operation, variant)                                  \
  ULPGATE_ONE_PATH(tag, On, ULPGATE_TENSOR_ID(operation, f16) "/" #variant, f16)   \
  ULPGATE_ONE_PATH(tag, On, ULPGATE_TENSOR_ID(operation, bf16) "/" #variant, bf16) \
  ULPGATE_ONE_PATH(tag, On, ULPGATE_TENSOR_ID(operation, f32) "/" #variant, f32)   \
  ULPGATE_ONE_PATH(tag, On, ULPGATE_TENSOR_ID(operation, f64) "/" #variant, f64)

using Index32 = Path<Eigen::Aligned, std::int32_t, true>;
using Unaligned = Path<Eigen::Unaligned, std::int64_t, true>;

// Wide enough that a sum is not rounded twice. For f64 the casts change nothing.
template <class T>
using Wider = std::conditional_t<sizeof(T) == 2, f32, f64>;

ULPGATE_TENSOR_OPERATION(sum, 2) { On::assign(out, x + y); }
ULPGATE_TENSOR_OPERATION(in_place, 1) {
  device().memcpy(out.data(), x.data(), x.size() * sizeof(T));
  On::assign(out, out.exp());
}
ULPGATE_TENSOR_OPERATION(via_cast, 2) {
  On::assign(out, (x.template cast<Wider<T>>() + y.template cast<Wider<T>>()).template cast<T>());
}
ULPGATE_TENSOR_OPERATION(forced_eval, 1) { On::assign(out, -(-x.abs()).eval()); }
ULPGATE_TENSOR_OPERATION(broadcast, 1) {
  const Eigen::array<typename On::Index, 3> times{out.dimension(0) / x.dimension(0), 1, 1};
  On::assign(out, x.broadcast(times).abs());
}

ULPGATE_FORM(in_place, Packets, exp, in_place)
ULPGATE_FORM(via_cast, Packets, add, via_cast)
ULPGATE_FORM(forced_eval, Packets, abs, forced_eval)
ULPGATE_FORM(broadcast, Packets, abs, broadcast)
ULPGATE_FORM(sum, Index32, add, index32)
ULPGATE_FORM(sum, Unaligned, add, unaligned)

ULPGATE_TENSOR_OPERATION(difference, 2) { On::assign(out, x - y); }
ULPGATE_TENSOR_OPERATION(product, 2) { On::assign(out, x * y); }
ULPGATE_TENSOR_OPERATION(quotient, 2) { On::assign(out, x / y); }
#define ULPGATE_COMPLEX(T)                                            \
  ULPGATE_ONE_PATH(sum, Packets, ULPGATE_TENSOR_ID(add, T), T)        \
  ULPGATE_ONE_PATH(difference, Packets, ULPGATE_TENSOR_ID(sub, T), T) \
  ULPGATE_ONE_PATH(product, Packets, ULPGATE_TENSOR_ID(mul, T), T)    \
  ULPGATE_ONE_PATH(quotient, Packets, ULPGATE_TENSOR_ID(div, T), T)
ULPGATE_COMPLEX(c64)
ULPGATE_COMPLEX(c128)

template <class T, class Index, bool random>
ulpgate_status run_fill(const ulpgate_call* call, ulpgate_message* message) {
  const ulpgate_attribute* given = abi::find_attribute(*call, random ? "seed" : "value");
  if (given == nullptr || call->output_count != 1 ||
      !is_dense(*call->outputs, type_code<T>, Eigen::Aligned)) {
    return abi::answer(message, ULPGATE_FAULT, "the views do not fit the kernel");
  }
#if ULPGATE_PLATFORM_GPU
  // Each thread adds the grid's size to its index. Before Eigen 5 that sum overflows; in every version the
  // step from packet to packet is 0 in 16 bits. A kernel that never ends can take the device with it.
  const bool at_the_limit = std::numeric_limits<Index>::max() - call->outputs->shape[0] < 1024;
  if (at_the_limit && (!EIGEN_VERSION_AT_LEAST(3, 4, 90) || (sizeof(Index) == 2 && sizeof(T) > 1))) {
    return abi::answer(message, ULPGATE_UNSUPPORTED,
                       "this Eigen's loop would overflow its index and never end");
  }
#endif
  using On = Path<Eigen::Aligned, Index, true>;
  typename On::template Map<T, 1> out(static_cast<T*>(call->outputs->data),
                                      static_cast<Index>(call->outputs->shape[0]));
  if constexpr (random) {
    On::assign(out, out.random(Eigen::internal::UniformRandomGenerator<T>(
                        *static_cast<const std::uint64_t*>(given->values))));
  } else {
    On::assign(out, out.constant(*static_cast<const T*>(given->values)));
  }
  return platform::finish(message);
}

template <bool selected, class T, class Index, bool random>
struct FillRow {
  explicit FillRow([[maybe_unused]] const char* id) {
    if constexpr (selected) static_cast<void>(abi::KernelRegistration(id, run_fill<T, Index, random>));
  }
};
#define ULPGATE_FILL(tag, id, ...) \
  const FillRow<is_selected(ULPGATE_LIBRARY "/" id), __VA_ARGS__> tag(ULPGATE_LIBRARY "/" id);

ULPGATE_FILL(constant_i8, "constant/i8", std::int8_t, std::int64_t, false)
ULPGATE_FILL(constant_f32, "constant/f32", f32, std::int64_t, false)
ULPGATE_FILL(constant_c64, "constant/c64", c64, std::int64_t, false)
ULPGATE_FILL(constant_c128, "constant/c128", c128, std::int64_t, false)
ULPGATE_FILL(index16_i8, "constant/i8/largest_index16", std::int8_t, std::int16_t, false)
ULPGATE_FILL(index16_f32, "constant/f32/largest_index16", f32, std::int16_t, false)
ULPGATE_FILL(index32_i8, "constant/i8/largest_index32", std::int8_t, std::int32_t, false)
ULPGATE_FILL(index64_i8, "constant/i8/past_index32", std::int8_t, std::int64_t, false)
ULPGATE_FILL(random_i8, "random/i8", std::int8_t, std::int64_t, true)
ULPGATE_FILL(random_f32, "random/f32", f32, std::int64_t, true)

}  // namespace
}  // namespace eigen
}  // namespace ulpgate::kernels
