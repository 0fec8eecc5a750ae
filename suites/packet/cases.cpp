#include <fmt/format.h>

#include "harness/packet/bitwise.hpp"
#include "harness/packet/lanewise.hpp"
#include "suites/packet/flags.hpp"
#include "suites/packet/functions.hpp"
#include "suites/packet/rules.hpp"
#include "suites/rows.hpp"

namespace ulpgate::suites {
namespace packet {
namespace {

using harness::packet::bf16;
using harness::packet::boolean;
using harness::packet::f16;
using harness::packet::f32;
using harness::packet::f64;
using harness::packet::i32;
using harness::packet::i64;
using harness::packet::Packing;
using harness::packet::u8;
using Cases = std::vector<harness::Case>;

constexpr std::array reals{f16, bf16, f32, f64};
constexpr std::array integers{i32, i64, u8, boolean};

// Besides the widest packet of each real type.
enum class Also : std::uint8_t { nothing, scalar, scalar_and_half2 };

struct RealRow {
  std::string_view primitive;
  std::string_view function;
  harness::Domain domain{};
  Also also = Also::nothing;
  std::string_view variant{};
};

std::vector<RealRow> real_rows() {
  constexpr harness::Domain positive{0, 16};
  constexpr harness::Domain unit{-1, 1};
  return {
      {"pnegate", "neg"},
      {"pconj", "identity"},
      {"pabs", "abs"},
      {"psign", "sign_or_zero"},
      {"pfloor", "floor", {}, Also::scalar},
      {"pceil", "ceil"},
      {"print", "rint"},
      {"ptrunc", "trunc"},
      {"pround", "round"},
      {"padd", "add", {}, Also::scalar_and_half2},
      {"psub", "sub", {}, Also::scalar_and_half2},
      {"pmul", "mul", {}, Also::scalar_and_half2},
      {"pdiv", "div", {}, Also::scalar_and_half2},
      {"pabsdiff", "absdiff", {}, Also::scalar},
      {"pmadd", "madd", {}, Also::scalar},
      {"pmin", "plain_min", {}, Also::scalar_and_half2},
      {"pmax", "plain_max", {}, Also::scalar_and_half2},
      {"pmin", "fmin", {}, Also::nothing, "numbers"},
      {"pmax", "fmax", {}, Also::nothing, "numbers"},
      {"pmin", "min_or_nan", {}, Also::nothing, "nan"},
      {"pmax", "max_or_nan", {}, Also::nothing, "nan"},
      {"psqrt", "sqrt", positive, Also::scalar},
      {"prsqrt", "rsqrt", positive},
      {"preciprocal", "rcp"},
      {"pcbrt", "cbrt"},
      {"pexp", "exp", {-104, 90}},
      {"pexp2", "exp2", {-151, 129}},
      {"pexpm1", "expm1", {-40, 40}},
      {"plog", "log", {0, 4}},
      {"plog2", "log2", {0, 4}},
      {"plog10", "log10", {0, 4}},
      {"plog1p", "log1p", {-1, 3}},
      {"ppow", "pow", {-4, 28}},
      {"psin", "sin"},
      {"pcos", "cos"},
      {"ptan", "tan"},
      {"pasin", "asin", unit},
      {"pacos", "acos", unit},
      {"patan", "atan"},
      {"psinh", "sinh"},
      {"pcosh", "cosh"},
      {"ptanh", "tanh", {-10, 10}},
      {"pasinh", "asinh"},
      {"pacosh", "acosh", {1, 9}},
      {"patanh", "atanh", unit},
  };
}

std::string id_of(std::string_view primitive, const Element& element, std::string_view variant) {
  return fmt::format("packet/eigen/{}/{}{}{}", primitive, element.name, variant.empty() ? "" : "/", variant);
}

void add_real_row(Cases& cases, const RealRow& row) {
  const references::Function& function = function_named(row.function);
  const auto add = [&](const Element& element, Packing packing, std::string_view variant) {
    cases.push_back({.id = id_of(row.primitive, element, variant),
                     .function = &function,
                     .signature = function.signature(*element.real),
                     .domain = row.domain,
                     .procedure = harness::packet::lanewise(element, packing),
                     .search = harness::Searching::none});
  };
  for (const Element& element : reals) add(element, Packing::widest, row.variant);
  if (row.also == Also::scalar_and_half2) add(f16, Packing::pair, "half2");
  if (row.also != Also::nothing) add(bf16, Packing::single, "scalar");
}

void add_bit_case(Cases& cases, const PacketPrimitive& primitive, const Element& from, const Element& to,
                  Packing packing, std::string_view variant) {
  // Outside the procedure, only the arity and a real result's type are looked at.
  Signature signature{to.real.value_or(Type::i32), primitive.rule.operands, {}};
  signature.arguments.fill(from.real.value_or(Type::i32));
  cases.push_back({.id = id_of(primitive.name, from, variant),
                   .signature = signature,
                   .procedure = harness::packet::bitwise(primitive.rule, from, to, packing)});
}

void add_on_packets(Cases& cases, const PacketPrimitive& primitive) {
  for (const Element& element : reals)
    add_bit_case(cases, primitive, element, element, Packing::widest, primitive.variant);
  if (primitive.on_half2) add_bit_case(cases, primitive, f16, f16, Packing::pair, "half2");
}

void add_on_scalar(Cases& cases, const PacketPrimitive& primitive, const Element& element) {
  add_bit_case(cases, primitive, element, element, Packing::single, "scalar");
}

void add_conversions(Cases& cases) {
  const auto add = [&](const PacketPrimitive& primitive, const Element& from, const Element& to,
                       Packing packing) {
    add_bit_case(cases, primitive, from, to, packing,
                 fmt::format("{}to_{}", packing == Packing::single ? "scalar_" : "", to.name));
  };
  const PacketPrimitive cast{"pcast", cast_rule()};
  for (const Element& other : {f16, bf16, f64, i32}) {
    add(cast, f32, other, Packing::widest);
    add(cast, other, f32, Packing::widest);
  }
  const PacketPrimitive reinterpret{"preinterpret", reinterpret_rule()};
  add(reinterpret, f32, i32, Packing::widest);
  add(reinterpret, i32, f32, Packing::widest);
  add(reinterpret, f32, f64, Packing::widest);
  add(reinterpret, f32, i32, Packing::single);
  add(reinterpret, f64, i64, Packing::single);
}

void add_all(Cases& cases) {
  for (const Element& element : reals) {
    cases.push_back({.id = id_of("coverage", element, ""),
                     .signature = {*element.real, 0, {}},
                     .procedure = harness::packet::coverage(element, tested_flags(), untested_flags())});
  }
  for (const PacketPrimitive& primitive : moving_primitives()) add_on_packets(cases, primitive);
  add_conversions(cases);
  for (const RealRow& row : real_rows()) add_real_row(cases, row);
  for (const PacketPrimitive& primitive : horizontal_primitives()) add_on_packets(cases, primitive);
  for (const PacketPrimitive& primitive : logical_primitives()) {
    add_on_packets(cases, primitive);
    add_on_scalar(cases, primitive, bf16);
    for (const Element& element : integers) add_on_scalar(cases, primitive, element);
  }
  for (const PacketPrimitive& primitive : integer_primitives()) {
    for (const Element& element : integers) add_on_scalar(cases, primitive, element);
  }
}

}  // namespace
}  // namespace packet

void add_packet(std::vector<harness::Case>& cases) { packet::add_all(cases); }

}  // namespace ulpgate::suites
