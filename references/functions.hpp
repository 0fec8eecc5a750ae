// Truth, behind one narrow interface.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "numbers/exact.hpp"
#include "screens/task.hpp"

namespace ulpgate::references {

struct Question {
  std::array<double, max_arity> arguments;
  Format format;             // matters only to nextafter
  Rounding rounding;         // matters only to the sign of a zero sum
  double rest_of_first = 0;  // what a double cannot hold of an i64
};

class Formula;

struct Function {
  std::string_view name;
  int arity;
  std::optional<Exact> (*evaluate)(const Question&);
  Conventions conventions{};
  bool integer_last = false;
  // Whether a result is right although it is not the rounded truth, such as a*b+c rounded twice.
  bool (*also_accepts)(const Question&, double got) = nullptr;
  // Whether the true value is a finite number that is not computed. Only NaN and the range are then checked.
  bool (*is_out_of_reach)(const Question&) = nullptr;

  // Where the result is not of the arguments' type: another type, or f32 at the least.
  std::optional<Type> result{};
  bool widens_result = false;
  const Formula* formula = nullptr;  // in place of `evaluate`

  bool integer_first = false;  // an order, as in jn(n, x)
  // C's function gives an integer. It is judged as the value of the arguments' type that equals it.
  bool integer_result = false;
  std::string_view same_as{};  // a function with the same values, whose screen serves this one too

  Signature signature(Type type) const;
  // A conversion to a narrow type has a truth that is rounded already.
  bool gives_narrow_values() const { return conventions.narrow_format.precision != 0; }
};

// Where a function is used most, and has its first zeros and poles.
struct Domain {
  double low = -16;
  double high = 16;

  bool operator==(const Domain&) const = default;
};

// A function of the platforms' math libraries. Its row gives it its `libm` cases too.
struct MathFunction {
  Function function;
  bool in_16_bits;
  Domain domain{};
};
std::span<const MathFunction> elementary_functions();
std::span<const MathFunction> special_functions();

// Throws BadInput for an unknown name.
const Function& function_named(std::string_view name);
std::vector<std::string> function_names();

Question question_at(const Signature& signature, const Point& point, Rounding rounding);

// The true value. No value means undecided: the work limit was reached. Or a formula has none there.
std::optional<Exact> truth_at(const Function& function, const Signature& signature, const Point& point,
                              Rounding rounding = Rounding::nearest);

// "mpfr 4.2.0", as loaded.
std::string library_version();

}  // namespace ulpgate::references
