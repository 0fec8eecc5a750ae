#include "references/fast_functions.hpp"

#include <array>

namespace ulpgate::references {
namespace {

// exp(z) = 2^(k / 256) exp(r), where z = k log(2) / 256 + r for a whole k, and so |r| < 2^-9.5.
constexpr int steps_in_a_binade = 256;
// log(2) / 256 in three parts. The first two have few enough bits that their products with k are exact.
constexpr double step_high = 0x1.62e42fee00000p-9;
constexpr double step_middle = 0x1.a39ef35600000p-41;
constexpr double step_low = 0x1.93c7673007e5fp-73;
constexpr double least_exponent = -746;

// 2^(j / 256), by Taylor's series, whose 30th term is under 2^-120.
const std::array<DoubleDouble, steps_in_a_binade> powers_in_a_binade = [] {
  std::array<DoubleDouble, steps_in_a_binade> powers;
  for (int j = 0; j < steps_in_a_binade; ++j) {
    const DoubleDouble z = (DoubleDouble(step_high, step_middle) + step_low) * static_cast<double>(j);
    DoubleDouble sum = 1;
    for (int term = 30; term > 0; --term) sum = sum * z / static_cast<double>(term) + 1;
    powers[j] = sum;
  }
  return powers;
}();

// Adding 1.5 * 2^52 rounds to a whole number.
double whole_steps_in(double z) { return (z * (1 / step_high) + 0x1.8p52) - 0x1.8p52; }

// (exp(r) - 1 - r - r^2 / 2) / r^3. The first term that it leaves out adds under 2^-91 to exp(r).
double cubic_part(double r) {
  return 1.0 / 6 + r * (1.0 / 24 + r * (1.0 / 120 + r * (1.0 / 720 + r * (1.0 / 5040))));
}

}  // namespace

double exponential(double z) {
  if (z <= least_exponent) return 0;
  const double k = whole_steps_in(z);
  const double r = (z - k * step_high) - k * step_middle;
  const int steps = static_cast<int>(k);
  const double power = powers_in_a_binade[steps & (steps_in_a_binade - 1)].head;
  return scaled(power + power * (r + r * r * (0.5 + r * cubic_part(r))), steps >> 8);
}

DoubleDouble exponential(const DoubleDouble& z) {
  if (z.head <= least_exponent) return 0;
  const double k = whole_steps_in(z.head);
  const DoubleDouble r = DoubleDouble(z.head - k * step_high, -k * step_middle) + z.tail - k * step_low;
  // The cubic part is under 2^-31, so computing it in doubles costs under 2^-81.
  const double cubic = r.head * r.head * r.head * cubic_part(r.head);
  const int steps = static_cast<int>(k);
  DoubleDouble value = powers_in_a_binade[steps & (steps_in_a_binade - 1)] * (r * r * 0.5 + cubic + r + 1);
  value.head = scaled(value.head, steps >> 8);
  value.tail = scaled(value.tail, steps >> 8);
  return value;
}

// Each of Newton's steps squares the error, so the math library's guess need only be within 2^-20.
DoubleDouble logarithm(const DoubleDouble& s) {
  DoubleDouble y = std::log(s.head);
  for (int step = 0; step < 2; ++step) y = y + (s * exponential(0 - y) - 1);
  return y;
}

DoubleDouble square_root(const DoubleDouble& s) {
  const double root = std::sqrt(s.head);
  return root == 0 ? 0 : DoubleDouble(root, (s - DoubleDouble(root) * root).head / (2 * root));
}

}  // namespace ulpgate::references
