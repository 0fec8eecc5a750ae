#include "references/tensor_core.hpp"

#include <algorithm>
#include <array>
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

constexpr double least_normal_f32 = 0x1p-126;

// 2 to the exponent that a number's encoding holds. A subnormal number has that of the least normal one.
double aligning_power(double value, double least_normal) {
  const auto power = bit_cast<double>(bit_cast<Bits>(value) & format_of(Type::f64).infinity());
  const double least = value == 0 ? 0 : least_normal;
  return power > least ? power : least;
}

// Toward zero, to so many bits and to the range of f32.
double cut_running_sum(double sum, int bits) {
  const auto kept = bit_cast<double>(bit_cast<Bits>(sum) & ~Bits{0} << (53 - bits));
  if (magnitude(kept) < least_normal_f32) return static_cast<std::int32_t>(kept * 0x1p149) * 0x1p-149;
  return magnitude(kept) < 0x1p128 ? kept : kept * inf;
}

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
// A product has at most 22 bits and lies between 2^-272 and 2^256. So it is exact in a double, and stays so
// when it is scaled to units. The conversion to an integer is then the cut, and the sum is exact too.
Dots sum_of_block(const TensorCore& core, const TensorCoreFactors& a, const TensorCoreFactors& b,
                  const Terms& terms, const Dots& running_sums) {
  const double least_top = power_of_two(core.least_exponent);
  Dots tops;
  for (std::size_t j = 0; j < dots_at_once; ++j)
    tops[j] = std::max(aligning_power(running_sums[j], least_normal_f32), least_top);
  for (std::size_t i = terms.first; i < terms.end; i = terms.after(i)) {
    const double power = a.powers[i];
    const double* others = &b.powers[i * dots_at_once];
#pragma GCC unroll 4
    for (std::size_t j = 0; j < dots_at_once; ++j) {
      const double product = power * others[j];
      tops[j] = tops[j] > product ? tops[j] : product;
    }
  }
  const double units_in_top = power_of_two(core.fraction_bits);
  Dots to_units;
  for (std::size_t j = 0; j < dots_at_once; ++j) to_units[j] = units_in_top / tops[j];
  // A product is under 4 times the top, so 16 of them with 25 fraction bits fit.
  std::array<std::int32_t, dots_at_once> counts{};
  for (std::size_t i = terms.first; i < terms.end; i = terms.after(i)) {
    const double value = a.values[i];
    const double* others = &b.values[i * dots_at_once];
#pragma GCC unroll 2
    for (std::size_t j = 0; j < dots_at_once; ++j)
      counts[j] += static_cast<std::int32_t>(value * others[j] * to_units[j]);
  }
  Dots sums;
  for (std::size_t j = 0; j < dots_at_once; ++j) {
    const double count =
        static_cast<double>(counts[j]) + static_cast<std::int32_t>(running_sums[j] * to_units[j]);
    sums[j] = count / to_units[j];
  }
  for (double& sum : sums) sum = cut_running_sum(sum, core.result_bits);
  return sums;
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

TensorCoreFactors::TensorCoreFactors(Type type, std::vector<double> given) : values(std::move(given)) {
  const double least_normal = power_of_two(format_of(type).emin());
  powers.reserve(values.size());
  for (const double value : values) powers.push_back(aligning_power(value, least_normal));
}

Dots tensor_core_dots(const TensorCore& core, const TensorCoreFactors& a, const TensorCoreFactors& b,
                      const Dots& c) {
  const std::size_t terms = a.values.size();
  if (terms * dots_at_once != b.values.size())
    throw std::logic_error("the two sides of a dot product differ in length");
  Dots sums = c;
  for (std::size_t first = 0; first < terms; first += core.block) {
    const std::size_t end = std::min(terms, first + core.block);
    if (core.goes_through_f16) {
      // Products of fp8 cannot overflow.
      const Dots half = sum_of_block(core, a, b, {first, end, true}, {});
      const Dots whole = sum_of_block(core, a, b, {first + 2, end, true}, half);
      for (std::size_t j = 0; j < dots_at_once; ++j)
        sums[j] = static_cast<float>(sums[j]) + static_cast<float>(whole[j]);
      continue;
    }
    Dots finite_sums;
    for (std::size_t j = 0; j < dots_at_once; ++j) finite_sums[j] = is_finite(sums[j]) ? sums[j] : 0;
    const Dots next = sum_of_block(core, a, b, {first, end}, finite_sums);
    for (std::size_t j = 0; j < dots_at_once; ++j) sums[j] = is_finite(sums[j]) ? next[j] : sums[j];
  }
  return sums;
}

double tensor_core_dot(const TensorCore& core, Type type_of_a, std::span<const double> a, Type type_of_b,
                       std::span<const double> b, double c) {
  std::vector<double> columns(b.size() * dots_at_once);
  for (std::size_t i = 0; i < b.size(); ++i) columns[i * dots_at_once] = b[i];
  return tensor_core_dots(core, {type_of_a, {a.begin(), a.end()}}, {type_of_b, std::move(columns)}, {c})[0];
}

}  // namespace ulpgate::references
