#include "references/distance.hpp"

#include <fmt/format.h>

#include <array>
#include <string>

#include "references/formula/formula.hpp"
#include "text/matching.hpp"

namespace ulpgate::references {

// A formula raises its precision until a difference is known, so the subtraction is written as one.
std::optional<double> distance_from(const Function& function, const Question& question, double number) {
  std::string value(function.name);
  if (function.arity > 3) return std::nullopt;  // a formula has only three arguments
  if (function.formula == nullptr) value += std::array{"(x)", "(x, y)", "(x, y, z)"}.at(function.arity - 1);
  try {
    const Statement statement = Formula(fmt::format("({}) - ({:a})", value, number)).at(question);
    if (statement.kind != Statement::value) return std::nullopt;
    return magnitude(scaled(statement.nearest.head, statement.nearest.exponent));
  } catch (const BadInput&) {
    return std::nullopt;  // formulas do not have this function
  }
}

}  // namespace ulpgate::references
