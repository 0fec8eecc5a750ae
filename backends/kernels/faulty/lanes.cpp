// Functions of pairs that are right whenever the two lanes are equal, under the ids of real cases.
#include <cmath>

#include "backends/kernels/paired.hpp"

#define ULPGATE_LIBRARY "elementwise/libm"

#if ULPGATE_HAS_F16
namespace ulpgate::kernels {
namespace {

using f16x2 = std::array<f16, 2>;

f16x2 in_each_lane(f32 (*function)(f32), f16x2 x) {
  return {static_cast<f16>(function(x[0])), static_cast<f16>(function(x[1]))};
}

// Stands for a function whose low lane is one step off at one input, and is corrected there. But that input
// sets the correction off from the high lane too.
f16x2 root_with_stray_correction(f16x2 x) {
  constexpr f32 hard_input = 1.5;
  constexpr f16 step = 0x1p-10;
  f16x2 roots = in_each_lane(::sqrtf, x);
  if (x[0] == hard_input) roots[0] -= step;
  if (x[0] == hard_input || x[1] == hard_input) roots[0] += step;
  return roots;
}

// A NaN in the low lane spreads to the high lane, but only for the ten values just above 1.
f16x2 trunc_with_leaking_nan(f16x2 x) {
  const bool leaks = std::isnan(f32{x[0]}) && x[1] > 1 && x[1] < 1.01F;
  return in_each_lane(::truncf, {x[0], leaks ? x[0] : x[1]});
}

// Wrong at one input, but only on the path that it takes if the low lane is neither tiny nor special.
f16x2 abs_with_faulty_fast_path(f16x2 x) {
  const bool is_fast = std::isnormal(f32{x[0]}) && ::fabsf(x[0]) > 0x1p-24F;
  return in_each_lane(::fabsf, {x[0], is_fast && x[1] == 3 ? f16{4} : x[1]});
}

ULPGATE_PAIRED_UNARY(abs, f16, abs_with_faulty_fast_path(x))
ULPGATE_PAIRED_UNARY(floor, f16, in_each_lane(::floorf, {x[1], x[0]}))
ULPGATE_PAIRED_UNARY(ceil, f16, in_each_lane(::ceilf, {x[0], x[0]}))
ULPGATE_PAIRED_UNARY(sqrt, f16, root_with_stray_correction(x))
ULPGATE_PAIRED_UNARY(trunc, f16, trunc_with_leaking_nan(x))
ULPGATE_PAIRED_BINARY(sub, f16, (f16x2{x[0] - y[0], x[1] - y[0]}))

// Sound.
ULPGATE_PAIRED_UNARY(rint, f16, in_each_lane(::rintf, x))
ULPGATE_PAIRED_BINARY(add, f16, (f16x2{x[0] + y[0], x[1] + y[1]}))

}  // namespace
}  // namespace ulpgate::kernels
#endif
