// NVIDIA's tensor-core instructions, each run once for every output: d = a b + c, accumulated in f32.
//
// Whatever the type, one instruction takes 32 bytes from each row of a and from each column of b. So the
// kernels move 32-bit words, and differ only in the instruction.
#include "backends/kernels/views.hpp"
#include "platform.hpp"

#if CUDART_VERSION >= 12040
#define ULPGATE_HAS_FP8_SYNC 1
#else
#define ULPGATE_HAS_FP8_SYNC 0
#endif

namespace ulpgate::kernels {
namespace {

// A block of four warps computes 64 rows of 8 columns, as one wgmma does. Each warp has 16 of the rows.
constexpr int words_in_a_row = 8;
constexpr int tile_rows = 64;
constexpr int tile_columns = 8;
constexpr int tile_threads = 128;

struct Fragments {
  std::uint32_t a[4];
  std::uint32_t b[2];
  std::uint64_t b_descriptor;  // wgmma reads b from shared memory
  float sums[4];
};

#define ULPGATE_SUMS "+f"(f.sums[0]), "+f"(f.sums[1]), "+f"(f.sums[2]), "+f"(f.sums[3])
#define ULPGATE_A "r"(f.a[0]), "r"(f.a[1]), "r"(f.a[2]), "r"(f.a[3])
#define ULPGATE_SYNC(terms, type)                                                     \
  asm volatile("mma.sync.aligned.m16n8k" #terms ".row.col.f32." #type "." #type       \
               ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : ULPGATE_SUMS                                                         \
               : ULPGATE_A, "r"(f.b[0]), "r"(f.b[1]))
// One statement, so that the compiler cannot read the sums before the wait.
#define ULPGATE_WGMMA(terms, type, transposition)                           \
  asm volatile(                                                             \
      "fence.proxy.async; bar.sync 0; wgmma.fence.sync.aligned;"            \
      "wgmma.mma_async.sync.aligned.m64n8k" #terms ".f32." #type "." #type  \
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, %8, 1, 1, 1" transposition      \
      "; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" \
      : ULPGATE_SUMS                                                        \
      : ULPGATE_A, "l"(f.b_descriptor)                                      \
      : "memory")

enum class Instruction : std::uint8_t { sync, wgmma };

// `architecture` is such as 90. This must agree with the conditions in `multiply_add`.
constexpr bool is_offered(Instruction instruction, ulpgate_type type, int architecture) {
  if (instruction == Instruction::wgmma) return CUDART_VERSION >= 12000 && architecture == 90;
  return type == ULPGATE_E4M3 || type == ULPGATE_E5M2 ? ULPGATE_HAS_FP8_SYNC != 0 && architecture >= 89
                                                      : architecture >= 80;
}

template <Instruction instruction, ulpgate_type type>
__device__ void multiply_add([[maybe_unused]] Fragments& f) {
  if constexpr (instruction == Instruction::sync) {
#if __CUDA_ARCH__ >= 800
    if constexpr (type == ULPGATE_F16) ULPGATE_SYNC(16, f16);
    if constexpr (type == ULPGATE_BF16) ULPGATE_SYNC(16, bf16);
    if constexpr (type == ULPGATE_F32) ULPGATE_SYNC(8, tf32);
#endif
#if __CUDA_ARCH__ >= 890 && ULPGATE_HAS_FP8_SYNC
    if constexpr (type == ULPGATE_E4M3) ULPGATE_SYNC(32, e4m3);
    if constexpr (type == ULPGATE_E5M2) ULPGATE_SYNC(32, e5m2);
#endif
  } else {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    if constexpr (type == ULPGATE_F16) ULPGATE_WGMMA(16, f16, ", 0");
    if constexpr (type == ULPGATE_BF16) ULPGATE_WGMMA(16, bf16, ", 0");
    if constexpr (type == ULPGATE_F32) ULPGATE_WGMMA(8, tf32, "");
    if constexpr (type == ULPGATE_E4M3) ULPGATE_WGMMA(32, e4m3, "");
    if constexpr (type == ULPGATE_E5M2) ULPGATE_WGMMA(32, e5m2, "");
#endif
  }
}

// Which thread holds which element is given by the PTX manual, under "Matrix Fragments".
template <Instruction instruction, ulpgate_type type>
__global__ void multiply_tiles(const std::uint32_t* a, const std::uint32_t* b, const float* c, float* d,
                               std::int64_t columns) {
  const int group = static_cast<int>(threadIdx.x) % 32 / 4;
  const int member = static_cast<int>(threadIdx.x) % 4;
  const std::int64_t row = std::int64_t{blockIdx.y} * tile_rows + threadIdx.x / 32 * 16 + group;
  const std::int64_t first_column = std::int64_t{blockIdx.x} * tile_columns;
  // The first 16 bytes of each column, and then the last 16 of each.
  __shared__ __align__(128) std::uint32_t shared_b[2][tile_columns][4];
  Fragments f{};
  for (int i = 0; i < 2; ++i) {
    f.b[i] = b[(first_column + group) * words_in_a_row + member + 4 * i];
    if (threadIdx.x < 32) shared_b[i][group][member] = f.b[i];
  }
  // The address and two strides, each in units of 16 bytes.
  constexpr std::uint64_t stride = sizeof shared_b[0] / 16;
  f.b_descriptor = (__cvta_generic_to_shared(shared_b) & 0x3ffff) / 16 | stride << 16 | stride << 32;
  const auto place_of_sum = [&](int i) {
    return (row + i / 2 * 8) * columns + first_column + 2 * member + i % 2;
  };
  for (int i = 0; i < 4; ++i) {
    f.a[i] = a[(row + i % 2 * 8) * words_in_a_row + member + i / 2 * 4];
    f.sums[i] = c[place_of_sum(i)];
  }
  multiply_add<instruction, type>(f);
  for (int i = 0; i < 4; ++i) d[place_of_sum(i)] = f.sums[i];
}

// The inputs are a [rows, terms], b [columns, terms] and c [rows, columns], all contiguous.
template <Instruction instruction, ulpgate_type type>
ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
  if (call->input_count != 3 || call->inputs[0].type != type || call->outputs->shape[0] % tile_rows != 0 ||
      call->outputs->shape[1] % tile_columns != 0)
    return misfit(message);
  cudaFuncAttributes compiled{};
  if (const cudaError_t error = cudaFuncGetAttributes(&compiled, multiply_tiles<instruction, type>);
      error != cudaSuccess)
    return platform::check(error, message);
  if (!is_offered(instruction, type, compiled.binaryVersion)) {
    return abi::answer(
        message, ULPGATE_UNSUPPORTED,
        "its code for sm_" + std::to_string(compiled.binaryVersion) + " has no such instruction");
  }
  const ulpgate_view& d = *call->outputs;
  const dim3 tiles(d.shape[1] / tile_columns, d.shape[0] / tile_rows);
  multiply_tiles<instruction, type><<<tiles, tile_threads, 0, cudaStreamPerThread>>>(
      static_cast<const std::uint32_t*>(call->inputs[0].data),
      static_cast<const std::uint32_t*>(call->inputs[1].data),
      static_cast<const float*>(call->inputs[2].data), static_cast<float*>(d.data), d.shape[1]);
  return platform::finish(message);
}

#define ULPGATE_MMA(id, type)                                                                          \
  const abi::KernelRegistration sync_##type("contraction/mma/sync/" id, run<Instruction::sync, type>); \
  const abi::KernelRegistration wgmma_##type("contraction/mma/wgmma/" id, run<Instruction::wgmma, type>);
ULPGATE_MMA("f16", ULPGATE_F16)
ULPGATE_MMA("bf16", ULPGATE_BF16)
ULPGATE_MMA("f32/tf32", ULPGATE_F32)
ULPGATE_MMA("e4m3", ULPGATE_E4M3)
ULPGATE_MMA("e5m2", ULPGATE_E5M2)

}  // namespace
}  // namespace ulpgate::kernels
