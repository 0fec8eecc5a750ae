#include "harness/mutation/past_limit.hpp"

#include <algorithm>
#include <cmath>

namespace ulpgate::harness {
namespace {

// The limit is turned into a distance here, and `verdict_on` is not asked: a fault in that would otherwise
// hide itself. The result is the last magnitude that the limit allows, as an encoding.
Bits last_allowed(const Limit& limit, Format format, const Exact& truth, double x) {
  const Exact size{magnitude(truth.head), magnitude(truth.tail), truth.exponent};
  const Bits rounded = round_to(format, size);
  const int unit = ulp_exponent(format, size);
  const double in_ulps = scaled(size.head, size.exponent - unit);
  const double ulps =
      std::max({limit.max_ulp, limit.max_nearby_ulp, scaled(limit.max_abs, -unit), limit.max_rel * in_ulps});
  Bits last = 0;
  if (ulps >= 0) {
    // The whole ulps and the fractions are added apart, since a double has no room for both in f64.
    const double whole = std::floor(in_ulps);
    const double fraction = in_ulps - whole + scaled(size.tail, size.exponent - unit);
    last = round_to(format, scaled(whole + std::floor(fraction + ulps), unit), Rounding::toward_zero);
  }
  if (limit.bit_exact) last = std::max(last, rounded);
  if (limit.max_steps < 0) return last;
  const double steps = limit.max_steps + std::floor(magnitude(x) * limit.steps_per_abs_x);
  return std::max(last, rounded + static_cast<Bits>(std::min(steps, 0x1p62)));
}

}  // namespace

std::optional<Bits> just_past_limit(const Rule& rule, Format format, const Exact& truth, double x,
                                    Rounding rounding) {
  if (!rule.promise.is_bounded() || rule.ceiling.any_output || !is_finite(x) || !is_ordinary(truth) ||
      truth.exponent < format.emin() || truth.exponent >= format.emax())
    return std::nullopt;
  // A directed rounding may give the value after the nearest.
  Bits last =
      std::max(last_allowed(rule.promise, format, truth, x),
               rounding == Rounding::nearest ? 0 : format.unsigned_part(round_to(format, truth, rounding)));
  if (const double next = decode(format, last + 1);
      rule.ceiling.least_output <= next && next <= rule.ceiling.largest_output)
    last = std::max(last, last_allowed(rule.ceiling, format, truth, x));
  if (last >= format.max_finite()) return std::nullopt;
  return (last + 1) | (is_negative(truth.head) ? format.sign_bit() : 0);
}

std::optional<Bits> just_past_limit(const Case& subject, const budgets::Budget& budget, const Point& point) {
  const Rule rule = budget.rule_for(budget.region_of(subject.signature, point));
  const double x = decode(subject.signature.arguments[0], point[0]);
  const std::optional<Exact> truth = subject.truth_at(point);
  if (!truth) return std::nullopt;
  // Beside a zero a limit may count other ulps than the truth's own.
  const Zeros& zeros = subject.function->conventions.zeros;
  const bool counts_nearby = rule.promise.max_nearby_ulp >= 0 || rule.ceiling.max_nearby_ulp >= 0;
  if (counts_nearby && magnitude(x) >= zeros.from && truth->exponent < std::ilogb(zeros.size))
    return std::nullopt;
  return just_past_limit(rule, format_of(subject.signature.result), *truth, x, subject.rounding);
}

}  // namespace ulpgate::harness
