#include "benchmarks/plain_loop.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "numbers/portable.hpp"

namespace ulpgate::benchmarks {
namespace {

template <float (*narrow)(float), double (*wide)(double)>
double largest_ulp() {
  using Block = tbb::blocked_range<std::uint64_t>;
  const auto scan = [](const Block& range, double largest) {
    for (std::uint64_t bits = range.begin(); bits != range.end(); ++bits) {
      const auto x = bit_cast<float>(static_cast<std::uint32_t>(bits));
      const double got = narrow(x);
      const double truth = wide(x);
      const int exponent = static_cast<int>((bit_cast<Bits>(truth) >> 52) & 0x7ff) - 1023;
      const double ulp = magnitude(got - truth) * power_of_two(23 - std::clamp(exponent, -126, 127));
      if (ulp > largest && is_finite(ulp)) largest = ulp;
    }
    return largest;
  };
  return tbb::parallel_reduce(Block(0, std::uint64_t{1} << 32, 1 << 20), 0.0, scan,
                              [](double a, double b) { return std::max(a, b); });
}

}  // namespace

const std::vector<PlainLoop>& plain_loops() {
  static const std::vector<PlainLoop> all{
      {"elementwise/libm/exp/f32", largest_ulp<::expf, ::exp>},
      {"elementwise/libm/log/f32", largest_ulp<::logf, ::log>},
      {"elementwise/libm/sin/f32", largest_ulp<::sinf, ::sin>},
      {"elementwise/libm/tanh/f32", largest_ulp<::tanhf, ::tanh>},
      {"elementwise/libm/sqrt/f32", largest_ulp<::sqrtf, ::sqrt>},
      {"special/libm/erf/f32", largest_ulp<::erff, ::erf>},
  };
  return all;
}

}  // namespace ulpgate::benchmarks
