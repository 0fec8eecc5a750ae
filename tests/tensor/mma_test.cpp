// contraction/mma/*, with a tensor core that is imitated on the host in whole numbers.
#include <gmock/gmock.h>

#include <bit>
#include <cstring>

#include "harness/mma/model_comparison.hpp"
#include "harness/mma/operands.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::harness::mma {
namespace {

using references::Instruction;
using references::TensorCore;

// significand * 2^(exponent - fraction_bits), as an encoding holds it.
struct Term {
  std::int64_t significand;
  int exponent;
  int fraction_bits;
};

Term term_of(Format format, Bits bits) {
  const int field = static_cast<int>(format.unsigned_part(bits) / format.min_normal());
  const auto size =
      static_cast<std::int64_t>(bits % format.min_normal() + (field == 0 ? 0 : format.min_normal()));
  return {(bits & format.sign_bit()) == 0 ? size : -size, std::max(field, 1) - 1 + format.emin(),
          format.precision - 1};
}

enum class Fault : std::uint8_t {
  none,
  normalises_subnormals,
  aligns_to_zeros,
  one_bit_more,
  skips_an_output
};

// One block of Hopper's f16.
float block_in_integers(std::span<const Term> terms, Fault fault) {
  int top = -200;
  for (const Term& term : terms) {
    const int width = static_cast<int>(std::bit_width(static_cast<Bits>(std::abs(term.significand))));
    const int missing =
        fault == Fault::normalises_subnormals ? std::min(0, width - 1 - term.fraction_bits) : 0;
    if (width != 0 || fault == Fault::aligns_to_zeros) top = std::max(top, term.exponent + missing);
  }
  const int unit = top - (fault == Fault::one_bit_more ? 26 : 25);
  std::int64_t count = 0;
  for (const Term& term : terms) {
    const int shift = std::clamp(term.exponent - term.fraction_bits - unit, -62, 62);
    count += shift >= 0 ? term.significand << shift : term.significand / (std::int64_t{1} << -shift);
  }
  const int dropped = std::max(0, static_cast<int>(std::bit_width(static_cast<Bits>(std::abs(count)))) - 24);
  const std::int64_t kept = count / (std::int64_t{1} << dropped);
  return std::ldexp(static_cast<float>(kept), unit + dropped);
}

Kernel imitation(Fault fault) {
  return Kernel([fault](const KernelCall& call) {
    const auto* a = static_cast<const std::uint16_t*>(call.inputs[0].data);
    const auto* b = static_cast<const std::uint16_t*>(call.inputs[1].data);
    const auto* c = static_cast<const std::uint32_t*>(call.inputs[2].data);
    std::array<Term, 17> terms{};
    for (std::int64_t i = fault == Fault::skips_an_output ? 1 : 0; i < Operands::rows * Operands::columns;
         ++i) {
      for (int k = 0; k < 16; ++k) {
        const Term x = term_of(format_of(Type::f16), a[i / Operands::columns * 16 + k]);
        const Term y = term_of(format_of(Type::f16), b[i % Operands::columns * 16 + k]);
        terms[k] = {x.significand * y.significand, x.exponent + y.exponent, 20};
      }
      terms[16] = term_of(format_of(Type::f32), c[i]);
      static_cast<float*>(call.outputs[0].data)[i] = block_in_integers(terms, fault);
    }
  });
}

reports::Figures figures_of(Fault fault) {
  Request request;
  request.budget.entries.emplace_back().limit.bit_exact = true;
  return ModelComparison(Instruction::mma_sync, Type::f16)
      .run_against(*tensor_core_of(90, Instruction::mma_sync, Type::f16), Backend(*find_platform("host"), {}),
                   suites::case_named("contraction/mma/sync/f16"), imitation(fault), request)
      .figures;
}

TEST(Mma, TheModelEqualsASecondMethod) {
  const reports::Figures figures = figures_of(Fault::none);
  EXPECT_EQ(figures.inputs, kinds_of_data * Operands::rows * Operands::columns);
  EXPECT_EQ(figures.failed, 0);
  EXPECT_EQ(figures.unbounded, 0);
}

TEST(Mma, TheDataTellTheModelFromItsNeighbours) {
  for (const Fault fault : {Fault::normalises_subnormals, Fault::aligns_to_zeros, Fault::one_bit_more}) {
    const reports::Figures figures = figures_of(fault);
    EXPECT_GT(figures.failed, 1000);
    EXPECT_THAT(figures.worst.at(0).check, testing::HasSubstr(": a = "));
  }
  EXPECT_EQ(figures_of(Fault::skips_an_output).mismatches["unwritten"], kinds_of_data);
}

TEST(Mma, EveryFactorIsFiniteAndFitsItsType) {
  for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::e4m3, Type::e5m2}) {
    for (int call = 0; call < kinds_of_data; ++call) {
      const Operands operands = operands_of_call(type, call, {1});
      const auto fits = [&](Bits bits) {
        return is_finite(decode(type, bits)) && (type != Type::f32 || bits % 8192 == 0);
      };
      EXPECT_TRUE(std::ranges::all_of(operands.a, fits) && std::ranges::all_of(operands.b, fits));
      EXPECT_TRUE(std::ranges::all_of(operands.c, [](float value) { return is_finite(value); }));
    }
  }
}

TEST(Mma, EachCardHasItsOwnModelOrNone) {
  const auto name = [](int capability, Instruction instruction, Type type) {
    const TensorCore* core = tensor_core_of(capability, instruction, type);
    return core == nullptr ? "" : core->name;
  };
  EXPECT_EQ(name(86, Instruction::mma_sync, Type::f16), "Ampere and Ada");
  EXPECT_EQ(name(80, Instruction::mma_sync, Type::f32), "Ampere and Ada");
  EXPECT_EQ(name(89, Instruction::mma_sync, Type::e5m2), "Ada");
  EXPECT_EQ(name(90, Instruction::wgmma, Type::e4m3), "Hopper's wgmma");
  EXPECT_EQ(name(100, Instruction::mma_sync, Type::bf16), "Hopper and Blackwell");
  EXPECT_EQ(name(100, Instruction::wgmma, Type::f16), "");
  EXPECT_EQ(name(86, Instruction::mma_sync, Type::e4m3), "");
  EXPECT_EQ(name(75, Instruction::mma_sync, Type::f16), "");
}

}  // namespace
}  // namespace ulpgate::harness::mma
