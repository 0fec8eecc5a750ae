#include "references/tensor_core.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

#include "numbers/exact.hpp"

namespace ulpgate::references {
namespace {

constexpr std::array cores_for_f16{TensorCore{"Volta", 4, 23}, TensorCore{"Ampere and Ada", 8, 24},
                                   TensorCore{"Hopper and Blackwell", 16, 25}};
constexpr std::array cores_for_tf32{TensorCore{"Ampere and Ada", 4, 24},
                                    TensorCore{"Hopper and Blackwell", 8, 25}};
constexpr std::array cores_for_fp8{TensorCore{"Ada", 16, 13, 14}, TensorCore{"Hopper's wgmma", 32, 13, 14},
                                   TensorCore{"Blackwell's mma.sync", 32, 25, 24, true}};

constexpr Format running_sum_format = format_of(Type::f32);

// The exponent that a number's encoding holds. A subnormal number has that of the least normal one.
int encoded_exponent(double value, int emin) {
  return std::max(static_cast<int>(bit_cast<Bits>(magnitude(value)) >> 52) - 1023, emin);
}

// count * 2^unit, cut toward zero to so many bits and to the range of f32.
double cut_running_sum(std::int64_t count, int unit, int bits) {
  constexpr int least_unit = running_sum_format.emin() - running_sum_format.precision + 1;
  const auto size = static_cast<Bits>(count < 0 ? -count : count);
  const int width = static_cast<int>(std::bit_width(size));
  const int dropped = std::max({0, width - bits, least_unit - unit});
  if (dropped >= width) return 0;
  const double kept = unit + width - 1 > running_sum_format.emax()
                          ? inf
                          : static_cast<double>(size >> dropped) * power_of_two(unit + dropped);
  return count < 0 ? -kept : kept;
}

// One block. The hardware multiplies the significands and adds the exponents, and does not normalise the
// product: 1.5 * 1.5 is 2.25 * 2^0 to it. The largest of these exponents and the running sum's fixes a unit,
// and each term is cut toward zero to a whole number of units. Terms that are zero have no say in the unit.
//
// A product has at most 22 bits and lies between 2^-272 and 2^256. So it is exact in a double, and stays so
// when it is scaled to units. The conversion to an integer is then the cut, and the sum is one of integers.
double tensor_core_block(const TensorCore& core, int emin_of_a, std::span<const double> a, int emin_of_b,
                         std::span<const double> b, double running_sum) {
  constexpr int below_any_term = -500;
  int top = running_sum == 0 ? below_any_term : encoded_exponent(running_sum, running_sum_format.emin());
  for (std::size_t i = 0; i < a.size(); ++i) {
    const int exponent = encoded_exponent(a[i], emin_of_a) + encoded_exponent(b[i], emin_of_b);
    top = std::max(top, a[i] * b[i] == 0 ? below_any_term : exponent);
  }
  const int unit = top - core.fraction_bits;
  const double to_units = power_of_two(-unit);
  auto count = static_cast<std::int64_t>(running_sum * to_units);
  for (std::size_t i = 0; i < a.size(); ++i) count += static_cast<std::int64_t>(a[i] * b[i] * to_units);
  return cut_running_sum(count, unit, core.result_bits);
}

}  // namespace

std::span<const TensorCore> tensor_cores_for(Type factors) {
  switch (factors) {
    case Type::f16:
      return cores_for_f16;
    case Type::bf16:
      return std::span(cores_for_f16).subspan(1);  // Volta has no bf16
    case Type::f32:
      return cores_for_tf32;
    case Type::e4m3:
    case Type::e5m2:
      return cores_for_fp8;
    default:
      return {};
  }
}

double tensor_core_dot(const TensorCore& core, Type type_of_a, std::span<const double> a, Type type_of_b,
                       std::span<const double> b, double c) {
  if (a.size() != b.size()) throw std::logic_error("the two sides of a dot product differ in length");
  const int emin_of_a = format_of(type_of_a).emin();
  const int emin_of_b = format_of(type_of_b).emin();
  const auto block = static_cast<std::size_t>(core.block);
  double sum = c == 0 ? 0 : c;
  for (std::size_t first = 0; first < a.size() && is_finite(sum); first += block) {
    const std::size_t length = std::min(block, a.size() - first);
    const double of_block = tensor_core_block(core, emin_of_a, a.subspan(first, length), emin_of_b,
                                              b.subspan(first, length), core.adds_running_sum_last ? 0 : sum);
    // A double has over twice the bits of an f32, so rounding this sum twice is the same as rounding it once.
    sum = core.adds_running_sum_last
              ? decode(running_sum_format, round_to(running_sum_format, sum + of_block))
              : of_block;
  }
  return sum;
}

}  // namespace ulpgate::references
