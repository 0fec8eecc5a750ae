#include "references/functions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "references/bessel_orders.hpp"
#include "references/composed.hpp"
#include "references/conversions.hpp"
#include "references/declared.hpp"
#include "references/formula/formula.hpp"
#include "references/norms.hpp"
#include "references/parts.hpp"
#include "references/several_results.hpp"
#include "text/matching.hpp"

namespace ulpgate::references {
namespace {

// MPFR rounds correctly and follows C's Annex F on special values, so its functions need only a change of
// types.
template <class Call>
Truth from_mpfr(const Question& question, const Call& call) {
  MPFR_DECL_INIT(x, 53);
  MPFR_DECL_INIT(y, 53);
  MPFR_DECL_INIT(z, 53);
  MPFR_DECL_INIT(result, exact_bits);
  mpfr_set_d(x, question.arguments[0], MPFR_RNDN);
  mpfr_set_d(y, question.arguments[1], MPFR_RNDN);
  mpfr_set_d(z, question.arguments[2], MPFR_RNDN);
  const int ternary = call(result, x, y, z, MPFR_RNDZ);
  if (ternary == 0 && mpfr_zero_p(result) != 0 && question.rounding == Rounding::downward) {
    call(result, x, y, z, MPFR_RNDD);
  }
  return from_truncated(result, ternary);
}

template <int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)>
Truth unary(const Question& question) {
  return from_mpfr(question,
                   [](auto result, auto x, auto, auto, auto mode) { return function(result, x, mode); });
}

template <int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)>
Truth binary(const Question& question) {
  return from_mpfr(question,
                   [](auto result, auto x, auto y, auto, auto mode) { return function(result, x, y, mode); });
}

template <Truth (*function)(double)>
Truth composed(const Question& question) {
  return function(question.arguments[0]);
}

template <Truth (*middling)(double), int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)>
Truth error_function(const Question& question) {
  return is_middling(question.arguments[0]) ? middling(question.arguments[0]) : unary<function>(question);
}

template <auto function>
auto of_two(const Question& question) {
  return function(question.arguments[0], question.arguments[1]);
}

template <auto function>
auto of_three(const Question& question) {
  return function(question.arguments[0], question.arguments[1], question.arguments[2]);
}

// MPFR's own takes milliseconds for some large and small arguments.
Truth tgamma(const Question& question) {
  const double x = question.arguments[0];
  return is_finite(x) && (x != std::floor(x) || x > 2000) ? inexact_gamma(x) : unary<mpfr_gamma>(question);
}

Truth fma(const Question& question) { return from_mpfr(question, mpfr_fma); }

int reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) { return mpfr_ui_div(result, 1, x, mode); }

// IEEE 754 gives -inf at -0, where MPFR gives +inf.
int reciprocal_root(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_zero_p(x) != 0 ? reciprocal(result, x, mode) : mpfr_rec_sqrt(result, x, mode);
}

int load_exponent(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t mode) {
  return mpfr_mul_2si(result, x, mpfr_get_si(n, MPFR_RNDN), mode);
}

Truth logb(const Question& question) {
  const double size = magnitude(question.arguments[0]);
  if (size == 0 || !is_finite(size)) return exactly(size == 0 ? -inf : size);
  MPFR_DECL_INIT(x, 53);
  mpfr_set_d(x, size, MPFR_RNDN);
  return exactly(static_cast<double>(mpfr_get_exp(x) - 1));
}

// Not through MPFR, which drops the sign of a NaN.
Truth copysign(const Question& question) {
  const double size = magnitude(question.arguments[0]);
  return exactly(is_negative(question.arguments[1]) ? -size : size);
}

Truth nextafter(const Question& question) {
  const double from = question.arguments[0];
  const double to = question.arguments[1];
  if (is_nan(from) || is_nan(to)) return exactly(not_a_number);
  if (from == to) return exactly(to);
  const Format format = question.format;
  const std::int64_t rank = format.rank(round_to(format, from)) + (to > from ? 1 : -1);
  // A narrow format may have no infinity, nor a zero. What lies past its ends is rounded like any other
  // value.
  if (std::abs(rank) > format.rank(format.max_finite())) return exactly(rank < 0 ? -inf : inf);
  if (format.has_sign() ? rank == 0 : rank < 0) return exactly(from * 0);
  return exactly(decode(format, format.at_rank(rank)));
}

