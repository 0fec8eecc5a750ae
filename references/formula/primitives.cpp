#include "references/formula/primitives.hpp"

#include <algorithm>
#include <array>

// Last, since FLINT defines macros such as `ulong`.
#include <acb.h>
#include <acb_hypgeom.h>
#include <arb_hypgeom.h>

namespace ulpgate::references::formula {
namespace {

using OperandValues = std::span<const Value>;

template <auto function>
Value direct(const Value& x) {
  return ball_of(function, x.ball());
}

// A function that is start + x^order / divisor + ... near 0, where the rest is under 4|x| of that term. No
// affordable precision would show on which side of `start` it lies at 1e-300.
template <auto function, int order, int divisor, bool starts_at_one = false>
Value with_series(const Value& x) {
  const Ball ball = x.ball();
  if (!ball.is_under(-precision * 3 / 4)) return ball_of(function, ball);
  Ball factor(1);
  arb_add_error(factor.get(), ball_of(arb_mul, ball, Ball(4)).get());
  for (int k = 0; k < order; ++k) arb_mul(factor.get(), factor.get(), ball.get(), precision);
  arb_div_si(factor.get(), factor.get(), divisor, precision);
  return (starts_at_one ? Value(1) : x) + Value(factor);
}

Value value_of_expm1(const Value& x) {
  const bool saturates = x.ball().is_over(0) && x.sign() == -1;
  return saturates ? direct<arb_exp>(x) - 1 : with_series<arb_expm1, 2, 2>(x);
}

Value value_of_exp(const Value& x) {
  return x.ball().is_under(-8) ? 1 + value_of_expm1(x) : direct<arb_exp>(x);
}

constexpr auto value_of_log1p = with_series<arb_log1p, 2, -2>;

Value value_of_log(const Value& x) {
  const Value excess = x - 1;
  return excess.ball().is_under(-1) ? value_of_log1p(excess) : direct<arb_log>(x);
}

template <int base>
Value logarithm_to(const Value& x) {
  if (!x.is_exact() || (x - 1).ball().is_under(-1)) return value_of_log(x) / direct<arb_log>(base);
  Ball result;
  arb_log_base_ui(result.get(), x.ball().get(), base, precision);
  return result;
}

Value value_of_sqrt(const Value& x) {
  const fmpq* head = x.head.get();
  if (x.head.is_zero() || fmpz_is_square(fmpq_numref(head)) == 0 || fmpz_is_square(fmpq_denref(head)) == 0)
    return direct<arb_sqrt>(x);
  Value root;
  fmpz_sqrt(fmpq_numref(root.head.get()), fmpq_numref(head));
  fmpz_sqrt(fmpq_denref(root.head.get()), fmpq_denref(head));
  return x.is_exact() ? root : root + Value(x.tail) / (root + direct<arb_sqrt>(x));
}

Value value_of_cbrt(const Value& x) {
  if (x.sign() == -1) return -value_of_cbrt(-x);
  Ball root;
  arb_root_ui(root.get(), x.ball().get(), 3, precision);
  const double nearest = arf_get_d(arb_midref(root.get()), ARF_RND_NEAR);
  const bool is_exact = is_finite(nearest) && (Value(nearest) * nearest * nearest - x).sign() == 0;
  return is_exact ? Value(nearest) : Value(root);
}

// For a positive base. Powers that may be fractions are found by multiplying.
Value value_of_pow(OperandValues operands) {
  const Value& base = operands[0];
  const double halves = 2 * operands[1].as_double().value_or(inf);
  if (magnitude(halves) > 4400 || halves != static_cast<int>(halves))
    return value_of_exp(operands[1] * value_of_log(base));
  auto count = static_cast<int>(magnitude(halves));
  Value power = count % 2 == 1 ? value_of_sqrt(base) : Value(1);
  for (Value square = base; (count /= 2) != 0; square = square * square) {
    if (count % 2 == 1) power = power * square;
  }
  return halves < 0 ? 1 / power : power;
}

Value value_of_tanh(const Value& x) {
  if (!x.ball().is_over(0)) return with_series<arb_tanh, 3, -3>(x);
  if (x.sign() == -1) return -value_of_tanh(-x);
  const Value small = direct<arb_exp>(-2 * x);
  return (1 - small) / (1 + small);
}

// For x of 1/2 and more. Far out, Arb's own gives no sign.
Value far_erfc(const Value& x) {
  if (x.ball().is_under(17)) return direct<arb_hypgeom_erfc>(x);
  if (!x.ball().is_over(16) || arb_rel_accuracy_bits(x.ball().get()) < 8) return unknown_value();
  // The asymptotic series, whose error is under its first term left out.
  const Ball ball = x.ball();
  const Ball step = ball_of(arb_div, Ball(-0.5), ball_of(arb_sqr, ball));
  Ball series;
  Ball term(1);
  for (slong k = 1; !term.is_under(-precision); k += 2) {
    series = ball_of(arb_add, series, term);
    term = ball_of(arb_mul, term, step);
    arb_mul_si(term.get(), term.get(), k, precision);
  }
  arb_add_error(series.get(), term.get());
  const Ball divisor = ball_of(arb_mul, ball, ball_of(arb_const_sqrt_pi));
  return direct<arb_exp>(-(x * x)) * ball_of(arb_div, series, divisor);
}

Value value_of_erf(const Value& x) {
  if (x.ball().is_under(0)) return direct<arb_hypgeom_erf>(x);
  if (!x.ball().is_over(-1)) return unknown_value();
  return x.sign() == -1 ? far_erfc(-x) - 1 : 1 - far_erfc(x);
}

Value value_of_floor(const Value& x) {
  Value whole;
  if (x.is_exact()) {
    fmpz_fdiv_q(fmpq_numref(whole.head.get()), fmpq_numref(x.head.get()), fmpq_denref(x.head.get()));
    return whole;
  }
  if (!x.ball().is_under(precision)) return unknown_value();
  arf_get_fmpz(fmpq_numref(whole.head.get()), arb_midref(x.ball().get()), ARF_RND_NEAR);
  const Value rest = x - whole;
  if (!rest.sign() || !rest.ball().is_under(0)) return unknown_value();
  return rest.sign() == -1 ? whole - 1 : whole;
}

template <Type type>
Value rounded_to(const Value& x) {
  const double low = decode(type, round_to(format_of(type), x.ball().lowest()));
  const double high = decode(type, round_to(format_of(type), x.ball().highest()));
  return low == high && is_finite(low) ? Value(low) : unknown_value();
}

bool is_affordable(const Value& x, slong largest_exponent) {
  constexpr slong most_bits = 1280;
  const Ball ball = x.ball();
  return precision <= most_bits && ball.is_under(largest_exponent) &&
         (x.sign() == 0 || (ball.is_over(-1100) && arb_rel_accuracy_bits(ball.get()) > 64));
}

template <auto function>
Value special(const Value& x) {
  return is_affordable(x, 1100) ? direct<function>(x) : unknown_value();
}

template <auto function, int order>
void of_order(arb_ptr result, arb_srcptr x, slong bits) {
  function(result, Ball(order).get(), x, bits);
}

template <int order>
Value scaled_bessel_i(const Value& x) {
  if (x.sign() == -1) return (order == 0 ? 1 : -1) * scaled_bessel_i<order>(-x);
  return special<of_order<arb_hypgeom_bessel_i_scaled, order>>(x);
}

bool are_moderate(OperandValues operands, slong largest_exponent) {
  return std::ranges::all_of(operands, [&](const Value& x) { return is_affordable(x, largest_exponent); });
}

Value hurwitz_zeta(const Value& s, const Value& q) {
  if (!is_affordable(s, 8) || !is_affordable(q, q.sign() == 1 ? 1100 : 8)) return unknown_value();
  return ball_of(arb_hurwitz_zeta, s.ball(), q.ball());
}

Value value_of_polygamma(OperandValues operands) {
  const Value& order = operands[0];
  if (order.sign() == 0) return special<arb_digamma>(operands[1]);
  return -direct<arb_cos_pi>(order) * special<arb_gamma>(order + 1) * hurwitz_zeta(order + 1, operands[1]);
}

// Arb's real forms may take seconds where its complex ones do not.
template <auto function, std::size_t... k>
Value regularised(OperandValues operands, std::index_sequence<k...> /*places*/) {
  constexpr slong count = sizeof...(k);
  acb_ptr balls = _acb_vec_init(count + 1);
  (acb_set_arb(balls + k, operands[k].ball().get()), ...);
  function(balls + count, (balls + k)..., 1, precision);
  Ball result;
  acb_get_real(result.get(), balls + count);
  _acb_vec_clear(balls, count + 1);
  return result;
}

template <bool upper>
Value incomplete_gamma(OperandValues operands) {
  if (!is_affordable(operands[0], 6) || !is_affordable(operands[1], 1100)) return unknown_value();
  const bool in_upper_tail = (operands[1] - operands[0] - 1).sign() == 1;
  const std::make_index_sequence<2> both;
  const Value tail = in_upper_tail ? regularised<acb_hypgeom_gamma_upper>(operands, both)
                                   : regularised<acb_hypgeom_gamma_lower>(operands, both);
  return in_upper_tail == upper ? tail : 1 - tail;
}

Value value_of_betainc(OperandValues operands) {
  if (!are_moderate(operands, 8)) return unknown_value();
  const std::make_index_sequence<3> all;
  if ((operands[2] - 0.5).sign() != 1) return regularised<acb_hypgeom_beta_lower>(operands, all);
  return 1 - regularised<acb_hypgeom_beta_lower>({{operands[1], operands[0], 1 - operands[2]}}, all);
}

template <auto function>
Value of_one(OperandValues operands) {
  return function(operands[0]);
}

Value value_of_erfc(const Value& x) { return 1 - value_of_erf(x); }
Value value_of_erfcx(const Value& x) { return value_of_exp(x * x) * value_of_erfc(x); }

constexpr auto primitive_table = std::to_array<Primitive>({
    {"floor", of_one<value_of_floor>},
    {"to_f16", of_one<rounded_to<Type::f16>>},
    {"to_bf16", of_one<rounded_to<Type::bf16>>},
    {"to_f32", of_one<rounded_to<Type::f32>>},
    {"to_f64", of_one<rounded_to<Type::f64>>},
    {"sqrt", of_one<value_of_sqrt>},
    {"cbrt", of_one<value_of_cbrt>},
    {"pow", value_of_pow},
    {"exp", of_one<value_of_exp>},
    {"expm1", of_one<value_of_expm1>},
    {"log", of_one<value_of_log>},
    {"log1p", of_one<value_of_log1p>},
    {"log2", of_one<logarithm_to<2>>},
    {"log10", of_one<logarithm_to<10>>},
    {"sin", of_one<with_series<arb_sin, 3, -6>>},
    {"cos", of_one<with_series<arb_cos, 2, -2, true>>},
    {"tan", of_one<with_series<arb_tan, 3, 3>>},
    {"sinpi", of_one<direct<arb_sin_pi>>},
    {"cospi", of_one<direct<arb_cos_pi>>},
    {"asin", of_one<with_series<arb_asin, 3, 6>>},
    {"acos", of_one<direct<arb_acos>>},
    {"atan", of_one<with_series<arb_atan, 3, -3>>},
    {"sinh", of_one<with_series<arb_sinh, 3, 6>>},
    {"tanh", of_one<value_of_tanh>},
    {"asinh", of_one<with_series<arb_asinh, 3, -6>>},
    {"acosh", of_one<direct<arb_acosh>>},
    {"atanh", of_one<with_series<arb_atanh, 3, 3>>},
    {"erf", of_one<value_of_erf>},
    {"erfc", of_one<value_of_erfc>},
    {"erfcx", of_one<value_of_erfcx>},
    {"erfinv", of_one<special<arb_hypgeom_erfinv>>},
    {"erfcinv", of_one<special<arb_hypgeom_erfcinv>>},
    {"tgamma", of_one<special<arb_gamma>>},
    {"lgamma", of_one<special<arb_lgamma>>},
    {"digamma", of_one<special<arb_digamma>>},
    {"j0", of_one<special<of_order<arb_hypgeom_bessel_j, 0>>>},
    {"j1", of_one<special<of_order<arb_hypgeom_bessel_j, 1>>>},
    {"y0", of_one<special<of_order<arb_hypgeom_bessel_y, 0>>>},
    {"y1", of_one<special<of_order<arb_hypgeom_bessel_y, 1>>>},
    {"bessel_i0", of_one<special<of_order<arb_hypgeom_bessel_i, 0>>>},
    {"bessel_i1", of_one<special<of_order<arb_hypgeom_bessel_i, 1>>>},
    {"bessel_i0e", of_one<scaled_bessel_i<0>>},
    {"bessel_i1e", of_one<scaled_bessel_i<1>>},
    {"zeta", [](OperandValues operands) { return hurwitz_zeta(operands[0], operands[1]); }, true},
    {"polygamma", value_of_polygamma, true},
    {"igamma", incomplete_gamma<false>, true},
    {"igammac", incomplete_gamma<true>, true},
    {"betainc", value_of_betainc, true},
});

}  // namespace

const Primitive* find_primitive(std::string_view name) {
  const auto* found = std::ranges::find(primitive_table, name, &Primitive::name);
  return found == primitive_table.end() ? nullptr : found;
}

}  // namespace ulpgate::references::formula
