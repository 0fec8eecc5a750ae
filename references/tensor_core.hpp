// The dot product of NVIDIA's tensor cores, bit for bit. docs/tensor-cores.md gives the rule, and says on
// which cards it was checked.
#pragma once

#include <tbb/cache_aligned_allocator.h>

#include <span>
#include <string_view>
#include <vector>

#include "numbers/type.hpp"
#include "references/vectors.hpp"

namespace ulpgate::references {

struct TensorCore {
  std::string_view name;      // the cards, for a message
  int block;                  // how many products are added at once
  int fraction_bits;          // how many bits each term keeps, below the block's largest exponent
  int result_bits = 24;       // the precision to which a block's sum is cut
  int least_exponent = -132;  // to which a block is aligned; only bf16 and TF32 have products so small
  // Such a card does an fp8 block with two instructions for f16. The first takes terms 0, 1, 4, 5 and so on,
  // and the second adds the others to that. The running sum is then added by an f32 addition that rounds to
  // nearest.
  bool goes_through_f16 = false;
};

// The distinct models that take factors of this type. Type::f32 stands for TF32. Empty for f64 and integers.
std::span<const TensorCore> tensor_cores_for(Type factors);

enum class Instruction : std::uint8_t { mma_sync, wgmma };
// The model of one instruction on a GPU whose compute capability is such as 90. Null if none is known.
const TensorCore* tensor_core_of(int capability, Instruction instruction, Type factors);

// Finite values that their type holds exactly; a factor of Type::f32 in TF32, which has 11 bits. They are
// kept as an encoding has them, so a subnormal number has the least normal exponent, and a significand
// under 1.
struct TensorCoreFactors {
  TensorCoreFactors(Type type, std::span<const double> values);

  // A vector that is loaded across two cache lines costs twice as much.
  std::vector<float, tbb::cache_aligned_allocator<float>> significands;
  std::vector<std::int16_t, tbb::cache_aligned_allocator<std::int16_t>> exponents;  // very low for a zero
};

// Dot products are computed this many at a time, which lets the compiler use vector instructions.
constexpr std::size_t dots_at_once = 32;

// a·b + c for each column of b, accumulated in f32, block after block; the last block may be short. b has one
// row of `dots_at_once` columns for each term of a, and c is finite. A result of zero is +0, and a running
// sum that overflows gives an infinity.
void tensor_core_dots(const TensorCore& core, const TensorCoreFactors& a, const TensorCoreFactors& b,
                      std::span<const float, dots_at_once> c, std::span<float, dots_at_once> results,
                      Vectors vectors = widest_vectors());

// The same for one column. c is exact in f32.
double tensor_core_dot(const TensorCore& core, Type type_of_a, std::span<const double> a, Type type_of_b,
                       std::span<const double> b, double c);

}  // namespace ulpgate::references
