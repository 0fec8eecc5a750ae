// Views as Eigen's tensor maps, and the rows of kernels in the type ULPGATE_TYPE.
#pragma once

#include "backends/kernels/eigen/tensors.hpp"
#include "backends/kernels/views.hpp"

namespace ulpgate::kernels::eigen {

template <class T, int rank, int layout>
auto map_of(const ulpgate_view& view) {
  Eigen::DSizes<Eigen::Index, rank> extents;
  for (int axis = 0; axis < rank; ++axis) extents[axis] = view.shape[axis];
  return Eigen::TensorMap<Eigen::Tensor<T, rank, layout>>(static_cast<T*>(view.data), extents);
}

template <std::size_t count>
Eigen::array<Eigen::Index, count> axes_of(const ulpgate_call& call) {
  const std::vector<std::int64_t> given = integers(call, "axes");
  Eigen::array<Eigen::Index, count> axes;
  for (std::size_t i = 0; i < count; ++i) axes[i] = given[i];
  return axes;
}

// In a release build Eigen ignores a launch that the device refuses. Its users then get unwritten outputs,
// and so does the harness.
inline ulpgate_status finish_as_eigen_does(ulpgate_message* message) {
#if ULPGATE_PLATFORM_GPU
  const auto launched = platform::take_error();
  const bool refused = launched == ULPGATE_RUNTIME(ErrorInvalidConfiguration) ||
                       launched == ULPGATE_RUNTIME(ErrorInvalidValue);
  if (launched != ULPGATE_RUNTIME(Success) && !refused) return platform::check(launched, message);
#endif
  return platform::finish(message);
}

// `Kernel::run<layout>` for the call's layout.
template <class Kernel>
struct BothLayouts {
  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    if (is_row_major(*call)) return Kernel::template run<Eigen::RowMajor>(*call, message);
    return Kernel::template run<Eigen::ColMajor>(*call, message);
  }
};

template <bool selected, class Kernel>
struct TensorRow {
  explicit TensorRow([[maybe_unused]] const char* id) {
    if constexpr (selected) static_cast<void>(abi::KernelRegistration(id, Kernel::run));
  }
};

}  // namespace ulpgate::kernels::eigen

#define ULPGATE_QUOTED(type) #type
#define ULPGATE_IN_TYPE(operation, type, variant) \
  ULPGATE_LIBRARY "/" #operation "/" ULPGATE_QUOTED(type) variant
#define ULPGATE_TENSOR_ROW(tag, operation, variant, condition, ...)                                     \
  const TensorRow<(condition) && is_family_selected(ULPGATE_IN_TYPE(operation, ULPGATE_TYPE, variant)), \
                  __VA_ARGS__>                                                                          \
      tag(ULPGATE_IN_TYPE(operation, ULPGATE_TYPE, variant));
