// The model of tensor cores: values worked out by hand from docs/tensor-cores.md, a plain form of its rule,
// and the bound that docs/bounds.md derives for it.
#include "references/tensor_core.hpp"

#include <gtest/gtest.h>
#include <mpfr.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <random>
#include <vector>

#include "harness/mma/operands.hpp"
#include "numbers/exact.hpp"

namespace ulpgate::references {
namespace {

using Factors = std::vector<double>;

// One result for each model of the type, oldest card first.
std::vector<double> on_each_core(Type type, const Factors& a, const Factors& b, double c = 0) {
  std::vector<double> results;
  for (const TensorCore& core : tensor_cores_for(type))
    results.push_back(tensor_core_dot(core, type, a, type, b, c));
  return results;
}

std::vector<double> results_are(std::initializer_list<double> results) { return results; }

TEST(TensorCore, HasModelsOnlyForTheTypesThatItMultiplies) {
  EXPECT_EQ(tensor_cores_for(Type::f16).front().name, "Volta");
  EXPECT_EQ(tensor_cores_for(Type::bf16).front().name, "Ampere and Ada");
  EXPECT_TRUE(tensor_cores_for(Type::f64).empty());
  EXPECT_TRUE(tensor_cores_for(Type::i32).empty());
  EXPECT_EQ(on_each_core(Type::f32, {}, {}, 3), results_are({3, 3}));
  EXPECT_THROW(on_each_core(Type::f16, {1}, {1, 1}), std::logic_error);
}

// 1 - 1 + 2^-k is 2^-k if that bit is kept, and otherwise 0.
TEST(TensorCore, KeepsSoManyBitsBelowTheLargestExponent) {
  const auto with = [](Type type, double x, double y) { return on_each_core(type, {-1, x}, {1, y}, 1); };
  EXPECT_EQ(with(Type::f16, 0x1p-12, 0x1p-11), results_are({0x1p-23, 0x1p-23, 0x1p-23}));
  EXPECT_EQ(with(Type::f16, 0x1p-12, 0x1p-12), results_are({0, 0x1p-24, 0x1p-24}));
  EXPECT_EQ(with(Type::f16, 0x1p-12, 0x1p-13), results_are({0, 0, 0x1p-25}));
  EXPECT_EQ(with(Type::f16, 0x1p-12, 0x1p-14), results_are({0, 0, 0}));
  EXPECT_EQ(with(Type::f32, 0x1p-12, 0x1.cp-12), results_are({0x1p-24, 0x1.8p-24}));
  EXPECT_EQ(with(Type::e5m2, 0x1.8p-6, 0x1p-7), results_are({0x1p-13, 0x1p-13, 0x1.8p-13}));
}

// The terms are L, -L and, at a later place, 1 / L. That one survives only in a block of its own.
TEST(TensorCore, StartsANewBlockAfterSoManyProducts) {
  const auto first_place_that_survives = [](Type type) {
    std::vector<double> places;
    for (const TensorCore& core : tensor_cores_for(type)) {
      Factors a{0x1p8, -0x1p8, 0x1p-6};
      Factors b{0x1p8, 0x1p8, 0x1p-6};
      while (a.size() < 99 && tensor_core_dot(core, type, a, type, b, 0) != 0x1p-12) {
        a.insert(a.end() - 1, 0);
        b.insert(b.end() - 1, 0);
      }
      places.push_back(static_cast<double>(a.size() - 1));
    }
    return places;
  };
  EXPECT_EQ(first_place_that_survives(Type::f16), results_are({4, 8, 16}));
  EXPECT_EQ(first_place_that_survives(Type::bf16), results_are({8, 16}));
  EXPECT_EQ(first_place_that_survives(Type::f32), results_are({4, 8}));
  EXPECT_EQ(first_place_that_survives(Type::e4m3), results_are({16, 32, 2}));
}

TEST(TensorCore, CutsEachTermAndTheSumTowardZero) {
  for (const double sign : {1.0, -1.0}) {
    // A tiny term of the other sign vanishes. Cutting the exact sum would give the number just under 1.
    EXPECT_EQ(on_each_core(Type::bf16, {-sign}, {0x1p-40}, sign), results_are({sign, sign}));
    // Hopper keeps the whole term, three quarters of an ulp, and then loses it from the sum.
    EXPECT_EQ(on_each_core(Type::bf16, {sign}, {0x1.8p-24}, sign), results_are({sign, sign}));
  }
  // The sum 2 + 2^-13 has 15 bits, and fp8's result has 14.
  EXPECT_EQ(on_each_core(Type::e5m2, {1, 1}, {1, 0x1p-13}, 1), results_are({2, 2, 2 + 0x1p-13}));
}

TEST(TensorCore, ThroughF16TheRunningSumOfFp8IsRoundedToNearest) {
  EXPECT_EQ(on_each_core(Type::e5m2, {0x1.8p-12}, {0x1p-12}, 1), results_are({1, 1, 1 + 0x1p-23}));
  EXPECT_EQ(on_each_core(Type::e5m2, {0x1p-12}, {0x1p-12}, 1), results_are({1, 1, 1}));
}

// Both pairs of large products are 2.25 and -2.25, but 1.5 * 1.5 has the exponent 0, and 2.25 * 1 has 1.
TEST(TensorCore, DoesNotNormaliseProducts) {
  EXPECT_EQ(on_each_core(Type::f16, {1.5, -1.5, 0x1p-12}, {1.5, 1.5, 0x1p-13}), results_are({0, 0, 0x1p-25}));
  EXPECT_EQ(on_each_core(Type::f16, {2.25, -2.25, 0x1p-12}, {1, 1, 0x1p-13}), results_are({0, 0, 0}));
}

TEST(TensorCore, GivesZerosNoSayInTheAlignment) {
  EXPECT_EQ(on_each_core(Type::f16, {0, 0x1p-14}, {0x1p15, 0x1p-14}),
            results_are({0x1p-28, 0x1p-28, 0x1p-28}));
}

// The first two are the examples of docs/bounds.md.
TEST(TensorCore, AlignsASubnormalFactorAsTheLeastNormalNumber) {
  EXPECT_EQ(on_each_core(Type::f16, {0x1p-24, 0x1p-13}, {0x1p15, 0x1p-12}),
            results_are({0x1p-9, 0x1p-9, 0x1p-9}));
  EXPECT_EQ(on_each_core(Type::e4m3, {0x1p-9, 0x1.ep-6}, {0x1p8, 0x1p-6}),
            results_are({0.5, 0.5, 0.5 + 0x1.ep-12}));
  // The same products from normal factors lose nothing.
  const double whole = 0x1p-9 + 0x1p-25;
  EXPECT_EQ(on_each_core(Type::f16, {0x1p-9, 0x1p-13}, {1, 0x1p-12}), results_are({whole, whole, whole}));
  // Each side has the least normal number of its own type, and 2^-9 is normal in e5m2.
  const TensorCore& ada = tensor_cores_for(Type::e4m3).front();
  const Factors a{0x1p-9, 0x1p-6};
  const Factors b{0x1p8, 0x1p-6};
  EXPECT_EQ(tensor_core_dot(ada, Type::e4m3, a, Type::e5m2, b, 0), 0.5);
  EXPECT_EQ(tensor_core_dot(ada, Type::e5m2, a, Type::e4m3, b, 0), 0.5 + 0x1p-12);
}

TEST(TensorCore, StaysInTheRangeOfF32) {
  EXPECT_EQ(on_each_core(Type::bf16, {-0x1.cp-74}, {0x1p-74}), results_are({-0x1.8p-148, -0x1.8p-148}));
  EXPECT_EQ(on_each_core(Type::bf16, {0x1p-133}, {0x1p-133}), results_are({0, 0}));
  EXPECT_EQ(on_each_core(Type::bf16, {0x1p64}, {0x1p63}), results_are({0x1p127, 0x1p127}));
  EXPECT_EQ(on_each_core(Type::bf16, Factors(20, -0x1p64), Factors(20, 0x1p64)), results_are({-inf, -inf}));
}

// The result is an H200's. Aligned to its largest product, it would be -0x1.68ep-138.
TEST(TensorCore, AlignsNoLowerThanItsLeastExponent) {
  const Factors a{0x1.5bcp-72, -0x1.974p-69, -0x1.348p-65, 0,
                  0x1.384p-72, -0x1.75p-68,  0x1.7e4p-74,  -0x1.e4p-78};
  const Factors b{0x1.944p-73, -0x1.204p-74, 0x1.0ccp-74, 0x1.7ccp-77, -0x1.05p-67,
                  0,           -0x1.398p-67, -0x1.f74p-82};
  EXPECT_EQ(on_each_core(Type::f32, a, b).back(), -0x1.69p-138);
  // That is under every f32, so a subnormal running sum alone keeps 13 bits below 2^-126.
  EXPECT_EQ(on_each_core(Type::e5m2, {0}, {1}, 0x1.181cp-132).at(1), 0x1.18p-132);
}

// |got - a·b - c|, from exact sums.
double error_of_dot(double got, const Factors& a, const Factors& b, double c) {
  MPFR_DECL_INIT(error, 640);
  mpfr_set_d(error, c, MPFR_RNDN);
  for (std::size_t i = 0; i < a.size(); ++i) mpfr_add_d(error, error, a[i] * b[i], MPFR_RNDN);
  mpfr_sub_d(error, error, got, MPFR_RNDN);
  return std::abs(mpfr_get_d(error, MPFR_RNDA));
}

// The bound for `truncating`, in which a factor under `least` counts as that much.
double truncating_bound(int bits, const Factors& a, const Factors& b, double c, double least) {
  double terms = c == 0 ? 0 : 1;
  double size = c == 0 ? 0 : std::max(std::abs(c), 0x1p-126);
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] * b[i] == 0) continue;
    ++terms;
    size += std::max(std::abs(a[i]), least) * std::max(std::abs(b[i]), least);
  }
  const double growth = std::expm1(2 * terms * std::log1p(power_of_two(1 - bits)));
  return growth * size + (1 + growth) * 2 * terms * 0x1p-149;
}

