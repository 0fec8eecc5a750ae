#include "references/complex_balls.hpp"

#include <algorithm>
#include <utility>

#include "references/formula/value.hpp"

namespace ulpgate::references::complex_balls {
namespace {

using formula::Ball;
using formula::ball_of;

Ball operator+(const Ball& a, const Ball& b) { return ball_of(arb_add, a, b); }
Ball operator-(const Ball& a, const Ball& b) { return ball_of(arb_sub, a, b); }
Ball operator*(const Ball& a, const Ball& b) { return ball_of(arb_mul, a, b); }
Ball operator/(const Ball& a, const Ball& b) { return ball_of(arb_div, a, b); }

// For a factor that is a power of two or its negative, and so loses nothing.
Ball operator*(double factor, const Ball& ball) {
  Ball product;
  arb_mul_2exp_si(product.get(), ball.get(), exactly(factor).exponent);
  if (factor < 0) arb_neg(product.get(), product.get());
  return product;
}

double sign_of(double value) { return value < 0 ? -1 : 1; }

// Calls arb_sin_cos or arb_sinh_cosh.
template <class Function>
std::array<Ball, 2> pair_of(Function function, const Ball& argument) {
  std::array<Ball, 2> pair;
  function(pair[0].get(), pair[1].get(), argument.get(), formula::precision);
  return pair;
}

// The number base + ball. Keeping them apart decides 1 - 1e-300 at the first precision.
struct Part {
  Ball ball;
  slong base = 0;
};
using PartsInBalls = std::array<Part, 2>;

// If both ends lie strictly between the same two numbers of `exact_bits` bits, then so does the truth.
Truth if_certain(const Part& part) {
  if (arb_is_finite(part.ball.get()) == 0) return std::nullopt;
  std::array<Ball, 2> ends;
  arf_ptr low = arb_midref(ends[0].get());
  arf_ptr high = arb_midref(ends[1].get());
  arb_get_lbound_arf(low, part.ball.get(), formula::precision);
  arb_get_ubound_arf(high, part.ball.get(), formula::precision);
  for (arf_ptr end : {low, high}) {
    if (arf_add_si(end, end, part.base, exact_bits, ARF_RND_DOWN) == 0) return std::nullopt;
  }
  if (arf_equal(low, high) == 0 || arf_cmpabs_2exp_si(low, formula::farthest_exponent) > 0 ||
      arf_cmpabs_2exp_si(low, -formula::farthest_exponent) < 0)
    return std::nullopt;
  MPFR_DECL_INIT(truncated, exact_bits);
  arf_get_mpfr(truncated, low, MPFR_RNDZ);
  return from_truncated(truncated, 1);
}

// Arb allocates no memory for numbers of up to 128 bits.
constexpr slong least_bits = 128;

template <class Formulas>
BothParts decided_between(slong first_bits, slong most_bits, const Formulas& formulas) {
  std::array<Truth, 2> truths;
  for (slong bits = first_bits; bits <= most_bits; bits *= 2) {
    formula::precision = bits;
    const PartsInBalls parts = formulas();
    for (std::size_t i = 0; i < 2; ++i) truths.at(i) = truths.at(i) ? truths.at(i) : if_certain(parts.at(i));
    if (truths[0] && truths[1]) return {{*truths[0], *truths[1]}};
  }
  return std::nullopt;
}

// Near 0, a part is often within |z|^2 of a short number such as x or 1, relatively. It takes that many more
// bits to tell on which side it lies.
template <class Formulas>
BothParts decided_at(double x, double y, const Formulas& formulas) {
  constexpr slong most_bits = 1 << 14;
  const int exponent = exactly(std::max(magnitude(x), magnitude(y))).exponent;
  return decided_between(least_bits - (exponent < -50 ? 2 * exponent : 0), most_bits, formulas);
}

BothParts swapped(BothParts parts) {
  if (parts) std::swap((*parts)[0], (*parts)[1]);
  return parts;
}

// The parts of sqrt(real + i imaginary), for a positive imaginary part. `real` has the sign that is given.
std::array<Ball, 2> square_root(const Ball& real, double sign, const Ball& imaginary) {
  const Ball larger = ball_of(arb_sqrt, 0.5 * (ball_of(arb_hypot, real, imaginary) + sign * real));
  const Ball smaller = 0.5 * (imaginary / larger);
  if (sign < 0) return {smaller, larger};
  return {larger, smaller};
}

// Kahan's formulas. With sqrt(1 + z) = a + ib and sqrt(1 - z) = c - id, all four are positive in the first
// quadrant, so nothing cancels in
//   asin z = atan2(x, ac + bd) + i asinh(ad + bc),   acos z = 2 atan2(c, a) - i asinh(ad + bc).
PartsInBalls by_kahans_formulas(bool is_cosine, double x, double y) {
  const Ball one(1);
  const Ball real(magnitude(x));
  const Ball imaginary(magnitude(y));
  const auto [a, b] = square_root(one + real, 1, imaginary);
  const auto [c, d] = square_root(one - real, sign_of(1 - magnitude(x)), imaginary);
  const Ball size = ball_of(arb_asinh, a * d + b * c);
  if (!is_cosine) return {{{ball_of(arb_atan2, Ball(x), a * c + b * d)}, {sign_of(y) * size}}};
  // For a negative x the two roots change places.
  return {{{2 * ball_of(arb_atan2, x < 0 ? a : c, x < 0 ? c : a)}, {-sign_of(y) * size}}};
}

PartsInBalls from_polar(const Ball& log_of_size, const Ball& angle) {
  const Ball size = ball_of(arb_exp, log_of_size);
  const auto [sine, cosine] = pair_of(arb_sin_cos, angle);
  return {{{size * cosine}, {size * sine}}};
}

}  // namespace

BothParts exp(double x, double y) {
  return decided_at(x, y, [=] { return from_polar(Ball(x), Ball(y)); });
}

BothParts log(double x, double y) {
  return decided_at(1, 1, [=]() -> PartsInBalls {
    return {{{ball_of(arb_log_hypot, Ball(x), Ball(y))}, {ball_of(arb_atan2, Ball(y), Ball(x))}}};
  });
}

BothParts sinh(double x, double y) {
  return decided_at(x, y, [=]() -> PartsInBalls {
    const auto [sinh_x, cosh_x] = pair_of(arb_sinh_cosh, Ball(x));
    const auto [sin_y, cos_y] = pair_of(arb_sin_cos, Ball(y));
    return {{{sinh_x * cos_y}, {cosh_x * sin_y}}};
  });
}

BothParts cosh(double x, double y) {
  return decided_at(x, y, [=]() -> PartsInBalls {
    const auto [sinh_x, cosh_x] = pair_of(arb_sinh_cosh, Ball(x));
    const auto [sin_y, cos_y] = pair_of(arb_sin_cos, Ball(y));
    return {{{cosh_x * cos_y}, {sinh_x * sin_y}}};
  });
}

// tanh z = (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y). For a large x, the size of the real part
// is taken as 1 + (e^-|x| sinh |x| - cos^2 y) / (sinh^2 x + cos^2 y).
BothParts tanh(double x, double y) {
  return decided_at(x, y, [=]() -> PartsInBalls {
    const auto [sinh_x, cosh_x] = pair_of(arb_sinh_cosh, Ball(x));
    const auto [sin_y, cos_y] = pair_of(arb_sin_cos, Ball(y));
    const Ball divisor = sinh_x * sinh_x + cos_y * cos_y;
    const Ball imaginary = sin_y * cos_y / divisor;
    if (magnitude(x) < 16) return {{{sinh_x * cosh_x / divisor}, {imaginary}}};
    const Ball sinh_of_size = sign_of(x) * sinh_x;
    const Ball beyond_one = (sinh_of_size / (sinh_of_size + cosh_x) - cos_y * cos_y) / divisor;
    return {{{sign_of(x) * beyond_one, x < 0 ? -1 : 1}, {imaginary}}};
  });
}

BothParts sin(double x, double y) { return swapped(sinh(y, x)); }
BothParts cos(double x, double y) { return cosh(-y, x); }
BothParts tan(double x, double y) { return swapped(tanh(y, x)); }

BothParts asin(double x, double y) {
  return decided_at(x, y, [=] { return by_kahans_formulas(false, x, y); });
}

BothParts acos(double x, double y) {
  return decided_at(x, y, [=] { return by_kahans_formulas(true, x, y); });
}

BothParts asinh(double x, double y) { return swapped(asin(y, x)); }

// It is i acos z or its negative, whichever has a positive real part.
BothParts acosh(double x, double y) {
  return decided_at(x, y, [=]() -> PartsInBalls {
    const auto [angle, size] = by_kahans_formulas(true, x, y);
    return {{{-sign_of(y) * size.ball}, {sign_of(y) * angle.ball}}};
  });
}

// For a positive x, atanh z = log1p(4x / ((1 - x)^2 + y^2)) / 4 + i atan2(2y, (1 - x)(1 + x) - y^2) / 2.
BothParts atanh(double x, double y) {
  return decided_at(x, y, [=]() -> PartsInBalls {
    const Ball one(1);
    const Ball size(magnitude(x));
    const Ball gap = one - size;
    const Ball y_squared = Ball(y) * Ball(y);
    return {{{sign_of(x) / 4 * ball_of(arb_log1p, 4 * size / (gap * gap + y_squared))},
             {0.5 * ball_of(arb_atan2, 2 * Ball(y), gap * (one + size) - y_squared)}}};
  });
}

BothParts atan(double x, double y) { return swapped(atanh(y, x)); }

BothParts pow(double x, double y, double u, double v) {
  // An angle or a logarithm of about 1000 costs 10 bits.
  return decided_between(least_bits + 32, 3 * least_bits, [=] {
    const Ball log_of_size = ball_of(arb_log_hypot, Ball(x), Ball(y));
    const Ball angle = ball_of(arb_atan2, Ball(y), Ball(x));
    return from_polar(Ball(u) * log_of_size - Ball(v) * angle, Ball(v) * log_of_size + Ball(u) * angle);
  });
}

}  // namespace ulpgate::references::complex_balls
