// The dot product of NVIDIA's tensor cores, bit for bit. docs/tensor-cores.md gives the rule, and says which
// parts of it were checked against recorded outputs and which are assumed.
#pragma once

#include <span>
#include <string_view>

#include "numbers/type.hpp"

namespace ulpgate::references {

struct TensorCore {
  std::string_view name;  // the cards, for a message
  int block;              // how many products are added at once
  int fraction_bits;      // how many bits each term keeps, below the block's largest exponent
  int result_bits = 24;   // the precision to which a block's sum is cut
  // If set, the running sum is not a term of the block. It is added to the block's sum afterwards, by an
  // ordinary f32 addition that rounds to nearest.
  bool adds_running_sum_last = false;
};

// The distinct models that take factors of this type. Type::f32 stands for TF32. Empty for f64 and integers.
std::span<const TensorCore> tensor_cores_for(Type factors);

// a·b + c, accumulated in f32, block after block; the last block may be short. The spans have the same
// length. All values are finite and exact in their types: c in f32, and a factor of Type::f32 in TF32, which
// has 11 bits. A result of zero is +0, and a running sum that overflows gives an infinity.
double tensor_core_dot(const TensorCore& core, Type type_of_a, std::span<const double> a, Type type_of_b,
                       std::span<const double> b, double c);

}  // namespace ulpgate::references
