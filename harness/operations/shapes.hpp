// The shapes at which an operation is tried.
#pragma once

#include "harness/case.hpp"
#include "harness/inputs/random.hpp"
#include "harness/operations/operation.hpp"

namespace ulpgate::harness::operations {

// low, low + step, and so on up to high.
struct Extents {
  std::int64_t low = 1;
  std::int64_t high = INT64_MAX;
  std::int64_t step = 1;
};
using ShapePattern = std::vector<Extents>;

struct ShapeChoice {
  bool few = false;                    // for a kernel that is compiled for each shape
  std::vector<ShapePattern> patterns;  // those that the kernel supports; none for any
};

// "few", patterns such as "8x4096" and "*x16:4096:16", or both, with commas between. Throws BadInput.
ShapeChoice parse_shapes(const Operation& operation, const std::string& text);

// The least work first.
std::vector<Shape> shapes_to_try(const Operation& operation, const ShapeChoice& choice, Effort effort,
                                 Random& random);

// One with more rows, or heads, than a GPU has blocks in flight, so that a kernel whose blocks loop over
// those must go round again. There is none if `chosen` has as many, or if the patterns allow none that is
// affordable.
std::optional<Shape> tall_shape(const Operation& operation, const ShapeChoice& choice,
                                std::span<const Shape> chosen);

// One whose first operand has more than 2^32 elements, if the patterns allow that.
std::optional<Shape> shape_past_32_bits(const Operation& operation, const ShapeChoice& choice);

// About how long the truth of one call takes, in units of the time for one element of a softmax.
std::int64_t work_of(const Operation& operation, const Shape& shape);

// The host holds no larger array. Of a call that has one, only a few places along the first axis are tried.
constexpr std::int64_t most_elements_held = std::int64_t{1} << 26;
bool fits_the_host(const Operation& operation, const Shape& shape);

}  // namespace ulpgate::harness::operations
