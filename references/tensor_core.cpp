#include "references/tensor_core.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "numbers/exact.hpp"

namespace ulpgate::references {
namespace {

constexpr std::array cores_for_f16{TensorCore{"Volta", 4, 23}, TensorCore{"Ampere and Ada", 8, 24},
                                   TensorCore{"Hopper and Blackwell", 16, 25, 24, -133}};
constexpr std::array cores_for_tf32{TensorCore{"Ampere and Ada", 4, 24},
                                    TensorCore{"Hopper and Blackwell", 8, 25, 24, -133}};
constexpr std::array cores_for_fp8{TensorCore{"Ada", 16, 13, 14}, TensorCore{"Hopper's wgmma", 32, 13, 14},
                                   TensorCore{"Hopper's and Blackwell's mma.sync", 32, 25, 24, -133, true}};

// The exponent that a number's encoding holds. A zero gets one so low that it has no say in an alignment.
std::int16_t aligning_exponent(double value, int least_normal) {
  constexpr int of_zero = -500;
  const int field = static_cast<int>(bit_cast<Bits>(value) >> 52 & 0x7ff);
  return static_cast<std::int16_t>(either(field == 0, of_zero, std::max(field - 1023, least_normal)));
}

// 2^exponent, but no less than 2^-64. A product that is scaled by so little is cut to 0 either way, and this
// keeps it from being subnormal, which is slow.
float scale_of_product(std::int16_t exponent) {
  const auto field = static_cast<std::uint16_t>(std::max<std::int16_t>(exponent, -64) + 127);
  return bit_cast<float>(std::uint32_t{field} << 23);
}

// Toward zero, to so many bits and to the range of f32. What is left of a sum under 2^-149 is +0.
float cut_running_sum(double sum, int bits) {
  const auto encoding = bit_cast<Bits>(sum);
  const auto exponent = static_cast<std::int64_t>(encoding >> 52 & 0x7ff) - 1023;
  const std::int64_t dropped = std::clamp<std::int64_t>(52 - (exponent + 149), 53 - bits, 53);
  return static_cast<float>(either(dropped == 53, 0.0, bit_cast<double>(encoding >> dropped << dropped)));
}

template <std::size_t columns>
using Dots = std::array<float, columns>;

struct Terms {
  std::size_t first;
  std::size_t end;
  bool in_alternate_pairs = false;

