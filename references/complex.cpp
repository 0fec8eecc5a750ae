#include "references/complex.hpp"

#include <mpc.h>

#include <algorithm>
#include <vector>

#include "references/big.hpp"
#include "references/complex_balls.hpp"
#include "references/estimate.hpp"
#include "text/matching.hpp"

namespace ulpgate::references {
namespace {

class BigComplex {
 public:
  explicit BigComplex(double real = 0, double imaginary = 0) {
    mpc_init2(value_, exact_bits);
    mpc_set_d_d(value_, real, imaginary, MPC_RNDNN);
  }
  BigComplex(const BigComplex&) = delete;
  BigComplex& operator=(const BigComplex&) = delete;
  ~BigComplex() { mpc_clear(value_); }
  operator mpc_ptr() { return value_; }  // NOLINT(google-explicit-constructor)

  ComplexTruth truncated(int ternary) const {
    return {{from_truncated(mpc_realref(value_), MPC_INEX_RE(ternary)),
             from_truncated(mpc_imagref(value_), MPC_INEX_IM(ternary))}};
  }

 private:
  mpc_t value_;
};

Exact opposite_of(const Exact& exact) { return {-exact.head, -exact.tail, exact.exponent}; }

using Unary = int (*)(mpc_ptr, mpc_srcptr, mpc_rnd_t);
using Binary = int (*)(mpc_ptr, mpc_srcptr, mpc_srcptr, mpc_rnd_t);

ComplexTruth apply(Unary function, double real, double imaginary) {
  BigComplex result;
  return result.truncated(function(result, BigComplex(real, imaginary), MPC_RNDZZ));
}

using InBalls = complex_balls::BothParts (*)(double, double);

// MPC is asked on the axes, for Annex G's values, and for what balls leave undecided.
ComplexTruth apply(Unary function, InBalls in_balls, double real, double imaginary) {
  if (real == 0 || imaginary == 0 || !is_finite(real) || !is_finite(imaginary))
    return apply(function, real, imaginary);
  const complex_balls::BothParts parts = in_balls(real, imaginary);
  // In MPC 1.3.1 these never return where 1 - z^2 is imaginary, as at 1.25 + 0.75i.
  const bool may_hang =
      function == mpc_asin || function == mpc_acos || function == mpc_asinh || function == mpc_acosh;
  return parts || may_hang ? ComplexTruth{parts.value()} : apply(function, real, imaginary);
}

template <Binary function>
ComplexTruth binary(const Parts& parts) {
  BigComplex result;
  return result.truncated(
      function(result, BigComplex(parts[0], parts[1]), BigComplex(parts[2], parts[3]), MPC_RNDZZ));
}

// `growing` is the part in which the function is exponential. Past `far` the result is beyond every format or
// has reached its limit to more than 106 bits, and MPC would work long on it.
template <Unary function, InBalls in_balls, int growing>
ComplexTruth exponential(const Parts& parts) {
  const double far = function == mpc_tanh || function == mpc_tan ? 400 : 2000;
  Parts near = parts;
  if (is_finite(near[growing])) near[growing] = std::clamp(near[growing], -far, far);
  ComplexTruth truth = apply(function, in_balls, near[0], near[1]);
  // A part's sign is open where it would depend on an angle that is not finite, or on the sign of a NaN, as
  // that of an even function's zero does.
  const bool is_even = function == mpc_cos || function == mpc_cosh;
  if (!is_finite(parts[1 - growing]) || (is_even && is_nan(parts[growing]))) truth.any_sign = {true, true};
  // But cosh(inf + i NaN) is +inf.
  if (is_even && is_nan(parts[1 - growing])) truth.any_sign[0] = false;
  return truth;
}

template <Unary function, InBalls in_balls, int growing>
ComplexTruth tangent(const Parts& parts) {
  ComplexTruth truth = exponential<function, in_balls, growing>(parts);
  // Far out the value is 1 or -1, whatever the angle.
  truth.any_sign[growing] = false;
  // C11 makes tanh(0 + i inf) NaN in both parts, and C17 keeps the zero.
  if (parts[growing] == 0 && !is_finite(parts[1 - growing])) {
    truth.parts[growing] = exactly(parts[growing]);
    truth.may_be_nan[growing] = true;
  }
  return truth;
}

// The sign of a part of the result follows that of one part of the argument, and is open if that is NaN.
// `sign_from` names that part for each part of the result, or is -1 where the result is never negative.
template <Unary function, InBalls in_balls, std::array<int, 2> sign_from>
ComplexTruth inverse_function(const Parts& parts) {
  ComplexTruth truth = apply(function, in_balls, parts[0], parts[1]);
  for (std::size_t i = 0; i < 2; ++i)
    truth.any_sign.at(i) = sign_from.at(i) >= 0 && is_nan(parts.at(sign_from.at(i)));
  return truth;
}
constexpr std::array<int, 2> odd_signs{0, 1};
constexpr std::array<int, 2> inverse_cosine_signs{-1, 1};

ComplexTruth inverse_hyperbolic_cosine(const Parts& parts) {
  ComplexTruth truth = inverse_function<mpc_acosh, complex_balls::acosh, inverse_cosine_signs>(parts);
  // C11 makes acosh(0 + i NaN) NaN in both parts, and C17 keeps the pi/2 of acos.
  if (parts[0] == 0 && is_nan(parts[1])) {
    truth.parts[1] = apply(mpc_acos, 0, 0).parts[0];
    truth.may_be_nan[1] = true;
  }
  return truth;
}

ComplexTruth conjugate(const Parts& parts) { return {{exactly(parts[0]), exactly(-parts[1])}}; }

ComplexTruth projection(const Parts& parts) {
  if (magnitude(parts[0]) != inf && magnitude(parts[1]) != inf)
    return {{exactly(parts[0]), exactly(parts[1])}};
  return {{exactly(inf), exactly(is_negative(parts[1]) ? -0.0 : 0.0)}, {false, is_nan(parts[1])}};
}

ComplexTruth phase_angle(const Parts& parts) {
  return {{truncated_result(mpfr_atan2, Big(exact_bits, parts[1]), Big(exact_bits, parts[0]))}};
}

ComplexTruth power_above_cut(const Parts& parts) {
  const auto [x, y, u, v] = parts;
  // These are often exact in a part, and MPC is quick at them.
  const bool is_simple = v == 0 && (is_integer(u) || (y == 0 && x > 0));
  const complex_balls::BothParts found = is_simple ? std::nullopt : complex_balls::pow(x, y, u, v);
  return found ? ComplexTruth{*found} : binary<mpc_pow>(parts);
}

// Annex G gives cpow no special values, and allows exp(w log z), whose zeros have the signs of its products.
ComplexTruth complex_power(const Parts& parts) {
  const bool of_zero = parts[0] == 0 && parts[1] == 0;
  if (!std::ranges::all_of(parts, is_finite) || (of_zero && parts[2] <= 0))
    return {.parts = {exactly(not_a_number), exactly(not_a_number)}, .is_unspecified = true};
  ComplexTruth truth;
  if (!of_zero) {
    // Below the cut it is the mirror image of the power above, so MPC need not keep the sign of a zero.
    const double mirror = is_negative(parts[1]) ? -1 : 1;
    truth = power_above_cut({parts[0], mirror * parts[1], parts[2], mirror * parts[3]});
    if (mirror < 0) truth.parts[1] = opposite_of(truth.parts[1]);
  }
  truth.any_sign = {true, true};
  truth.any_infinity = truth.may_lose_phase = true;
  return truth;
}

ComplexTruth root(const Parts& parts) {
  ComplexTruth truth = apply(mpc_sqrt, parts[0], parts[1]);
  truth.any_sign[1] = is_nan(parts[1]);
  return truth;
}

ComplexTruth logarithm(const Parts& parts) { return apply(mpc_log, complex_balls::log, parts[0], parts[1]); }

ComplexTruth modulus(const Parts& parts) {
  return {{truncated_result(mpfr_hypot, Big(exact_bits, parts[0]), Big(exact_bits, parts[1]))}};
}

template <Binary function>
ComplexTruth multiplicative(const Parts& parts) {
  ComplexTruth truth = binary<function>(parts);
  truth.any_sign = {true, true};
  truth.any_infinity = true;
  truth.any_nan = std::ranges::all_of(truth.parts, [](const Exact& part) { return is_nan(part.head); });
  return truth;
}

constexpr auto complex_table = std::to_array<ComplexFunction>({
    {"add", 2, binary<mpc_add>},
    {"sub", 2, binary<mpc_sub>},
    {"mul", 2, multiplicative<mpc_mul>},
    {"div", 2, multiplicative<mpc_div>},
    {"abs", 1, modulus, 1},
    {"sqrt", 1, root},
    {"exp", 1, exponential<mpc_exp, complex_balls::exp, 0>},
    {"log", 1, logarithm},
    {"sin", 1, exponential<mpc_sin, complex_balls::sin, 1>},
    {"cos", 1, exponential<mpc_cos, complex_balls::cos, 1>},
    {"tan", 1, tangent<mpc_tan, complex_balls::tan, 1>},
    {"sinh", 1, exponential<mpc_sinh, complex_balls::sinh, 0>},
    {"cosh", 1, exponential<mpc_cosh, complex_balls::cosh, 0>},
    {"tanh", 1, tangent<mpc_tanh, complex_balls::tanh, 0>},
    {"asin", 1, inverse_function<mpc_asin, complex_balls::asin, odd_signs>},
    {"acos", 1, inverse_function<mpc_acos, complex_balls::acos, inverse_cosine_signs>},
    {"atan", 1, inverse_function<mpc_atan, complex_balls::atan, odd_signs>},
    {"asinh", 1, inverse_function<mpc_asinh, complex_balls::asinh, odd_signs>},
    {"acosh", 1, inverse_hyperbolic_cosine},
    {"atanh", 1, inverse_function<mpc_atanh, complex_balls::atanh, odd_signs>},
    {"pow", 2, complex_power},
    {"arg", 1, phase_angle, 1},
    {"proj", 1, projection},
    {"conj", 1, conjugate},
});

}  // namespace

ComplexTruth ComplexFunction::truth_at(Type part, const Point& point) const {
  Parts parts{};
  for (int i = 0; i < 2 * arity; ++i) parts.at(i) = decode(part, point.at(i));
  return evaluate(parts);
}

bool is_complex_type(std::string_view name) { return std::ranges::count(complex_type_names, name) != 0; }

const ComplexFunction& complex_function_named(std::string_view name) {
  std::vector<std::string> names;
  names.reserve(complex_table.size());
  for (const ComplexFunction& function : complex_table) names.emplace_back(function.name);
  return complex_table.at(choose("complex function", name, names));
}

}  // namespace ulpgate::references
