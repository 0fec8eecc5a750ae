// cuBLAS's GEMM, as a contraction of two matrices over the pair in the attribute "axes".
#include <cublas_v2.h>

#include <algorithm>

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

// By default cuBLAS may add the parts of a split sum in the output's type.
constexpr cublasMath_t wide_throughout = CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;

#define ULPGATE_GEMM(tag, id, ...) \
  const abi::KernelRegistration tag("contraction/blas/gemm/" id, answering<gemm<__VA_ARGS__>>);
ULPGATE_GEMM(f64, "f64", ULPGATE_F64, CUDA_R_64F, CUBLAS_COMPUTE_64F, double, CUBLAS_DEFAULT_MATH)
ULPGATE_GEMM(f32, "f32", ULPGATE_F32, CUDA_R_32F, CUBLAS_COMPUTE_32F, float, CUBLAS_DEFAULT_MATH)
ULPGATE_GEMM(tf32, "f32/tf32", ULPGATE_F32, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, float,
             CUBLAS_DEFAULT_MATH)
ULPGATE_GEMM(f16, "f16", ULPGATE_F16, CUDA_R_16F, CUBLAS_COMPUTE_32F, float, wide_throughout)
ULPGATE_GEMM(f16_sum16, "f16/sum16", ULPGATE_F16, CUDA_R_16F, CUBLAS_COMPUTE_16F, __half, CUBLAS_DEFAULT_MATH)
ULPGATE_GEMM(f16_split16, "f16/split16", ULPGATE_F16, CUDA_R_16F, CUBLAS_COMPUTE_32F, float,
             CUBLAS_DEFAULT_MATH)
ULPGATE_GEMM(bf16, "bf16", ULPGATE_BF16, CUDA_R_16BF, CUBLAS_COMPUTE_32F, float, wide_throughout)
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
