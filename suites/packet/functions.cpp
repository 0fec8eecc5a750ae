#include "suites/packet/functions.hpp"

#include <algorithm>

#include "references/big.hpp"

namespace ulpgate::suites::packet {
namespace {

using references::Function;
using references::Question;
using references::Truth;

Truth identity(const Question& question) { return exactly(question.arguments[0]); }
Truth negation(const Question& question) { return exactly(-question.arguments[0]); }
Truth absolute(const Question& question) { return exactly(magnitude(question.arguments[0])); }

Truth sign(const Question& question) {
  const double x = question.arguments[0];
  if (x == 0 || is_nan(x)) return exactly(x);
  return exactly(x < 0 ? -1 : 1);
}

Truth absolute_difference(const Question& question) {
  static const Function& sub = references::function_named("sub");
  const Truth difference = sub.evaluate(question);
  if (!difference) return difference;
  return Exact{magnitude(difference->head), magnitude(difference->tail), difference->exponent};
}

Truth fused(const Question& question) {
  static const Function& fma = references::function_named("fma");
  return fma.evaluate(question);
}

template <bool largest>
Truth extreme_or_nan(const Question& question) {
  const double x = question.arguments[0];
  const double y = question.arguments[1];
  if (is_nan(x) || is_nan(y)) return exactly(not_a_number);
  return exactly(largest ? std::max(x, y) : std::min(x, y));
}

bool is_zero_for_zero(const Question& question, double got) { return question.arguments[0] == 0 && got == 0; }

bool is_zero_for_equals(const Question& question, double got) {
  return question.arguments[0] - question.arguments[1] == 0 && got == 0;
}

bool has_nan(const Question& question, double /*got*/) {
  return is_nan(question.arguments[0]) || is_nan(question.arguments[1]);
}

bool is_rounded_twice(const Question& question, double got) {
  static const Function& mul = references::function_named("mul");
  static const Function& add = references::function_named("add");
  const auto rounded = [&](const Function& function, double x, double y) {
    const Truth exact = function.evaluate({{x, y}, question.format, question.rounding});
    return decode(question.format, round_to(question.format, exact.value()));
  };
  const double sum =
      rounded(add, rounded(mul, question.arguments[0], question.arguments[1]), question.arguments[2]);
  return is_nan(sum) ? is_nan(got) : bit_cast<Bits>(sum) == bit_cast<Bits>(got);
}

constexpr Conventions by_value{.open_zero = OpenZero::for_opposite_zeros};
constexpr Conventions exact_on_nan{.nan_for_signalling = false};

// A screen ignores `also_accepts`, so a function that has one must not have a screen's name.
constexpr auto table = std::to_array<Function>({
    {"identity", 1, identity, exact_on_nan},
    {"neg", 1, negation, exact_on_nan},
    {"abs", 1, absolute, exact_on_nan},
    {.name = "sign_or_zero", .arity = 1, .evaluate = sign, .also_accepts = is_zero_for_zero},
    {.name = "absdiff", .arity = 2, .evaluate = absolute_difference, .also_accepts = is_zero_for_equals},
    {.name = "madd", .arity = 3, .evaluate = fused, .also_accepts = is_rounded_twice},
    {"min_or_nan", 2, extreme_or_nan<false>, by_value},
    {"max_or_nan", 2, extreme_or_nan<true>, by_value},
    {.name = "plain_min",
     .arity = 2,
     .evaluate = extreme_or_nan<false>,
     .conventions = by_value,
     .also_accepts = has_nan},
    {.name = "plain_max",
     .arity = 2,
     .evaluate = extreme_or_nan<true>,
     .conventions = by_value,
     .also_accepts = has_nan},
});

}  // namespace

const Function& function_named(std::string_view name) {
  const auto* own = std::ranges::find(table, name, &Function::name);
  return own != table.end() ? *own : references::function_named(name);
}

}  // namespace ulpgate::suites::packet
