#include "references/big.hpp"
#include "references/conversions.hpp"

namespace ulpgate::references {
namespace {

// Holds the sum of any two doubles.
constexpr mpfr_prec_t wide_bits = 2100;

Exact sum(double a, double b) { return truncated_result(mpfr_add_d, Big(53, a), b); }

Exact product(double a, double b) { return truncated_result(mpfr_mul_d, Big(53, a), b); }

double rounded(Format format, const Exact& exact) { return decode(format, round_to(format, exact)); }
bool is_same(double a, double b) { return is_nan(a) ? is_nan(b) : bit_cast<Bits>(a) == bit_cast<Bits>(b); }

// Whether `got` is outer(inner, last) with each step rounded. A 16-bit type may also take both steps in f32.
bool is_unfused(Format format, Exact (*outer)(double, double), const Exact& inner, double last, double got) {
  const auto through = [&](Format steps) {
    return is_same(got, rounded(format, exactly(rounded(steps, outer(rounded(steps, inner), last)))));
  };
  return through(format) || (format.width() == 16 && through(format_of(Type::f32)));
}

Truth add_product(const Question& question) {
  const auto& [a, b, c, unused] = question.arguments;
  return truncated_result(mpfr_fma, Big(53, b), Big(53, c), Big(53, a));
}

bool is_unfused_add_product(const Question& question, double got) {
  const auto& [a, b, c, unused] = question.arguments;
  // A 16-bit fma done in f32 is fused, and then rounded a second time.
  const bool fused_in_f32 =
      question.format.width() == 16 &&
      is_same(got, rounded(question.format, exactly(rounded(format_of(Type::f32), *add_product(question)))));
  return fused_in_f32 || is_unfused(question.format, sum, product(b, c), a, got);
}

Truth sum_times_first(const Question& question) {
  Big inner(wide_bits, question.arguments[0]);
  mpfr_add_d(inner, inner, question.arguments[1], MPFR_RNDN);
  return truncated_result(mpfr_mul_d, inner, question.arguments[0]);
}

bool is_unfused_sum_times_first(const Question& question, double got) {
  return is_unfused(question.format, product, sum(question.arguments[0], question.arguments[1]),
                    question.arguments[0], got);
}

Truth triple(const Question& question) { return product(question.arguments[0], 3); }
Truth square(const Question& question) { return product(question.arguments[0], question.arguments[0]); }
Truth isnan(const Question& question) { return exactly(is_nan(question.arguments[0]) ? 1 : 0); }

constexpr auto expression_table = std::to_array<Function>({
    {.name = "add_product", .arity = 3, .evaluate = add_product, .also_accepts = is_unfused_add_product},
    {.name = "sum_times_first",
     .arity = 2,
     .evaluate = sum_times_first,
     .also_accepts = is_unfused_sum_times_first},
    {"triple", 1, triple},
    {"square", 1, square},
    {"isnan", 1, isnan, {.nan_for_signalling = false}},
});

}  // namespace

std::span<const Function> expressions() { return expression_table; }

}  // namespace ulpgate::references