// One in eight is zero, and two are subnormal. None is so large that a sum could overflow.
double random_factor(Format format, std::mt19937_64& random) {
  const Bits kind = random() % 8;
  if (kind == 0) return 0;
  const Bits fraction = random() % format.min_normal();
  const Bits largest = std::min(format.max_finite(), round_to(format, 0x1p50));
  const Bits size = kind <= 2 ? fraction >> (random() % format.precision) : random() % (largest + 1);
  return decode(format, size | (random() % 2 == 0 ? 0 : format.sign_bit()));
}

// The rule of docs/tensor-cores.md in doubles, which hold every product and every sum of a block exactly.
float plain_block(const TensorCore& core, int least_normal, const Factors& a, const Factors& b,
                  float running_sum) {
  if (std::isinf(running_sum)) return running_sum;
  int top = core.least_exponent;
  if (running_sum != 0) top = std::max({top, std::ilogb(running_sum), -126});
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] * b[i] != 0)
      top =
          std::max(top, std::max(std::ilogb(a[i]), least_normal) + std::max(std::ilogb(b[i]), least_normal));
  }
  const auto cut = [](double value, int unit) {
    return std::ldexp(std::trunc(std::ldexp(value, -unit)), unit);
  };
  double sum = cut(running_sum, top - core.fraction_bits);
  for (std::size_t i = 0; i < a.size(); ++i) sum += cut(a[i] * b[i], top - core.fraction_bits);
  if (sum != 0) sum = cut(sum, std::max(std::ilogb(sum) - core.result_bits + 1, -149));
  return sum == 0 ? 0 : static_cast<float>(sum);
}

