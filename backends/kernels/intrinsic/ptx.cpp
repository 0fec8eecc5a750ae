// NVIDIA's approximate instructions, each alone, as inline PTX. Flags such as -ftz do not change them.
#ifdef __CUDACC__  // so that no other platform's compiler spends time on the headers
#include "backends/kernels/cuda_architecture.hpp"
#include "backends/kernels/paired.hpp"

#define ULPGATE_LIBRARY "elementwise/intrinsic"

namespace ulpgate::kernels {
namespace {

using f16x2 = __half2;
using bf16x2 = __nv_bfloat162;

// `Register` is the type that the `constraint` of inline PTX stands for.
#define ULPGATE_INSTRUCTION(tag, T, Register, constraint, instruction, least_architecture) \
  struct tag {                                                                             \
    static ULPGATE_DEVICE T apply(T x) {                                                   \
      auto value = with_same_bits<Register>(x);                                            \
      if constexpr (ULPGATE_COMPILED_ARCHITECTURE >= (least_architecture)) {               \
        asm(instruction " %0, %0;" : "+" constraint(value));                               \
      } else {                                                                             \
        __trap();                                                                          \
      }                                                                                    \
      return with_same_bits<T>(value);                                                     \
    }                                                                                      \
  };

#define ULPGATE_PTX_ID(operation, T, variant) ULPGATE_LIBRARY "/" #operation "/" #T "/" #variant

#define ULPGATE_PTX(operation, T, variant, Register, constraint, instruction, least_architecture) \
  ULPGATE_INSTRUCTION(operation##_##T##_##variant, T, Register, constraint, instruction "." #T,   \
                      least_architecture)                                                         \
  const abi::KernelRegistration operation##_##T##_##variant##_row(                                \
      ULPGATE_PTX_ID(operation, T, variant),                                                      \
      run_if_offered<least_architecture, Pointwise<operation##_##T##_##variant>::run>);

#define ULPGATE_PTX_F32(operation, name)                           \
  ULPGATE_PTX(operation, f32, approx, f32, "f", name ".approx", 0) \
  ULPGATE_PTX(operation, f32, approx_ftz, f32, "f", name ".approx.ftz", 0)

#define ULPGATE_PTX_LANE(operation, T, variant, lane, least_architecture)   \
  const abi::KernelRegistration operation##_##T##_##variant##_##lane##_row( \
      ULPGATE_PTX_ID(operation, T, variant) "/" #lane,                      \
      run_if_offered<least_architecture,                                    \
                     Paired<operation##_##T##_##variant##_pair, T, T>::run<Lane::lane>>);

// The instruction for one value, and the one for a pair.
#define ULPGATE_PTX_16_BITS(operation, T, variant, instruction, least_architecture)       \
  ULPGATE_PTX(operation, T, variant, std::uint16_t, "h", instruction, least_architecture) \
  ULPGATE_INSTRUCTION(operation##_##T##_##variant##_pair, T##x2, std::uint32_t, "r",      \
                      instruction "." #T "x2", least_architecture)                        \
  ULPGATE_PTX_LANE(operation, T, variant, low, least_architecture)                        \
  ULPGATE_PTX_LANE(operation, T, variant, high, least_architecture)

#define ULPGATE_PTX_DIVISION(variant, instruction)                                          \
  ULPGATE_DEVICE f32 divide_##variant(f32 x, f32 y) {                                       \
    asm(instruction ".f32 %0, %0, %1;" : "+f"(x) : "f"(y));                                 \
    return x;                                                                               \
  }                                                                                         \
  ULPGATE_KERNEL(div_f32_##variant, ULPGATE_PTX_ID(div, f32, variant), f32, (f32 x, f32 y), \
                 divide_##variant(x, y))

ULPGATE_PTX_DIVISION(approx, "div.approx")
ULPGATE_PTX_DIVISION(approx_ftz, "div.approx.ftz")
ULPGATE_PTX_DIVISION(full, "div.full")
ULPGATE_PTX_DIVISION(full_ftz, "div.full.ftz")

ULPGATE_PTX_F32(rcp, "rcp")
ULPGATE_PTX_F32(sqrt, "sqrt")
ULPGATE_PTX_F32(rsqrt, "rsqrt")
ULPGATE_PTX_F32(sin, "sin")
ULPGATE_PTX_F32(cos, "cos")
ULPGATE_PTX_F32(log2, "lg2")
ULPGATE_PTX_F32(exp2, "ex2")
ULPGATE_PTX(tanh, f32, approx, f32, "f", "tanh.approx", 75)

ULPGATE_PTX(rcp, f64, approx_ftz, f64, "d", "rcp.approx.ftz", 0)
ULPGATE_PTX(rsqrt, f64, approx, f64, "d", "rsqrt.approx", 0)
ULPGATE_PTX(rsqrt, f64, approx_ftz, f64, "d", "rsqrt.approx.ftz", 0)

ULPGATE_PTX_16_BITS(exp2, f16, approx, "ex2.approx", 75)
ULPGATE_PTX_16_BITS(tanh, f16, approx, "tanh.approx", 75)
#if CUDART_VERSION >= 11080
ULPGATE_PTX_16_BITS(exp2, bf16, approx_ftz, "ex2.approx.ftz", 90)
ULPGATE_PTX_16_BITS(tanh, bf16, approx, "tanh.approx", 90)
#endif

}  // namespace
}  // namespace ulpgate::kernels
#endif