template <int direction>
Truth neighbour(const Question& question) {
  return nextafter({{question.arguments[0], direction * inf}, question.format, question.rounding});
}

// A question may hold values past the function's arguments.
template <int count, Truth (*function)(const Question&)>
Truth length_of(const Question& question) {
  Question shorter = question;
  std::fill(shorter.arguments.begin() + count, shorter.arguments.end(), 0);
  return function(shorter);
}

template <Extremum kind>
constexpr Function extremum_row(std::string_view name) {
  const auto evaluate = [](const Question& question) {
    return extremum(kind, question.arguments[0], question.arguments[1]);
  };
  return {name, 2, evaluate, {.nan_for_signalling = false}};
}

constexpr Function same_as(std::string_view other, Function function) {
  function.same_as = other;
  return function;
}

constexpr Function with_order(Function function) {
  function.integer_first = true;
  return function;
}

constexpr Function giving_integer(Function function, bool (*accepts)(const Question&, double)) {
  function.integer_result = true;
  function.conventions.nan_for_signalling = false;
  function.also_accepts = accepts;
  return function;
}

constexpr Conventions either_zero_of_two{.open_zero = OpenZero::for_opposite_zeros};
constexpr Conventions unsigned_zeros{.open_zero = OpenZero::for_nonzero_argument};
constexpr Conventions wave{.zeros = {.from = 0}};
constexpr Conventions wave_through_origin{.zeros = {.from = 0.5}};
// The gamma functions swing between their poles, and are about 1 in size between their zeros.
constexpr Conventions swings{.zeros = {.from = 0, .size = 0.5}};
// For a function with one zero: about its size a sixteenth away from it.
constexpr Zeros crossing{.from = 0, .size = 0.0625};
constexpr Conventions crosses_zero{.zeros = crossing};
constexpr Conventions crosses_unsigned_zero{.open_zero = OpenZero::for_nonzero_argument, .zeros = crossing};
// The amplitude is the root of 2 / (pi |x|).
constexpr Conventions bessel_wave{.open_zero = OpenZero::for_nonzero_argument,
                                  .zeros = {.from = 0.5, .size = 0.7978845608028654, .decays = true}};
// The same, from |x| = |n| on. No standard gives the sign of jn(n, 0).
constexpr Conventions bessel_wave_past_order{
    .open_zero = OpenZero::always, .zeros = {.from = 0, .size = bessel_wave.zeros.size, .decays = true}};
constexpr Conventions any_zero{.open_zero = OpenZero::always};
constexpr Conventions never_positive{.highest = 0, .open_zero = OpenZero::always};
constexpr Conventions never_negative{.lowest = 0, .open_zero = OpenZero::always};
constexpr Conventions probability{.lowest = 0, .highest = 1, .open_zero = OpenZero::always};

// The 16-bit types are listed where some platform has the function.
constexpr bool all_widths = true;
constexpr bool wide = false;

