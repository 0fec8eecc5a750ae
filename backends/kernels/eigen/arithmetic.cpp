// Arithmetic on tensors, and casts.
#include "backends/kernels/carriers.hpp"
#include "backends/kernels/eigen/tensors.hpp"

#define ULPGATE_LIBRARY "elementwise/eigen"

namespace ulpgate::kernels::eigen {
namespace {

template <class T>
struct Square {
  EIGEN_DEVICE_FUNC T operator()(const T& x) const { return x * x; }
};

ULPGATE_EXPRESSION(add, 2, x + y)
ULPGATE_EXPRESSION(sub, 2, x - y)
ULPGATE_EXPRESSION(mul, 2, x* y)
ULPGATE_EXPRESSION(div, 2, x / y)
ULPGATE_EXPRESSION(add_product, 3, x + y * z)
ULPGATE_EXPRESSION(sum_times_first, 2, (x + y) * x)
ULPGATE_EXPRESSION(triple, 1, x* T(3.0F))
ULPGATE_EXPRESSION(square, 1, x.unaryExpr(Square<T>()))

ULPGATE_TENSOR_OPERATION(cast, 1) { On::assign(out, x.template cast<Result>()); }
#define ULPGATE_CAST(From, To) ULPGATE_BOTH_PATHS(cast, to_##To, From, To)
ULPGATE_CAST(bf16, f16)
ULPGATE_CAST(f32, f16)
ULPGATE_CAST(f64, f16)
ULPGATE_CAST(f16, bf16)
ULPGATE_CAST(f32, bf16)
ULPGATE_CAST(f64, bf16)
ULPGATE_CAST(f16, f32)
ULPGATE_CAST(bf16, f32)
ULPGATE_CAST(f64, f32)
ULPGATE_CAST(i32, f32)
ULPGATE_CAST(f16, f64)
ULPGATE_CAST(bf16, f64)
ULPGATE_CAST(f32, f64)

// The integers land in the output's own memory, and are then replaced by their carriers.
struct Carry {
  void* data;
  std::int64_t count;

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    const std::int64_t i = group * platform::group_size + lane;
    if (i >= count) return;
    i32 value = 0;
    __builtin_memcpy(&value, static_cast<const char*>(data) + i * sizeof value, sizeof value);
    static_cast<f32*>(data)[i] = carried<f32>(value);
  }
};

ULPGATE_TENSOR_OPERATION(cast_to_integer, 1) {
  typename On::template Map<i32> integers(static_cast<i32*>(static_cast<void*>(out.data())),
                                          out.dimensions());
  On::assign(integers, x.template cast<i32>());
  platform::launch((out.size() + platform::group_size - 1) / platform::group_size,
                   Carry{out.data(), out.size()});
}
ULPGATE_BOTH_PATHS(cast_to_integer, to_i32, f32, f32)

}  // namespace
}  // namespace ulpgate::kernels::eigen
