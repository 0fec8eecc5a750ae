#include "harness/mma/operands.hpp"

#include <cfloat>

#include "references/vectors.hpp"

namespace ulpgate::harness::mma {
namespace {

using references::either;

// The exponents from which one side's factors are drawn. The ends are moved into the type's range, in which
// one under the least normal exponent stands for the subnormal numbers.
struct Side {
  int lowest;
  int highest;
  int zeros_in_eight = 0;
};
constexpr int bottom = -999;
constexpr int top = 999;

enum class Signs : std::uint8_t { random, positive, cancelling };

struct DataKind {
  const char* text;
  Side a;
  Side b;
  Signs signs = Signs::random;
};

constexpr std::array<DataKind, kinds_of_data> data_kinds{{
    {"factors near 1", {-2, 2}, {-2, 2}},
    {"factors of many sizes", {-12, 12}, {-12, 12}},
    {"factors of any size", {bottom, top}, {bottom, top}},
    {"positive factors, whose sum carries", {0, 0}, {0, 0}, Signs::positive},
    {"products that cancel in pairs", {-10, 4}, {-10, 4}, Signs::cancelling},
    {"subnormal factors in a", {bottom, bottom, 1}, {0, 40}},
    {"subnormal factors in b", {-6, 40}, {bottom, bottom, 1}},
    {"zeros beside large factors", {bottom, 0, 6}, {-20, top, 2}},
    {"the smallest products", {-82, -62, 1}, {-82, -62, 1}},
    {"the largest products", {60, 63}, {60, 64}},
}};

// Vector instructions cannot divide integers. For numbers of 16 bits, the quotient of floats has the right
// whole part.
Bits small_remainder(Bits dividend, int divisor) {
  const auto number = static_cast<int>(dividend);
  return number - static_cast<int>(static_cast<float>(number) / static_cast<float>(divisor)) * divisor;
}

std::vector<Bits> random_factors(Type type, std::int64_t count, const Side& side, Signs signs,
                                 tensor::Noise noise) {
  const Format format = format_of(type);
  // A side that is moved keeps a few binades.
  const int lowest = std::clamp(side.lowest, format.emin() - 1, format.emax() - 2);
  const int highest = std::clamp(side.highest, format.emin() + 1, format.emax());
  const Bits least_field = lowest - (format.emin() - 1);
  const Bits sign_bit = signs == Signs::positive ? 0 : format.sign_bit();
  const Bits min_normal = format.min_normal();
  const Bits max_finite = format.max_finite();
  const Bits beyond_tf32 = type == Type::f32 ? 0x1fff : 0;
  std::vector<Bits> factors(count);
  references::with_vectors([=, written = factors.data()] {
    for (std::int64_t i = 0; i < count; ++i) {
      const Bits random = noise.at(i);
      const Bits field = least_field + small_remainder(random >> 4 & 0xffff, highest - lowest + 1);
      // Subnormal numbers of all sizes, and not mostly the largest.
      const Bits shift = either<Bits>(field == 0, small_remainder(random >> 20 & 0xff, format.precision), 0);
      const Bits size =
          std::min(field * min_normal + ((random >> 32 & (min_normal - 1)) >> shift), max_finite);
      const bool is_zero = static_cast<int>(random >> 1 & 7) < side.zeros_in_eight;
      written[i] = either<Bits>(random % 2 == 1, sign_bit, 0) | either<Bits>(is_zero, 0, size & ~beyond_tf32);
    }
  });
  return factors;
}

// Terms are paired at a distance that changes from call to call. Most pairs get opposite products, and the
// rest are what the sum then consists of.
void cancel_in_pairs(Operands& operands, Type type, tensor::Noise noise) {
  const std::int64_t distance = 1 + noise.below(operands.terms - 1, 0);
  const Bits sign_bit = format_of(type).sign_bit();
  for (std::int64_t term = 0; term < operands.terms; ++term) {
    const std::int64_t partner = term ^ distance;
    if (partner > term || noise.below(8, 1, term) == 0) continue;
    for (std::int64_t first = 0; first < std::ssize(operands.a); first += operands.terms)
      operands.a[first + term] = operands.a[first + partner] ^ sign_bit;
    for (std::int64_t first = 0; first < std::ssize(operands.b); first += operands.terms)
      operands.b[first + term] = operands.b[first + partner];
  }
}

// It is 0, or nearly cancels the product, or is up to 2^31 times larger or smaller than that.
float random_running_sum(double product, Bits random) {
  const auto nearest = bit_cast<std::uint32_t>(static_cast<float>(product));
  const auto more = static_cast<std::uint32_t>(random >> 32);
  const auto choice = static_cast<std::uint32_t>(random);
  constexpr std::uint32_t sign = 1U << 31;
  const std::uint32_t bits = (nearest & sign) | std::min(nearest & ~sign, bit_cast<std::uint32_t>(FLT_MAX));
  const int field =
      std::clamp(static_cast<int>(bits >> 23 & 0xff) + static_cast<int>(choice >> 2 & 63) - 32, 0, 254);
  const std::uint32_t zero_or_cancelling = either(choice % 4 == 1, bits ^ sign ^ (more & 0xff), more & sign);
  const std::uint32_t near_or_far =
      (more & 0x807fffff) | either<std::uint32_t>(choice % 4 == 3, bits & 0x7f800000, field << 23);
  return bit_cast<float>(either(choice % 4 < 2, zero_or_cancelling, near_or_far));
}

}  // namespace

Operands operands_of_call(Type factors, std::int64_t call, tensor::Noise noise) {
  constexpr std::int64_t bytes_in_a_row = 32;
  const DataKind& kind = data_kinds[call % kinds_of_data];
  const std::int64_t terms = bytes_in_a_row / static_cast<std::int64_t>(size_of(factors));
  noise = noise.split(call);
  Operands operands{kind.text, terms,
                    random_factors(factors, Operands::rows * terms, kind.a, kind.signs, noise.split(0)),
                    random_factors(factors, Operands::columns * terms, kind.b, kind.signs, noise.split(1)),
                    std::vector<float>(Operands::rows * Operands::columns)};
  if (kind.signs == Signs::cancelling) cancel_in_pairs(operands, factors, noise.split(2));

  // The running sum's size follows that of the first product.
  std::vector<double> first_of_b(Operands::columns);
  for (std::int64_t column = 0; column < Operands::columns; ++column)
    first_of_b[column] = decode(factors, operands.b[column * terms]);
  noise = noise.split(3);
  for (std::int64_t row = 0; row < Operands::rows; ++row) {
    const double first_of_a = decode(factors, operands.a[row * terms]);
    float* const sums = &operands.c[row * Operands::columns];
    references::with_vectors([=, others = first_of_b.data()] {
      for (std::int64_t column = 0; column < Operands::columns; ++column)
        sums[column] = random_running_sum(first_of_a * others[column], noise.at(row, column));
    });
  }
  return operands;
}

}  // namespace ulpgate::harness::mma
