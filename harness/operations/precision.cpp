#include "harness/operations/precision.hpp"

namespace ulpgate::harness::operations {

Census census_of(std::span<const double> values) {
  Census census;
  for (const double value : values) census.add(value);
  return census;
}

Precision::Precision(const budgets::Arithmetic& declared, const Problem& problem)
    : accumulator_bits(declared.accumulator_bits),
      intermediate_bits(declared.bits_of_intermediates()),
      input_bits(declared.input_bits == 0 ? intermediate_bits
                                          : std::min(declared.input_bits, intermediate_bits)),
      truncating(declared.truncating),
      accumulator(power_of_two(-accumulator_bits)),
      addition(truncating ? 4 * accumulator : accumulator),
      intermediate(power_of_two(-intermediate_bits)),
      // A tensor core aligns products by exponents that may be one too small, and must not drop a bit then.
      exact_multiples(power_of_two(accumulator_bits - (truncating ? 2 : 0))) {
  for (const Type type : {problem.types.front(), problem.result}) {
    if (width_of(type) > 16) continue;
    const Format format = format_of(type);
    stored = std::max(stored, power_of_two(-format.precision));
    stored_gap = std::max(stored_gap, decode(format, 1));
  }
  // A budget gives only the bits, so the range is that of the type which usually has them.
  const Type holder = intermediate_bits == 11 || accumulator_bits == 11 ? Type::f16
                      : intermediate_bits > 24                          ? Type::f64
                                                                        : Type::f32;
  const Format format = format_of(holder);
  largest = decode(format, format.max_finite());
  // GPUs flush f32 in their fast functions, and some kernels clamp an exponent just above that.
  underflow = holder == Type::f16 ? decode(format, 1) : 4 * decode(format, format.min_normal());
}

}  // namespace ulpgate::harness::operations
