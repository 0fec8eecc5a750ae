// Eigen's tensors on the platform's device, and a tensor expression as a kernel.
#pragma once

#include <cstdint>
#include <type_traits>

#include "backends/kernels/eigen/eigen.hpp"

#if ULPGATE_PLATFORM_HIP
#define EIGEN_USE_HIP
// Eigen asserts after each launch and copy, and one expression may make several. HIP would forget an error in
// any but the last, so the assertion keeps it instead.
#ifdef __HIP_DEVICE_COMPILE__
#define gpu_assert(condition)
#else
namespace ulpgate::kernels::eigen {
__host__ inline void keep_last_error() { platform::keep_last_error(); }
__device__ inline void keep_last_error() {}  // the host's pass reads Eigen's kernels too
}  // namespace ulpgate::kernels::eigen
#define gpu_assert(condition) ::ulpgate::kernels::eigen::keep_last_error()
#endif
#endif
// After eigen.hpp, which configures it.
#include <unsupported/Eigen/CXX11/Tensor>

namespace ulpgate::kernels::eigen {

#if ULPGATE_PLATFORM_GPU
using Device = Eigen::GpuDevice;

// Eigen's first look at the device is not safe from two threads, so it is taken here, once.
inline const Device& device() {
  static const ULPGATE_RUNTIME(Stream_t) stream = ULPGATE_RUNTIME(StreamPerThread);
  static const Device* const instance = [] {
    const auto* made = new Device(new Eigen::GpuStreamDevice(&stream));
    made->getNumGpuMultiProcessors();
    return made;
  }();
  return *instance;
}
#else
using Device = Eigen::DefaultDevice;

inline const Device& device() {
  static const Device instance;
  return instance;
}
#endif

// On a GPU, Eigen takes packets only from aligned maps.
template <int alignment_, class Index_, bool packets_>
struct Path {
  static constexpr int alignment = alignment_;
  using Index = Index_;
  static constexpr bool packets = packets_;

  template <class T, int rank = 3>
  using Map = Eigen::TensorMap<Eigen::Tensor<T, rank, Eigen::ColMajor, Index>, alignment>;

  template <class T>
  static Map<T> map(const ulpgate_view& view) {
    const auto extent = [&](int axis) { return static_cast<Index>(axis < view.rank ? view.shape[axis] : 1); };
    return Map<T>(static_cast<T*>(view.data), extent(0), extent(1), extent(2));
  }

  template <class Out, class Expression>
  static void assign(Out& out, const Expression& expression) {
    if constexpr (packets) {
      out.device(device()) = expression;
    } else {
      // What Eigen does for an array's tail, for the whole array.
      using Assign = const Eigen::TensorAssignOp<Out, const Expression>;
      Eigen::internal::TensorExecutor<Assign, Device, false, Eigen::internal::TiledEvaluation::Off>::run(
          Assign(out, expression), device());
    }
  }
};

using Packets = Path<Eigen::Aligned, std::int64_t, true>;
using Scalars = Path<Eigen::Unaligned, std::int32_t, false>;

inline bool is_dense(const ulpgate_view& view, ulpgate_type type, int alignment) {
  constexpr std::uintptr_t widest_packet = 64;
  std::int64_t stride = 1;
  for (int axis = 0; axis < view.rank; stride *= view.shape[axis++]) {
    if (view.strides[axis] != stride) return false;
  }
  return view.type == type && view.rank <= 3 &&
         (alignment == Eigen::Unaligned || reinterpret_cast<std::uintptr_t>(view.data) % widest_packet == 0);
}

template <class Operation, class On, class T, class Result>
ulpgate_status run_expression(const ulpgate_call* call, ulpgate_message* message) {
  bool fits = call->input_count == Operation::arity && call->output_count == 1 &&
              is_dense(*call->outputs, type_code<Result>, On::alignment);
  for (std::size_t i = 0; i < call->input_count; ++i)
    fits = fits && is_dense(call->inputs[i], type_code<T>, On::alignment);
  if (!fits) return abi::answer(message, ULPGATE_FAULT, "the views do not fit the kernel");
  const auto input = [&](std::size_t i) {
    return On::template map<T>(call->inputs[i < Operation::arity ? i : 0]);
  };
  auto out = On::template map<Result>(*call->outputs);
  Operation::template apply<On, T, Result>(out, input(0), input(1), input(2));
  return platform::finish(message);
}

template <bool selected, class Operation, class On, class T, class Result = T>
struct TensorRegistration {
  explicit TensorRegistration([[maybe_unused]] const char* id) {
    if constexpr (selected)
      static_cast<void>(abi::KernelRegistration(id, run_expression<Operation, On, T, Result>));
  }
};

}  // namespace ulpgate::kernels::eigen

// Heads the body of an operation, which assigns to `out` from the maps x, y and z, by On::assign.
#define ULPGATE_TENSOR_OPERATION(tag, arity_)                           \
  struct tag {                                                          \
    [[maybe_unused]] static constexpr std::size_t arity = arity_;       \
    template <class On, class T, class Result, class Out, class In>     \
    static void apply(Out& out, const In& x, const In& y, const In& z); \
  };                                                                    \
  template <class On, class T, class Result, class Out, class In>       \
  void tag::apply(Out& out, const In& x, [[maybe_unused]] const In& y, [[maybe_unused]] const In& z)

#define ULPGATE_TENSOR_ID(operation, T) ULPGATE_LIBRARY "/" #operation "/" #T

// The kernels of the cases ID, ID/lengths and ID/scalar.
#define ULPGATE_BOTH_PATHS(tag, operation, T, Result)                                                       \
  const TensorRegistration<is_selected(ULPGATE_TENSOR_ID(operation, T)) ||                                  \
                               is_selected(ULPGATE_TENSOR_ID(operation, T) "/lengths"),                     \
                           tag, Packets, T, Result>                                                         \
      operation##_##T##_packets(ULPGATE_TENSOR_ID(operation, T));                                           \
  const TensorRegistration<is_selected(ULPGATE_TENSOR_ID(operation, T) "/scalar"), tag, Scalars, T, Result> \
      operation##_##T##_scalars(ULPGATE_TENSOR_ID(operation, T) "/scalar");

// An expression in all four real types.
#define ULPGATE_EXPRESSION(operation, arity, ...)                                           \
  ULPGATE_TENSOR_OPERATION(operation##_expression, arity) { On::assign(out, __VA_ARGS__); } \
  ULPGATE_BOTH_PATHS(operation##_expression, operation, f16, f16)                           \
  ULPGATE_BOTH_PATHS(operation##_expression, operation, bf16, bf16)                         \
  ULPGATE_BOTH_PATHS(operation##_expression, operation, f32, f32)                           \
  ULPGATE_BOTH_PATHS(operation##_expression, operation, f64, f64)
