#include "harness/mma/operands.hpp"

#include <cfloat>

namespace ulpgate::harness::mma {
namespace {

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

Bits random_factor(Type type, const Side& side, Signs signs, Bits random) {
  const Format format = format_of(type);
  const Bits sign = signs != Signs::positive && (random & 1) != 0 ? format.sign_bit() : 0;
  if (static_cast<int>(random >> 1 & 7) < side.zeros_in_eight) return sign;
  // A side that is moved keeps a few binades.
  const int lowest = std::clamp(side.lowest, format.emin() - 1, format.emax() - 2);
  const int highest = std::clamp(side.highest, format.emin() + 1, format.emax());
  const Bits field = lowest - (format.emin() - 1) + (random >> 4 & 0xffff) % (highest - lowest + 1);
  // Subnormal numbers of all sizes, and not mostly the largest.
  const Bits shift = field == 0 ? (random >> 20 & 0xff) % format.precision : 0;
  const Bits size = std::min(field * format.min_normal() + ((random >> 32) % format.min_normal() >> shift),
                             format.max_finite());
  constexpr Bits beyond_tf32 = 0x1fff;
  return sign | (type == Type::f32 ? size & ~beyond_tf32 : size);
}

std::vector<Bits> random_factors(Type type, std::int64_t count, const Side& side, Signs signs,
                                 tensor::Noise noise) {
  std::vector<Bits> factors(count);
  for (std::int64_t i = 0; i < count; ++i) factors[i] = random_factor(type, side, signs, noise.at(i));
  return factors;
}

// Terms are paired at a distance that changes from call to call. Most pairs get opposite products, and the
// rest are what the sum then consists of.
void cancel_in_pairs(Operands& operands, Type type, tensor::Noise noise) {
  const std::int64_t distance = 1 + noise.below(operands.terms - 1, 0);
  for (std::int64_t i = 0; i < std::ssize(operands.b); ++i) {
    const std::int64_t partner = i ^ distance;
    if (partner > i || noise.below(8, 1, i % operands.terms) == 0) continue;
    operands.b[i] = operands.b[partner];
    if (i < std::ssize(operands.a)) operands.a[i] = operands.a[partner] ^ format_of(type).sign_bit();
  }
}

// It is 0, or nearly cancels the product, or is up to 2^31 times larger or smaller than that.
float random_running_sum(double product, Bits random) {
  const auto bits =
      bit_cast<std::uint32_t>(static_cast<float>(std::clamp<double>(product, -FLT_MAX, FLT_MAX)));
  const auto more = static_cast<std::uint32_t>(random >> 32);
  constexpr std::uint32_t sign = 1U << 31;
  const int field =
      std::clamp(static_cast<int>(bits >> 23 & 0xff) + static_cast<int>(random >> 2 & 63) - 32, 0, 254);
  const std::array<std::uint32_t, 4> choices{more & sign, bits ^ sign ^ (more & 0xff),
                                             (more & 0x807fffff) | field << 23,
                                             (more & 0x807fffff) | (bits & 0x7f800000)};
  return bit_cast<float>(choices[random & 3]);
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
    for (std::int64_t column = 0; column < Operands::columns; ++column) {
      operands.c[row * Operands::columns + column] =
          random_running_sum(first_of_a * first_of_b[column], noise.at(row, column));
    }
  }
  return operands;
}

}  // namespace ulpgate::harness::mma
