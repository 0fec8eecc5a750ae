#include "harness/search/quarter_turns.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <utility>

#include "references/big.hpp"

namespace ulpgate::harness {
namespace {

struct Denominators {
  std::int64_t earlier = 0;
  std::int64_t last = 1;
};

// The last two denominators under `end` of the continued fraction of 2^unit / (pi / 2).
Denominators denominators_under(std::int64_t end, int unit) {
  // The whole turns are dropped, and the expansion then uses up about twice the bits of `end`.
  constexpr mpfr_prec_t fraction_bits = 256;
  references::Big turns(std::max(unit, 0) + fraction_bits);
  mpfr_const_pi(turns, MPFR_RNDN);
  mpfr_ui_div(turns, 2, turns, MPFR_RNDN);
  mpfr_mul_2si(turns, turns, unit, MPFR_RNDN);
  references::Big rest(fraction_bits);
  mpfr_frac(rest, turns, MPFR_RNDN);
  for (Denominators found;;) {
    mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
    const std::int64_t term = mpfr_get_si(rest, MPFR_RNDZ);  // the largest long, if it is larger
    if (term > (end - 1 - found.earlier) / found.last) return found;
    found = {found.last, term * found.last + found.earlier};
    mpfr_frac(rest, rest, MPFR_RNDN);
  }
}

}  // namespace

// The binade's values are m 2^unit, for the whole m from `first` to under `end`. Such a value is m t quarter
// turns, where t = 2^unit / (pi / 2), so the task is to bring m t close to a whole number.
//
// Let p and q be the last two denominators under `end` of t's continued fraction. Every whole m is a q + b p
// for some whole a and b. A multiple of q in the binade misses a whole number by less than 1 / q, and any m
// with |b| > 1 misses by more, so b is -1, 0 or 1. Now p t and q t miss on opposite sides. So each further q
// brings m t closer where b is 1, and takes it farther away otherwise: the best m is the last of the binade
// in the one case, and the first in the others. The second best is taken too, since its multiple of pi / 2
// may be odd where the best one's is even.
std::vector<Bits> nearest_to_quarter_turns(Format format, int exponent) {
  const int unit = exponent - format.precision + 1;
  const auto first = static_cast<std::int64_t>(format.min_normal());
  const std::int64_t end = 2 * first;
  const auto [p, q] = denominators_under(end, unit);
  const std::int64_t multiple = (first + q - 1) / q * q;
  const std::int64_t less_p = (first + p + q - 1) / q * q - p;
  const std::int64_t plus_p = (end - 1 - p) / q * q + p;
  std::vector<Bits> values;
  for (const std::int64_t m : {multiple, multiple + q, less_p, less_p + q, plus_p, plus_p - q}) {
    if (first <= m && m < end) values.push_back(round_to(format, scaled(static_cast<double>(m), unit)));
  }
  return values;
}

std::vector<Point> hard_angles(const Case& subject) {
  const std::string_view name = subject.function->name;
  if (name != "sin" && name != "cos" && name != "tan") return {};
  const Format format = format_of(subject.signature.arguments[0]);
  std::vector<std::vector<Bits>> by_exponent(format.emax() + 1);
  tbb::parallel_for(0, format.emax() + 1, [&](int exponent) {
    by_exponent[exponent] = nearest_to_quarter_turns(format, exponent);
  });
  std::vector<Point> points;
  for (const std::vector<Bits>& values : by_exponent) {
    for (const Bits value : values)
      points.insert(points.end(), {Point{value}, Point{value | format.sign_bit()}});
  }
  return points;
}

}  // namespace ulpgate::harness
