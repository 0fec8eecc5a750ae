#include "references/complex.hpp"

#include <mpc.h>

#include <algorithm>
#include <vector>

#include "references/big.hpp"
#include "text/matching.hpp"

namespace ulpgate::references {
namespace {

class BigComplex {
 public:
  explicit BigComplex(double real = 0, double imaginary = 0, mpfr_prec_t precision = exact_bits) {
    mpc_init2(value_, precision);
    mpc_set_d_d(value_, real, imaginary, MPC_RNDNN);
  }
  BigComplex(const BigComplex&) = delete;
  BigComplex& operator=(const BigComplex&) = delete;
  ~BigComplex() { mpc_clear(value_); }
  operator mpc_ptr() { return value_; }  // NOLINT(google-explicit-constructor)

  std::array<mpfr_srcptr, 2> parts() const { return {mpc_realref(value_), mpc_imagref(value_)}; }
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

template <Binary function>
ComplexTruth binary(const Parts& parts) {
  BigComplex result;
  return result.truncated(
      function(result, BigComplex(parts[0], parts[1]), BigComplex(parts[2], parts[3]), MPC_RNDZZ));
}

// `growing` is the part in which the function is exponential. Past `far` the result is beyond every format or
// has reached its limit to more than 106 bits, and MPC would work long on it.
template <Unary function, int growing>
ComplexTruth exponential(const Parts& parts) {
  const double far = function == mpc_tanh || function == mpc_tan ? 400 : 2000;
  Parts near = parts;
  if (is_finite(near[growing])) near[growing] = std::clamp(near[growing], -far, far);
  ComplexTruth truth = apply(function, near[0], near[1]);
  // A part's sign is open where it would depend on an angle that is not finite, or on the sign of a NaN, as
  // that of an even function's zero does.
  const bool is_even = function == mpc_cos || function == mpc_cosh;
  if (!is_finite(parts[1 - growing]) || (is_even && is_nan(parts[growing]))) truth.any_sign = {true, true};
  // But cosh(inf + i NaN) is +inf.
  if (is_even && is_nan(parts[1 - growing])) truth.any_sign[0] = false;
  return truth;
}

template <Unary function, int growing>
ComplexTruth tangent(const Parts& parts) {
  ComplexTruth truth = exponential<function, growing>(parts);
  // Far out the value is 1 or -1, whatever the angle.
  truth.any_sign[growing] = false;
  // C11 makes tanh(0 + i inf) NaN in both parts, and C17 keeps the zero.
  if (parts[growing] == 0 && !is_finite(parts[1 - growing])) {
    truth.parts[growing] = exactly(parts[growing]);
    truth.may_be_nan[growing] = true;
  }
  return truth;
}

// Kahan's formulas for z = x + iy, where neither part is zero. With sqrt(1 + z) = a + ib and
// sqrt(1 - z) = c - id, all four are positive in the first quadrant, so nothing cancels in
//   asin z = atan2(x, ac + bd) + i asinh(ad + bc),   acos z = 2 atan2(c, a) - i asinh(ad + bc).
// They stand in for MPC's own, which in 1.3.1 never return where 1 - z^2 is imaginary, as at 1.25 + 0.75i.
std::array<Exact, 2> by_kahans_formulas(bool is_cosine, double x, double y) {
  // 1 + x is exact with this many bits.
  constexpr mpfr_prec_t all_of_a_double = 1200;
  const auto roots = [&](mpc_ptr of_sum, mpc_ptr of_difference) {
    for (const auto& [root, sign] : {std::pair(of_sum, 1), std::pair(of_difference, -1)}) {
      BigComplex square(sign * magnitude(x), magnitude(y), all_of_a_double);
      mpc_add_ui(square, square, 1, MPC_RNDNN);
      mpc_sqrt(root, square, MPC_RNDNN);
    }
  };
  const auto part = [&](bool is_real_part) {
    return settle([&](mpfr_ptr result) {
      BigComplex of_sum(0, 0, mpfr_get_prec(result));
      BigComplex of_difference(0, 0, mpfr_get_prec(result));
      roots(of_sum, of_difference);
      const auto [a, b] = of_sum.parts();
      const auto [c, d] = of_difference.parts();
      if (!is_real_part) {
        mpfr_fmma(result, a, d, b, c, MPFR_RNDN);
        mpfr_asinh(result, result, MPFR_RNDN);
        mpfr_setsign(result, result, static_cast<int>((y < 0) != is_cosine), MPFR_RNDN);
      } else if (is_cosine) {
        // For a negative x the two roots change places.
        mpfr_atan2(result, x < 0 ? a : c, x < 0 ? c : a, MPFR_RNDN);
        mpfr_mul_2ui(result, result, 1, MPFR_RNDN);
      } else {
        mpfr_fmma(result, a, c, b, d, MPFR_RNDN);
        mpfr_atan2(result, Big(exact_bits, x), result, MPFR_RNDN);
      }
      return true;
    });
  };
  return {part(true).value(), part(false).value()};
}

// For the inverse sines and cosines, MPC is asked only on the axes, and for Annex G's values.
ComplexTruth inverse_by(Unary function, double x, double y) {
  if (x == 0 || y == 0 || !is_finite(x) || !is_finite(y) || function == mpc_atan || function == mpc_atanh)
    return apply(function, x, y);
  if (function == mpc_asin || function == mpc_acos) return {by_kahans_formulas(function == mpc_acos, x, y)};
  if (function == mpc_asinh) {
    const auto [imaginary, real] = by_kahans_formulas(false, y, x);
    return {{real, imaginary}};
  }
  // acosh z is i acos z or its negative, whichever has a positive real part.
  const auto [angle, size] = by_kahans_formulas(true, x, y);
  return {{y > 0 ? opposite_of(size) : size, y > 0 ? angle : opposite_of(angle)}};
}

// The sign of a part of the result follows that of one part of the argument, and is open if that is NaN.
// `sign_from` names that part for each part of the result, or is -1 where the result is never negative.
template <Unary function, std::array<int, 2> sign_from>
ComplexTruth inverse_function(const Parts& parts) {
  ComplexTruth truth = inverse_by(function, parts[0], parts[1]);
  for (std::size_t i = 0; i < 2; ++i)
    truth.any_sign.at(i) = sign_from.at(i) >= 0 && is_nan(parts.at(sign_from.at(i)));
  return truth;
}
constexpr std::array<int, 2> odd_signs{0, 1};
constexpr std::array<int, 2> inverse_cosine_signs{-1, 1};

ComplexTruth inverse_hyperbolic_cosine(const Parts& parts) {
  ComplexTruth truth = inverse_function<mpc_acosh, inverse_cosine_signs>(parts);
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
  Big result(exact_bits);
  const int ternary = mpfr_atan2(result, Big(exact_bits, parts[1]), Big(exact_bits, parts[0]), MPFR_RNDZ);
  return {{from_truncated(result, ternary)}};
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
    truth = binary<mpc_pow>({parts[0], mirror * parts[1], parts[2], mirror * parts[3]});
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

ComplexTruth logarithm(const Parts& parts) { return apply(mpc_log, parts[0], parts[1]); }

ComplexTruth modulus(const Parts& parts) {
  Big result(exact_bits);
  const int ternary = mpfr_hypot(result, Big(exact_bits, parts[0]), Big(exact_bits, parts[1]), MPFR_RNDZ);
  return {{from_truncated(result, ternary)}};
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
    {"exp", 1, exponential<mpc_exp, 0>},
    {"log", 1, logarithm},
    {"sin", 1, exponential<mpc_sin, 1>},
    {"cos", 1, exponential<mpc_cos, 1>},
    {"tan", 1, tangent<mpc_tan, 1>},
    {"sinh", 1, exponential<mpc_sinh, 0>},
    {"cosh", 1, exponential<mpc_cosh, 0>},
    {"tanh", 1, tangent<mpc_tanh, 0>},
    {"asin", 1, inverse_function<mpc_asin, odd_signs>},
    {"acos", 1, inverse_function<mpc_acos, inverse_cosine_signs>},
    {"atan", 1, inverse_function<mpc_atan, odd_signs>},
    {"asinh", 1, inverse_function<mpc_asinh, odd_signs>},
    {"acosh", 1, inverse_hyperbolic_cosine},
    {"atanh", 1, inverse_function<mpc_atanh, odd_signs>},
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
