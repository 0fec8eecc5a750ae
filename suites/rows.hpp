// The form of the suites' tables.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "harness/case.hpp"

namespace ulpgate::suites {

using Types = std::vector<Type>;
inline const Types wide{Type::f32, Type::f64};
inline const Types all_widths{Type::f16, Type::bf16, Type::f32, Type::f64};

// One operation, which is named as its reference function is.
struct Row {
  std::string_view operation;
  Types types;
  harness::Domain domain{};
  harness::Sampler sampler = nullptr;
  bool (*off_limits)(const Signature&, const Point&) = nullptr;
};

std::vector<Row> rows_of(std::span<const references::MathFunction> functions);

// Appends PREFIX/operation/type for each row and type; with a rounding mode, that is the variant.
void add_cases(std::vector<harness::Case>& cases, std::string_view prefix, const std::vector<Row>& rows,
               std::optional<Rounding> rounding = std::nullopt);

// Three cases for each row and type: ID on the packet path, ID/scalar on the other, and ID/lengths on both.
void add_eigen_cases(std::vector<harness::Case>& cases, std::string_view prefix,
                     const std::vector<Row>& rows);

void add_elementwise(std::vector<harness::Case>& cases);
void add_approximate_instructions(std::vector<harness::Case>& cases);
// Puts ID/low and ID/high after each case whose function has a form for pairs.
void add_lane_variants(std::vector<harness::Case>& cases);
void add_complex(std::vector<harness::Case>& cases);
void add_conversions(std::vector<harness::Case>& cases);
void add_eigen_elementwise(std::vector<harness::Case>& cases);
void add_eigen_special(std::vector<harness::Case>& cases);
void add_boost_special(std::vector<harness::Case>& cases);
void add_special(std::vector<harness::Case>& cases);
void add_frameworks(std::vector<harness::Case>& cases);
void add_packet(std::vector<harness::Case>& cases);
void add_reductions(std::vector<harness::Case>& cases);
void add_contractions(std::vector<harness::Case>& cases);
void add_convolutions(std::vector<harness::Case>& cases);
void add_operations(std::vector<harness::Case>& cases);

}  // namespace ulpgate::suites