  std::size_t after(std::size_t term) const { return term + (in_alternate_pairs && term % 2 == 1 ? 3 : 1); }
};

// One block. The hardware multiplies the significands and adds the exponents, and does not normalise the
// product: 1.5 * 1.5 is 2.25 * 2^0 to it. The largest of these exponents and the running sum's fixes a unit,
// and each term is cut toward zero to a whole number of units. Terms that are zero have no say in the unit.
//
// A product of significands has at most 22 bits. So it is exact in a float, and stays so when it is scaled to
// units. The conversion to an integer is then the cut, and the sum is exact too.
template <std::size_t columns>
Dots<columns> sum_of_block(const TensorCore& core, const TensorCoreFactors& a, const TensorCoreFactors& b,
                           const Terms& terms, const Dots<columns>& running_sums) {
  std::array<std::int16_t, columns> tops;
  for (std::size_t j = 0; j < columns; ++j) {
    tops[j] = std::max(aligning_exponent(running_sums[j], format_of(Type::f32).emin()),
                       static_cast<std::int16_t>(core.least_exponent));
  }
  for (std::size_t i = terms.first; i < terms.end; i = terms.after(i)) {
    const std::int16_t exponent = a.exponents[i];
    const std::int16_t* others = &b.exponents[i * columns];
    for (std::size_t j = 0; j < columns; ++j)
      tops[j] = std::max(tops[j], static_cast<std::int16_t>(exponent + others[j]));
  }
  std::array<std::int16_t, columns> units;
  for (std::size_t j = 0; j < columns; ++j)
    units[j] = static_cast<std::int16_t>(tops[j] - core.fraction_bits);
  // A product of significands is under 4, so 16 of them with 25 fraction bits fit.
  std::array<std::int32_t, columns> counts{};
  for (std::size_t i = terms.first; i < terms.end; i = terms.after(i)) {
    const float significand = a.significands[i];
    const std::int16_t exponent = a.exponents[i];
    const float* other_significands = &b.significands[i * columns];
    const std::int16_t* other_exponents = &b.exponents[i * columns];
    for (std::size_t j = 0; j < columns; ++j) {
      const float scale =
          scale_of_product(static_cast<std::int16_t>(exponent + other_exponents[j] - units[j]));
      counts[j] += static_cast<std::int32_t>(significand * other_significands[j] * scale);
    }
  }
  Dots<columns> sums;
  for (std::size_t j = 0; j < columns; ++j) {
    const double count =
        static_cast<double>(counts[j]) + static_cast<std::int32_t>(running_sums[j] * power_of_two(-units[j]));
    sums[j] = cut_running_sum(count * power_of_two(units[j]), core.result_bits);
  }
  return sums;
}

template <std::size_t columns>
void sum_of_blocks(const TensorCore& core, const TensorCoreFactors& a, const TensorCoreFactors& b,
                   std::span<const float, columns> c, std::span<float, columns> results) {
  const std::size_t terms = a.exponents.size();
  if (terms * columns != b.exponents.size())
    throw std::logic_error("the two sides of a dot product differ in length");
  Dots<columns> sums;
  std::ranges::copy(c, sums.begin());
  for (std::size_t first = 0; first < terms; first += core.block) {
    const std::size_t end = std::min(terms, first + core.block);
    if (core.goes_through_f16) {
      // Products of fp8 cannot overflow.
      const Dots<columns> half = sum_of_block<columns>(core, a, b, {first, end, true}, {});
      const Dots<columns> whole = sum_of_block(core, a, b, {first + 2, end, true}, half);
      for (std::size_t j = 0; j < columns; ++j) sums[j] += whole[j];
      continue;
    }
    Dots<columns> finite_sums;
    for (std::size_t j = 0; j < columns; ++j) finite_sums[j] = either(std::isfinite(sums[j]), sums[j], 0.0F);
    const Dots<columns> next = sum_of_block(core, a, b, {first, end}, finite_sums);
    for (std::size_t j = 0; j < columns; ++j) sums[j] = either(std::isfinite(sums[j]), next[j], sums[j]);
  }
  std::ranges::copy(sums, results.begin());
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

const TensorCore* tensor_core_of(int capability, Instruction instruction, Type factors) {
  if (instruction == Instruction::wgmma && capability != 90) return nullptr;
  const std::span<const TensorCore> cores = tensor_cores_for(factors);
  if (cores.empty()) return nullptr;
  if (is_narrow(factors)) {
    if (capability == 89) return &cores[0];
    if (instruction == Instruction::wgmma) return &cores[1];
    return capability == 90 || capability == 100 ? &cores[2] : nullptr;
  }
  if (capability == 90 || capability == 100) return &cores.back();
  return capability == 80 || capability == 86 || capability == 89 ? &cores[cores.size() - 2] : nullptr;
}

TensorCoreFactors::TensorCoreFactors(Type type, std::span<const double> values)
    : significands(values.size()), exponents(values.size()) {
  with_vectors([values, least_normal = format_of(type).emin(), this] {
    for (std::size_t i = 0; i < values.size(); ++i) {
      exponents[i] = aligning_exponent(values[i], least_normal);
      significands[i] = static_cast<float>(values[i] * power_of_two(-exponents[i]));
    }
  });
}

void tensor_core_dots(const TensorCore& core, const TensorCoreFactors& a, const TensorCoreFactors& b,
                      std::span<const float, dots_at_once> c, std::span<float, dots_at_once> results,
                      Vectors vectors) {
  with_vectors([&] { sum_of_blocks(core, a, b, c, results); }, vectors);
}

double tensor_core_dot(const TensorCore& core, Type type_of_a, std::span<const double> a, Type type_of_b,
                       std::span<const double> b, double c) {
  std::array<float, 1> sum{static_cast<float>(c)};
  sum_of_blocks<1>(core, {type_of_a, a}, {type_of_b, b}, sum, sum);
  return sum[0];
}

}  // namespace ulpgate::references