float plain_dot(const TensorCore& core, Type type, const Factors& a, const Factors& b, float sum) {
  const int least_normal = format_of(type).emin();
  for (std::size_t first = 0; first < a.size(); first += core.block) {
    std::array<Factors, 2> of_a;
    std::array<Factors, 2> of_b;
    for (std::size_t i = first; i < std::min(a.size(), first + core.block); ++i) {
      const std::size_t half = core.goes_through_f16 ? i / 2 % 2 : 0;
      of_a.at(half).push_back(a[i]);
      of_b.at(half).push_back(b[i]);
    }
    const float begun = plain_block(core, least_normal, of_a[0], of_b[0], core.goes_through_f16 ? 0 : sum);
    sum = core.goes_through_f16 ? sum + plain_block(core, least_normal, of_a[1], of_b[1], begun) : begun;
  }
  return sum;
}

// On the data of contraction/mma/*. Every other dot product goes on into a second row, and ends in a short
// block.
TEST(TensorCore, EverySetOfVectorInstructionsGivesThePlainRule) {
  using harness::mma::Operands;
  for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::e4m3, Type::e5m2}) {
    for (int call = 0; call < harness::mma::kinds_of_data; ++call) {
      const Operands operands = harness::mma::operands_of_call(type, call, {1});
      for (std::size_t row = 0; row < 24; ++row) {
        const std::size_t terms = operands.terms + row % 2 * row;
        const auto line_of = [&](const std::vector<Bits>& side, std::size_t line) {
          Factors factors(terms);
          for (std::size_t i = 0; i < terms; ++i) factors[i] = decode(type, side[line * operands.terms + i]);
          return factors;
        };
        const Factors a = line_of(operands.a, row);
        std::vector<Factors> columns;
        Factors b(terms * dots_at_once);
        for (std::size_t j = 0; j < dots_at_once; ++j) {
          columns.push_back(line_of(operands.b, row * dots_at_once + j));
          for (std::size_t i = 0; i < terms; ++i) b[i * dots_at_once + j] = columns[j][i];
        }
        const auto c =
            std::span(operands.c).subspan(row * (Operands::columns + dots_at_once)).first<dots_at_once>();
        for (const TensorCore& core : tensor_cores_for(type)) {
          using Encodings = std::array<std::uint32_t, dots_at_once>;
          Encodings plain;
          for (std::size_t j = 0; j < dots_at_once; ++j)
            plain.at(j) = bit_cast<std::uint32_t>(plain_dot(core, type, a, columns[j], c[j]));
          for (const Vectors vectors : {Vectors::baseline, Vectors::avx2, Vectors::avx512}) {
            if (vectors > widest_vectors()) continue;
            std::array<float, dots_at_once> results;
            tensor_core_dots(core, {type, a}, {type, b}, c, results, vectors);
            ASSERT_EQ(std::bit_cast<Encodings>(results), plain)
                << core.name << ", " << operands.kind << ", row " << row;
          }
        }
      }
    }
  }
}

