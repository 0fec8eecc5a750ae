// cuBLAS's GEMM, as a contraction of two matrices over the pair in the attribute "axes", and as the tensor
// operation matmul.
#include <cublas_v2.h>

#include <algorithm>
#include <array>

#include "backends/kernels/loaded_library.hpp"
#include "backends/kernels/views.hpp"
#include "platform.hpp"

namespace ulpgate::kernels {
namespace {

const LoadedLibrary& library() {
  static const LoadedLibrary loaded("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR));
  return loaded;
}

void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  const ulpgate_status answer = status == CUBLAS_STATUS_NOT_SUPPORTED  ? ULPGATE_UNSUPPORTED
                                : status == CUBLAS_STATUS_ALLOC_FAILED ? ULPGATE_OUT_OF_MEMORY
                                                                       : ULPGATE_FAULT;
  throw LibraryError(answer, std::string("cuBLAS: ") + ULPGATE_LOADED(cublasGetStatusString)(status));
}

// The harness makes one tensor call at a time.
cublasHandle_t handle() {
  static cublasHandle_t made = nullptr;
  if (made == nullptr) {
    check(ULPGATE_LOADED(cublasCreate_v2)(&made));
    check(ULPGATE_LOADED(cublasSetStream_v2)(made, cudaStreamPerThread));
  }
  return made;
}

// The header overloads the name.
using GemmEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                              const void*, const void*, cudaDataType, int, const void*, cudaDataType, int,
                              const void*, void*, cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t);

// One operand, as the column-major matrix that cuBLAS sees.
struct MatrixOperand {
  const void* data;
  int leading;
  bool sums_down_columns;
};

template <ulpgate_type type, cudaDataType data_type, cublasComputeType_t compute, class Scale,
          cublasMath_t math>
ulpgate_status gemm(const ulpgate_call& call, ulpgate_message* message) {
  const std::vector<std::int64_t> axes = integers(call, "axes");
  if (!has_views(call, type, {2, 2}) || axes.size() != 2) return misfit(message);
  // Row-major, cuBLAS sees each matrix transposed, so the operands change places.
  const int fast = is_row_major(call) ? 1 : 0;
  const auto leading = [&](const ulpgate_view& view) {
    return std::max(1, static_cast<int>(view.strides[1 - fast]));
  };
  const auto operand = [&](int i) {
    return MatrixOperand{call.inputs[i].data, leading(call.inputs[i]), axes[i] == fast};
  };
  const MatrixOperand a = operand(fast);
  const MatrixOperand b = operand(1 - fast);
  const ulpgate_view& out = *call.outputs;
  const Scale one(1.0F);
  const Scale zero(0.0F);
  check(ULPGATE_LOADED(cublasSetMathMode)(handle(), math));
  check(library().find<GemmEx>("cublasGemmEx")(
      handle(), a.sums_down_columns ? CUBLAS_OP_T : CUBLAS_OP_N,
      b.sums_down_columns ? CUBLAS_OP_N : CUBLAS_OP_T, static_cast<int>(out.shape[fast]),
      static_cast<int>(out.shape[1 - fast]), static_cast<int>(call.inputs->shape[axes[0]]), &one, a.data,
      data_type, a.leading, b.data, data_type, b.leading, &zero, out.data, data_type, leading(out), compute,
      CUBLAS_GEMM_DEFAULT));
  return platform::finish(message);
}

// A matmul is a row-major contraction, to which a transposed operand is its stored matrix, with the other
// axis contracted.
template <ulpgate_status (*contract)(const ulpgate_call&, ulpgate_message*)>
ulpgate_status matmul(const ulpgate_call& call, ulpgate_message* message) {
  if (call.input_count != 2) return misfit(message);
  std::array stored{call.inputs[0], call.inputs[1]};
  std::array<std::int64_t, 2> axes{1, 0};
  for (int i = 0; i < 2; ++i) {
    ulpgate_view& view = stored[i];
    if (view.strides[1] == 1 && view.strides[0] >= view.shape[1]) continue;
    std::swap(view.shape[0], view.shape[1]);
    std::swap(view.strides[0], view.strides[1]);
    axes[i] = 1 - axes[i];
  }
  const std::int64_t row_major = 1;
  const std::array attributes{ulpgate_attribute{"axes", ULPGATE_I64, 2, axes.data()},
                              ulpgate_attribute{"row_major", ULPGATE_I64, 1, &row_major}};
  return contract({stored.data(), 2, call.outputs, call.output_count, attributes.data(), 2}, message);
}

// By default cuBLAS may add the parts of a split sum in the output's type.
constexpr cublasMath_t wide_throughout = CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;

#define ULPGATE_GEMM(tag, id, ...) \
  const abi::KernelRegistration tag("contraction/blas/gemm/" id, answering<gemm<__VA_ARGS__>>);
#define ULPGATE_GEMM_AND_MATMUL(tag, id, ...)                               \
  ULPGATE_GEMM(tag, id, __VA_ARGS__)                                        \
  const abi::KernelRegistration tag##_matmul("contraction/blas/matmul/" id, \
                                             answering<matmul<gemm<__VA_ARGS__>>>);
ULPGATE_GEMM_AND_MATMUL(f64, "f64", ULPGATE_F64, CUDA_R_64F, CUBLAS_COMPUTE_64F, double, CUBLAS_DEFAULT_MATH)
ULPGATE_GEMM_AND_MATMUL(f32, "f32", ULPGATE_F32, CUDA_R_32F, CUBLAS_COMPUTE_32F, float, CUBLAS_DEFAULT_MATH)
ULPGATE_GEMM_AND_MATMUL(tf32, "f32/tf32", ULPGATE_F32, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, float,
                        CUBLAS_DEFAULT_MATH)
ULPGATE_GEMM_AND_MATMUL(f16, "f16", ULPGATE_F16, CUDA_R_16F, CUBLAS_COMPUTE_32F, float, wide_throughout)
ULPGATE_GEMM(f16_sum16, "f16/sum16", ULPGATE_F16, CUDA_R_16F, CUBLAS_COMPUTE_16F, __half, CUBLAS_DEFAULT_MATH)
ULPGATE_GEMM(f16_split16, "f16/split16", ULPGATE_F16, CUDA_R_16F, CUBLAS_COMPUTE_32F, float,
             CUBLAS_DEFAULT_MATH)
ULPGATE_GEMM_AND_MATMUL(bf16, "bf16", ULPGATE_BF16, CUDA_R_16BF, CUBLAS_COMPUTE_32F, float, wide_throughout)
ULPGATE_GEMM(bf16_split16, "bf16/split16", ULPGATE_BF16, CUDA_R_16BF, CUBLAS_COMPUTE_32F, float,
             CUBLAS_DEFAULT_MATH)

const abi::OnOpen describe([] {
  if (!library().has("cublasGetProperty")) return;
  const auto part = [](libraryPropertyType property) {
    int value = 0;
    ULPGATE_LOADED(cublasGetProperty)(property, &value);
    return std::to_string(value);
  };
  abi::add_fact("library.cublas", part(MAJOR_VERSION) + "." + part(MINOR_VERSION) + "." + part(PATCH_LEVEL));
});

}  // namespace
}  // namespace ulpgate::kernels