constexpr auto elementary_table = std::to_array<MathFunction>({
    {{"add", 2, binary<mpfr_add>}, all_widths},
    {{"sub", 2, binary<mpfr_sub>}, all_widths},
    {{"mul", 2, binary<mpfr_mul>}, all_widths},
    {{"div", 2, binary<mpfr_div>}, all_widths},
    {{"fma", 3, fma}, all_widths},
    {{"sqrt", 1, unary<mpfr_sqrt>}, all_widths, {0, 16}},
    {{"rsqrt", 1, unary<reciprocal_root>}, all_widths, {0, 16}},
    {{"cbrt", 1, unary<mpfr_cbrt>}, wide},
    {{"rcbrt", 1, composed<rcbrt>}, wide},
    {{"hypot", 2, binary<mpfr_hypot>}, wide},
    {{"pow", 2, binary<mpfr_pow>}, wide, {-4, 28}},
    {{"exp", 1, unary<mpfr_exp>}, all_widths, {-104, 90}},
    {{"exp2", 1, unary<mpfr_exp2>}, all_widths, {-151, 129}},
    {{"exp10", 1, unary<mpfr_exp10>}, all_widths, {-46, 39}},
    {{"expm1", 1, unary<mpfr_expm1>}, wide, {-40, 40}},
    {{"log", 1, unary<mpfr_log>, crosses_zero}, all_widths, {0, 4}},
    {{"log2", 1, unary<mpfr_log2>, crosses_zero}, all_widths, {0, 4}},
    {{"log10", 1, unary<mpfr_log10>, crosses_zero}, all_widths, {0, 4}},
    {{"log1p", 1, unary<mpfr_log1p>}, wide, {-1, 3}},
    {{"sin", 1, unary<mpfr_sin>, wave_through_origin}, all_widths},
    {{"cos", 1, unary<mpfr_cos>, wave}, all_widths},
    {{"tan", 1, unary<mpfr_tan>, wave_through_origin}, wide},
    {{"asin", 1, unary<mpfr_asin>}, wide, {-1, 1}},
    {{"acos", 1, unary<mpfr_acos>, crosses_zero}, wide, {-1, 1}},
    {{"atan", 1, unary<mpfr_atan>}, wide},
    {{"atan2", 2, binary<mpfr_atan2>}, wide},
    {{"sinh", 1, unary<mpfr_sinh>}, wide},
    {{"cosh", 1, unary<mpfr_cosh>}, wide},
    {{"tanh", 1, unary<mpfr_tanh>}, all_widths, {-10, 10}},
    {{"asinh", 1, unary<mpfr_asinh>}, wide},
    {{"acosh", 1, unary<mpfr_acosh>, crosses_zero}, wide, {1, 9}},
    {{"atanh", 1, unary<mpfr_atanh>}, wide, {-1, 1}},
    {{"sinpi", 1, composed<sinpi>, wave_through_origin}, wide, {-4, 4}},
    {{"cospi", 1, composed<cospi>, wave}, wide, {-4, 4}},
    {{"floor", 1, unary<mpfr_rint_floor>}, all_widths},
    {{"ceil", 1, unary<mpfr_rint_ceil>}, all_widths},
    {{"trunc", 1, unary<mpfr_rint_trunc>}, all_widths},
    {{"round", 1, unary<mpfr_rint_round>}, wide},
    {{"rint", 1, unary<mpfr_rint_roundeven>}, all_widths},
    {{"fmod", 2, binary<mpfr_fmod>}, wide},
    {{"remainder", 2, binary<mpfr_remainder>}, wide},
    {{"fmin", 2, binary<mpfr_min>, either_zero_of_two}, all_widths},
    {{"fmax", 2, binary<mpfr_max>, either_zero_of_two}, all_widths},
    {{"fdim", 2, binary<mpfr_dim>}, wide},
    {{"copysign", 2, copysign, {.nan_for_signalling = false}}, wide},
    {{"nextafter", 2, nextafter}, wide},
    {{"ldexp", 2, binary<load_exponent>, {}, true}, wide},
    {{"logb", 1, logb}, wide},
    {same_as("abs", {"fabs", 1, unary<mpfr_abs>}), wide},
    {same_as("rint", {"nearbyint", 1, unary<mpfr_rint_roundeven>}), wide},
    {{"scalbn", 2, binary<load_exponent>, {}, true}, wide},
    {{"scalbln", 2, binary<load_exponent>, {}, true}, wide},
    {giving_integer({"ilogb", 1, composed<ilogb>}, ilogb_accepts), wide},
    {giving_integer({"lrint", 1, composed<lrint>}, long_result_accepts), wide},
    {giving_integer({"lround", 1, composed<lround>}, long_result_accepts), wide},
    {giving_integer(same_as("lrint", {"llrint", 1, composed<lrint>}), long_result_accepts), wide},
    {giving_integer(same_as("lround", {"llround", 1, composed<lround>}), long_result_accepts), wide},
    {{"rhypot", 2, length_of<2, reciprocal_vector_length>}, wide},
    {{"norm3d", 3, length_of<3, vector_length>}, wide},
    {{"rnorm3d", 3, length_of<3, reciprocal_vector_length>}, wide},
    {{"norm4d", 4, vector_length}, wide},
    {{"rnorm4d", 4, reciprocal_vector_length}, wide},
    {{"norm", 4, vector_length}, wide},
    {{"rnorm", 4, reciprocal_vector_length}, wide},
    // C23's.
    {same_as("rint", {"roundeven", 1, unary<mpfr_rint_roundeven>}), wide},
    {{"nextup", 1, neighbour<1>}, wide},
    {{"nextdown", 1, neighbour<-1>}, wide},
    {{"pown", 2, binary<mpfr_pow>, {}, true}, wide, {-2, 2}},
    {{"powr", 2, of_two<powr>}, wide, {-4, 28}},
    {{"rootn", 2, of_two<rootn>, {}, true}, wide},
    {{"compoundn", 2, of_two<compoundn>, {}, true}, wide, {-1, 1}},
    {{"exp2m1", 1, composed<exp2m1>}, wide, {-56, 56}},
    {{"exp10m1", 1, composed<exp10m1>}, wide, {-18, 18}},
    {{"log2p1", 1, composed<log2p1>}, wide, {-1, 3}},
    {{"log10p1", 1, composed<log10p1>}, wide, {-1, 3}},
    {same_as("log1p", {"logp1", 1, unary<mpfr_log1p>}), wide, {-1, 3}},
    {{"tanpi", 1, composed<tanpi>, wave_through_origin}, wide, {-4, 4}},
    {{"asinpi", 1, composed<asinpi>}, wide, {-1, 1}},
    {{"acospi", 1, composed<acospi>, crosses_zero}, wide, {-1, 1}},
    {{"atanpi", 1, composed<atanpi>}, wide},
    {{"atan2pi", 2, of_two<atan2pi>}, wide},
    {giving_integer({"llogb", 1, composed<llogb>}, llogb_accepts), wide},
    {extremum_row<Extremum{.larger = true}>("fmaximum"), wide},
    {extremum_row<Extremum{.larger = false}>("fminimum"), wide},
    {extremum_row<Extremum{.larger = true, .ignores_nan = true}>("fmaximum_num"), wide},
    {extremum_row<Extremum{.larger = false, .ignores_nan = true}>("fminimum_num"), wide},
    {extremum_row<Extremum{.larger = true, .by_magnitude = true}>("fmaximum_mag"), wide},
    {extremum_row<Extremum{.larger = false, .by_magnitude = true}>("fminimum_mag"), wide},
    {extremum_row<Extremum{.larger = true, .by_magnitude = true, .ignores_nan = true}>("fmaximum_mag_num"),
     wide},
    {extremum_row<Extremum{.larger = false, .by_magnitude = true, .ignores_nan = true}>("fminimum_mag_num"),
     wide},
});