TEST(TensorCore, KeepsWithinTheTruncatingBoundOnlyIfSubnormalFactorsCountAsNormal) {
  constexpr Format tf32{11, 8, TopBinade::infinity_and_nans};
  std::mt19937_64 random(1);
  for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::e4m3, Type::e5m2}) {
    const Format format = type == Type::f32 ? tf32 : format_of(type);
    int over_the_plain_bound = 0;
    for (int trial = 0; trial < 10'000; ++trial) {
      // Most are short, since the bound is tightest for few terms.
      Factors a(1 + random() % (trial % 8 == 0 ? 70 : 3));
      Factors b(a.size());
      for (Factors* side : {&a, &b})
        std::ranges::generate(*side, [&] { return random_factor(format, random); });
      // Every third c nearly cancels the first product.
      const double c =
          trial % 3 == 0 ? decode(Type::f32, round_to(format_of(Type::f32), -0.999 * a[0] * b[0])) : 0;
      for (const TensorCore& core : tensor_cores_for(type)) {
        const double error = error_of_dot(tensor_core_dot(core, type, a, type, b, c), a, b, c);
        ASSERT_LE(error, truncating_bound(core.result_bits, a, b, c, power_of_two(format.emin())))
            << core.name << ", " << description_of(type).name << ", trial " << trial;
        over_the_plain_bound += error > truncating_bound(core.result_bits, a, b, c, 0) ? 1 : 0;
      }
    }
    // A subnormal e5m2 is at most 4 times too small, which is too little for these data to show.
    if (type == Type::e5m2) continue;
    EXPECT_GT(over_the_plain_bound, 0) << description_of(type).name;
  }
}

}  // namespace
}  // namespace ulpgate::references
