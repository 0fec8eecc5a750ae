// cuDNN's forward convolution of NCHW images with KCRS filters, by one named algorithm. The strides say
// whether channels come last.
#include <array>
#include <memory>

#include "backends/kernels/dnn/library.hpp"
#include "backends/kernels/scratch.hpp"
#include "backends/kernels/views.hpp"
#include "platform.hpp"

namespace ulpgate::kernels {
namespace {

std::array<int, 4> extents_of(const ulpgate_view& view) {
  return {static_cast<int>(view.shape[0]), static_cast<int>(view.shape[1]), static_cast<int>(view.shape[2]),
          static_cast<int>(view.shape[3])};
}

auto describe_images(const ulpgate_view& view, cudnnTensorFormat_t format, cudnnDataType_t data_type) {
  auto images = ULPGATE_DESCRIPTOR(Tensor);
  const auto [n, c, h, w] = extents_of(view);
  check(ULPGATE_LOADED(cudnnSetTensor4dDescriptor)(images.get(), format, data_type, n, c, h, w));
  return images;
}

std::array<int, 2> pair_of(const ulpgate_call& call, const char* name) {
  const std::vector<std::int64_t> given = integers(call, name);
  if (given.size() != 2) throw LibraryError(ULPGATE_FAULT, std::string("the call lacks its ") + name);
  return {static_cast<int>(given[0]), static_cast<int>(given[1])};
}

template <ulpgate_type type, cudnnDataType_t data_type, cudnnMathType_t math,
          cudnnConvolutionFwdAlgo_t algorithm>
ulpgate_status forward(const ulpgate_call& call, ulpgate_message* message) {
  if (!has_views(call, type, {4, 4})) return misfit(message);
  const cudnnTensorFormat_t format = is_row_major(call) ? CUDNN_TENSOR_NCHW : CUDNN_TENSOR_NHWC;
  const auto in = describe_images(call.inputs[0], format, data_type);
  const auto out = describe_images(*call.outputs, format, data_type);
  const auto filters = ULPGATE_DESCRIPTOR(Filter);
  const auto [k, c, r, s] = extents_of(call.inputs[1]);
  check(ULPGATE_LOADED(cudnnSetFilter4dDescriptor)(filters.get(), data_type, format, k, c, r, s));

  const auto geometry = ULPGATE_DESCRIPTOR(Convolution);
  const auto padding = pair_of(call, "padding");
  const auto stride = pair_of(call, "stride");
  const auto dilation = pair_of(call, "dilation");
  check(ULPGATE_LOADED(cudnnSetConvolution2dDescriptor)(
      geometry.get(), padding[0], padding[1], stride[0], stride[1], dilation[0], dilation[1],
      CUDNN_CROSS_CORRELATION, type == ULPGATE_F64 ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT));
  check(ULPGATE_LOADED(cudnnSetConvolutionMathType)(geometry.get(), math));

  std::size_t scratch_size = 0;
  check(ULPGATE_LOADED(cudnnGetConvolutionForwardWorkspaceSize)(
      handle(), in.get(), filters.get(), geometry.get(), out.get(), algorithm, &scratch_size));
  static const std::size_t whole_memory = platform::device_properties().totalGlobalMem;
  if (scratch_size > whole_memory)
    throw LibraryError(ULPGATE_UNSUPPORTED,
                       "this algorithm's workspace is larger than the GPU's whole memory");
  void* memory = nullptr;
  if (const cudaError_t error = allocate_scratch(&memory, scratch_size); error != cudaSuccess)
    return platform::check(error, message);
  const std::unique_ptr<void, void (*)(void*)> scratch(
      memory, [](void* used) { cudaFreeAsync(used, cudaStreamPerThread); });

  using Scale = std::conditional_t<type == ULPGATE_F64, double, float>;
  const Scale one = 1;
  const Scale zero = 0;
  check(ULPGATE_LOADED(cudnnConvolutionForward)(handle(), &one, in.get(), call.inputs[0].data, filters.get(),
                                                call.inputs[1].data, geometry.get(), algorithm, memory,
                                                scratch_size, &zero, out.get(), call.outputs->data));
  return platform::finish(message);
}

#define ULPGATE_FORWARD(tag, id, ...) \
  const abi::KernelRegistration tag("convolution/dnn/forward/" id, answering<forward<__VA_ARGS__>>);
// Without CUDNN_FMA_MATH, f32 is free to be TF32.
#define ULPGATE_ALGORITHM(name, NAME)                                                                        \
  constexpr cudnnConvolutionFwdAlgo_t name = CUDNN_CONVOLUTION_FWD_ALGO_##NAME;                              \
  ULPGATE_FORWARD(name##_f16, "f16/" #name, ULPGATE_F16, CUDNN_DATA_HALF, CUDNN_TENSOR_OP_MATH, name)        \
  ULPGATE_FORWARD(name##_bf16, "bf16/" #name, ULPGATE_BF16, CUDNN_DATA_BFLOAT16, CUDNN_TENSOR_OP_MATH, name) \
  ULPGATE_FORWARD(name##_f32, "f32/" #name, ULPGATE_F32, CUDNN_DATA_FLOAT, CUDNN_FMA_MATH, name)             \
  ULPGATE_FORWARD(name##_tf32, "f32/tf32/" #name, ULPGATE_F32, CUDNN_DATA_FLOAT, CUDNN_DEFAULT_MATH, name)   \
  ULPGATE_FORWARD(name##_f64, "f64/" #name, ULPGATE_F64, CUDNN_DATA_DOUBLE, CUDNN_DEFAULT_MATH, name)

ULPGATE_ALGORITHM(implicit_gemm, IMPLICIT_GEMM)
ULPGATE_ALGORITHM(precomputed_gemm, IMPLICIT_PRECOMP_GEMM)
ULPGATE_ALGORITHM(gemm, GEMM)
ULPGATE_ALGORITHM(direct, DIRECT)
ULPGATE_ALGORITHM(fft, FFT)
ULPGATE_ALGORITHM(fft_tiling, FFT_TILING)
ULPGATE_ALGORITHM(winograd, WINOGRAD)
ULPGATE_ALGORITHM(winograd_nonfused, WINOGRAD_NONFUSED)

}  // namespace
}  // namespace ulpgate::kernels