constexpr auto special_table = std::to_array<MathFunction>({
    {{"erf", 1, error_function<middling_erf, mpfr_erf>, {.lowest = -1, .highest = 1}}, wide, {-6, 6}},
    {{"erfc", 1, error_function<middling_erfc, mpfr_erfc>, {.lowest = 0, .highest = 2}}, wide, {-4, 28}},
    {{"erfinv", 1, composed<erfinv>}, wide, {-1, 1}},
    {{"erfcinv", 1, composed<erfcinv>, crosses_unsigned_zero}, wide, {0, 2}},
    {{"erfcx", 1, composed<erfcx>}, wide, {-10, 22}},
    {{"normcdf", 1, composed<normcdf>, {.lowest = 0, .highest = 1}}, wide, {-39, 9}},
    {{"normcdfinv", 1, composed<normcdfinv>, crosses_unsigned_zero}, wide, {0, 1}},
    {{"lgamma", 1, composed<lgamma>, swings}, wide, {-24, 8}},
    {{"tgamma", 1, tgamma}, wide, {-44, 36}},
    {{"j0", 1, unary<mpfr_j0>, bessel_wave}, wide, {-8, 40}},
    {{"j1", 1, unary<mpfr_j1>, bessel_wave}, wide, {-8, 40}},
    {{"y0", 1, unary<mpfr_y0>, bessel_wave}, wide, {0, 40}},
    {{"y1", 1, unary<mpfr_y1>, bessel_wave}, wide, {0, 40}},
    {{"bessel_i0", 1, composed<bessel_i0>}, wide, {-8, 40}},
    {{"bessel_i1", 1, composed<bessel_i1>}, wide, {-8, 40}},
    {with_order({"jn", 2, of_two<jn>, bessel_wave_past_order}), wide, {0, 40}},
    {with_order({"yn", 2, of_two<yn>, bessel_wave_past_order}), wide, {0, 40}},
});

