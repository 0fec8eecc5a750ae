#include "harness/search/binade_top.hpp"

#include <numbers>
#include <utility>

#include "references/fast_functions.hpp"

namespace ulpgate::harness {
namespace {

// log2 |result|, in two parts so that a large exponent costs the fraction no digits.
struct Height {
  int exponent;
  double fraction;

  double over(int power) const { return exponent - power + fraction; }
};

std::optional<Height> height_at(const Case& subject, const Point& point) {
  if (!subject.may_try(point)) return std::nullopt;
  const std::optional<Exact> truth = subject.truth_at(point);
  if (!truth || !is_ordinary(*truth)) return std::nullopt;
  return Height{truth->exponent, references::logarithm(magnitude(truth->head)) / std::numbers::ln2};
}

// By the secant method. `start` is the height at `place`.
Point under_power(const Case& subject, const Point& place, const Height& start, int power, Random& random) {
  constexpr int most_steps = 9;
  const Format result = format_of(subject.signature.result);
  const auto argument = static_cast<int>(random.between(0, subject.signature.arity - 1));
  // Subnormal results all have one ulp, and so no teeth.
  if (power <= result.emin() || power > result.emax() + 1 || !is_real(subject.signature.arguments[argument]))
    return place;
  const Format format = format_of(subject.signature.arguments[argument]);

  // The values inside a kernel have teeth too, whose tips may lie a little to one side of the result's.
  const double deepest = power_of_two(-static_cast<int>(random.between(4, 10)));
  const double depth = deepest * random.fraction();

  // The function may turn before it is that deep. Any point that was close under the power then serves.
  Point settled_for = place;
  double last_x = decode(format, place[argument]);
  double last_miss = start.over(power) + depth;
  double x = last_x * (1 + power_of_two(-format.precision * 3 / 4));
  for (int step = 0; step < most_steps; ++step) {
    Point point = place;
    point[argument] = round_to(format, x);
    x = decode(format, point[argument]);
    const std::optional<Height> height = is_finite(x) ? height_at(subject, point) : std::nullopt;
    if (!height) break;
    const double miss = height->over(power) + depth;
    if (magnitude(miss) < depth / 2) return point;
    if (miss > 0 && miss < depth) settled_for = point;
    if (miss == last_miss) break;
    last_x = std::exchange(x, x - miss * (x - last_x) / (miss - last_miss));
    last_miss = miss;
  }
  return settled_for;
}

}  // namespace

Point under_nearest_power(const Case& subject, const Point& place, Random& random) {
  const std::optional<Height> start = height_at(subject, place);
  if (!start) return place;
  return under_power(subject, place, *start, start->exponent + (start->fraction < 0.5 ? 0 : 1), random);
}

Point under_any_power(const Case& subject, const Point& place, Random& random) {
  const std::optional<Height> start = height_at(subject, place);
  if (!start) return place;
  const Format result = format_of(subject.signature.result);
  const auto inward = static_cast<int>(random.between(0, result.emax() / (random.coin() ? 1 : 16)));
  const int power = random.coin() ? result.emax() + 1 - inward : result.emin() + 1 + inward;
  return under_power(subject, place, *start, power, random);
}

}  // namespace ulpgate::harness
