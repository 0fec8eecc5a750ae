// cuDNN's softmax and reductions, as tensor operations on x [rows, n]. It sees each row as an image of n
// channels and one pixel.
#include <climits>
#include <type_traits>

#include "backends/kernels/dnn/library.hpp"
#include "backends/kernels/scratch.hpp"
#include "backends/kernels/views.hpp"
#include "platform.hpp"

namespace ulpgate::kernels {
namespace {

template <ulpgate_type type>
using Scale = std::conditional_t<type == ULPGATE_F64, double, float>;

auto describe_rows(const ulpgate_view& view, cudnnDataType_t data_type) {
  const std::int64_t width = view.rank == 1 ? 1 : view.shape[1];
  if (view.shape[0] * width > INT_MAX)
    throw LibraryError(ULPGATE_UNSUPPORTED, "cuDNN counts elements in an int");
  auto rows = ULPGATE_DESCRIPTOR(Tensor);
  check(ULPGATE_LOADED(cudnnSetTensor4dDescriptor)(rows.get(), CUDNN_TENSOR_NCHW, data_type,
                                                   static_cast<int>(view.shape[0]), static_cast<int>(width),
                                                   1, 1));
  return rows;
}

template <ulpgate_type type, cudnnDataType_t data_type, cudnnSoftmaxAlgorithm_t algorithm>
ulpgate_status softmax(const ulpgate_call& call, ulpgate_message* message) {
  if (!has_views(call, type, {2})) return misfit(message);
  const auto rows = describe_rows(*call.inputs, data_type);
  const Scale<type> one = 1;
  const Scale<type> zero = 0;
  check(ULPGATE_LOADED(cudnnSoftmaxForward)(handle(), algorithm, CUDNN_SOFTMAX_MODE_INSTANCE, &one,
                                            rows.get(), call.inputs->data, &zero, rows.get(),
                                            call.outputs->data));
  return platform::finish(message);
}

template <ulpgate_type type, cudnnDataType_t data_type, cudnnReduceTensorOp_t operation>
ulpgate_status reduce(const ulpgate_call& call, ulpgate_message* message) {
  if (!has_views(call, type, {2})) return misfit(message);
  const auto in = describe_rows(*call.inputs, data_type);
  const auto out = describe_rows(*call.outputs, data_type);
  const auto reduction = ULPGATE_DESCRIPTOR(ReduceTensor);
  check(ULPGATE_LOADED(cudnnSetReduceTensorDescriptor)(
      reduction.get(), operation, type == ULPGATE_F64 ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT,
      CUDNN_PROPAGATE_NAN, CUDNN_REDUCE_TENSOR_NO_INDICES, CUDNN_32BIT_INDICES));
  std::size_t scratch_size = 0;
  check(ULPGATE_LOADED(cudnnGetReductionWorkspaceSize)(handle(), reduction.get(), in.get(), out.get(),
                                                       &scratch_size));
  void* memory = nullptr;
  if (const cudaError_t error = allocate_scratch(&memory, scratch_size); error != cudaSuccess)
    return platform::check(error, message);
  const std::unique_ptr<void, void (*)(void*)> scratch(
      memory, [](void* used) { cudaFreeAsync(used, cudaStreamPerThread); });
  const Scale<type> one = 1;
  const Scale<type> zero = 0;
  check(ULPGATE_LOADED(cudnnReduceTensor)(handle(), reduction.get(), nullptr, 0, memory, scratch_size, &one,
                                          in.get(), call.inputs->data, &zero, out.get(), call.outputs->data));
  return platform::finish(message);
}

#define ULPGATE_ROWS(name, id, ...) \
  const abi::KernelRegistration name##_##id("reduction/dnn/" #name "/" #id, answering<__VA_ARGS__>);
#define ULPGATE_SOFTMAXES(id, ...)                                        \
  ULPGATE_ROWS(softmax, id, softmax<__VA_ARGS__, CUDNN_SOFTMAX_ACCURATE>) \
  ULPGATE_ROWS(log_softmax, id, softmax<__VA_ARGS__, CUDNN_SOFTMAX_LOG>)
#define ULPGATE_SOFTMAXES_AND_REDUCTIONS(id, ...)                      \
  ULPGATE_SOFTMAXES(id, __VA_ARGS__)                                   \
  ULPGATE_ROWS(sum, id, reduce<__VA_ARGS__, CUDNN_REDUCE_TENSOR_ADD>)  \
  ULPGATE_ROWS(mean, id, reduce<__VA_ARGS__, CUDNN_REDUCE_TENSOR_AVG>) \
  ULPGATE_ROWS(max, id, reduce<__VA_ARGS__, CUDNN_REDUCE_TENSOR_MAX>)
ULPGATE_SOFTMAXES_AND_REDUCTIONS(f16, ULPGATE_F16, CUDNN_DATA_HALF)
ULPGATE_SOFTMAXES(bf16, ULPGATE_BF16, CUDNN_DATA_BFLOAT16)
ULPGATE_SOFTMAXES_AND_REDUCTIONS(f32, ULPGATE_F32, CUDNN_DATA_FLOAT)
ULPGATE_SOFTMAXES_AND_REDUCTIONS(f64, ULPGATE_F64, CUDNN_DATA_DOUBLE)

}  // namespace
}  // namespace ulpgate::kernels