// Those whose cases are listed in suites/: Eigen's, the intrinsics, and single results of several.
constexpr auto other_table = std::to_array<Function>({
    {"rcp", 1, unary<reciprocal>},
    {"abs", 1, unary<mpfr_abs>},
    {"fdivide", 2, binary<mpfr_div>},
    {"frexp_fraction", 1, composed<frexp_fraction>},
    giving_integer({"frexp_exponent", 1, composed<frexp_exponent>}, frexp_exponent_accepts),
    {"modf_fraction", 1, composed<modf_fraction>},
    giving_integer({"remquo_quotient", 2, of_two<remquo_quotient>}, remquo_quotient_accepts),
    {"sigmoid", 1, composed<sigmoid>, {.lowest = 0, .highest = 1}},
    {"bessel_i0e", 1, composed<bessel_i0e>, unsigned_zeros},
    {"bessel_i1e", 1, composed<bessel_i1e>, any_zero},
    {"ndtri", 1, composed<normcdfinv>, crosses_unsigned_zero},
    {"digamma", 1, composed<digamma>, swings},
    {"polygamma", 2, of_two<polygamma>, any_zero, false, polygamma_accepts},
    {"zeta", 2, of_two<zeta>, any_zero, false, zeta_accepts},
    {"igamma", 2, of_two<igamma>, probability, false, incomplete_gamma_accepts,
     of_two<igamma_is_out_of_reach>},
    {"igammac", 2, of_two<igammac>, probability, false, incomplete_gamma_accepts,
     of_two<igamma_is_out_of_reach>},
    {"igamma_der_a", 2, of_two<igamma_der_a>, never_positive, false, incomplete_gamma_accepts,
     of_two<igamma_is_out_of_reach>},
    {"gamma_sample_der_alpha", 2, of_two<gamma_sample_der_alpha>, never_negative, false,
     incomplete_gamma_accepts, of_two<gamma_sample_is_out_of_reach>},
    {"betainc", 3, of_three<betainc>, probability, false, betainc_accepts, of_three<betainc_is_out_of_reach>},
});

const std::vector<const Function*>& all_functions() {
  static const auto all = [] {
    std::vector<const Function*> functions;
    for (const auto table : {elementary_functions(), special_functions()}) {
      for (const MathFunction& each : table) functions.push_back(&each.function);
    }
    for (const auto table : {std::span<const Function>(other_table), conversions(), expressions()}) {
      for (const Function& function : table) functions.push_back(&function);
    }
    return functions;
  }();
  return all;
}

}  // namespace

Signature Function::signature(Type type) const {
  Signature signature{
      result.value_or((widens_result || integer_result) && type != Type::f64 ? Type::f32 : type),
      arity,
      {type, type, type}};
  if (arity == max_arity) signature.arguments.back() = type;
  if (integer_first) signature.arguments.front() = Type::i32;
  if (integer_last) signature.arguments.at(arity - 1) = Type::i32;
  return signature;
}

std::span<const MathFunction> elementary_functions() { return elementary_table; }
std::span<const MathFunction> special_functions() { return special_table; }

const Function& function_named(std::string_view name) {
  for (const Function* function : all_functions()) {
    if (function->name == name) return *function;
  }
  if (const SeveralResults* whole = find_several_results(name)) {
    throw BadInput(fmt::format("{} has two results, which are judged one at a time: name {} or {}", name,
                               whole->results[0].function, whole->results[1].function));
  }
  throw BadInput("unknown function '" + std::string(name) + "'; " + nearest(name, function_names()));
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const Function* function : all_functions()) names.emplace_back(function->name);
  return names;
}

Question question_at(const Signature& signature, const Point& point, Rounding rounding) {
  Question question{{}, format_of(signature.result), rounding};
  for (int i = 0; i < signature.arity; ++i) question.arguments[i] = decode(signature.arguments[i], point[i]);
  if (signature.arguments[0] == Type::i64) {
    question.arguments[0] = decode(Type::i64, point[0] >> 11 << 11);
    question.rest_of_first = static_cast<double>(point[0] & 0x7ff);
  }
  return question;
}

std::optional<Exact> truth_at(const Function& function, const Signature& signature, const Point& point,
                              Rounding rounding) {
  const Question question = question_at(signature, point, rounding);
  if (function.formula != nullptr) {
    const Statement statement = function.formula->at(question);
    return statement.kind == Statement::value ? std::optional(statement.nearest) : std::nullopt;
  }
  if (function.is_out_of_reach != nullptr && function.is_out_of_reach(question)) return std::nullopt;
  return function.evaluate(question);
}

std::string library_version() { return std::string("mpfr ") + mpfr_get_version(); }

}  // namespace ulpgate::references
