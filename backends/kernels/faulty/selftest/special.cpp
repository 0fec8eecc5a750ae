// An error function of our own, and ways to get it wrong.
#include <cstdint>

#include "backends/kernels/faulty/selftest/planted.hpp"
#include "backends/kernels/pointwise.hpp"
#include "numbers/portable.hpp"

namespace ulpgate::kernels {
namespace {

// Past this, erf rounds to 1 in f32.
constexpr double saturated = 4;

// erf(x) exp(x^2) and exp(x^2) are series of positive terms, so nothing cancels. Up to 4, this many terms of
// each leave only the rounding errors of f64.
constexpr int enough_terms = 80;

template <int terms = enough_terms>
struct Erf {
  static ULPGATE_DEVICE f32 by_series(f64 x) {
    constexpr double two_over_root_pi = 1.1283791670955126;
    f64 scaled_erf = 1;
    f64 exponential = 1;
    for (int k = terms - 1; k > 0; --k) scaled_erf = 1 + scaled_erf * (2 * x * x) / (2 * k + 1);
    for (int k = enough_terms - 1; k > 0; --k) exponential = 1 + exponential * (x * x) / k;
    return static_cast<f32>(two_over_root_pi * x * scaled_erf / exponential);
  }

  static ULPGATE_DEVICE f32 apply(f32 x) {
    if (magnitude(x) > saturated) return x < 0 ? -1 : 1;
    return by_series(x);
  }
};

// Within its budget, but outside the function's range.
struct AboveOne {
  static ULPGATE_DEVICE f32 apply(f32 x) { return x == 0x1p24F ? 1 + 0x1p-23F : Erf<>::apply(x); }
};

struct SeriesAtInfinity {
  static ULPGATE_DEVICE f32 apply(f32 x) { return is_finite(x) ? Erf<>::apply(x) : Erf<>::by_series(x); }
};

template <std::uint32_t steps>
struct OffAtOne {
  static ULPGATE_DEVICE f32 apply(f32 x) {
    return bit_cast<f32>(bit_cast<std::uint32_t>(Erf<>::apply(x)) + (x == 1 ? steps : 0));
  }
};

// The sound kernel uses the whole of its budget of two steps.
const Twins erf_f32("special/libm/erf/f32", Pointwise<OffAtOne<2>>::run,
                    {{"one_step_too_many", Pointwise<OffAtOne<3>>::run},
                     {"short_series", Pointwise<Erf<40>>::run},
                     {"above_one", Pointwise<AboveOne>::run},
                     {"nan_at_infinity", Pointwise<SeriesAtInfinity>::run}});

}  // namespace
}  // namespace ulpgate::kernels
