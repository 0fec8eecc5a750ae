#include "suites/special/samplers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <set>

#include "harness/inputs/random.hpp"
#include "harness/inputs/special_values.hpp"
#include "references/composed.hpp"

namespace ulpgate::suites {
namespace {

using harness::Case;
using harness::Effort;
using references::largest_shape;
using DrawnArguments = std::array<double, 3>;

// Random values of one format. It uses only operations that IEEE 754 fixes, so every machine draws the same.
class Draw {
 public:
  Draw(Format format, harness::Random random) : format_(format), random_(random) {}

  bool one_in(int count) { return random_.between(1, count) == 1; }
  double whole(int low, int high) { return static_cast<double>(random_.between(low, high)); }
  double uniform(double low, double high) { return low + (high - low) * random_.fraction(); }
  double either_sign(double value) { return random_.coin() ? value : -value; }
  double rounded(double value) const { return decode(format_, round_to(format_, value)); }

  // From 2^low to 2^high as far as the format goes, with every binade as likely.
  double binades(int low, int high) {
    const int last = std::min(high - 1, format_.emax());
    const int first = std::clamp(low, format_.emin() - format_.precision + 1, last);
    const auto exponent = static_cast<int>(random_.between(first, last));
    return rounded(scaled(uniform(1, 2), exponent));
  }
  double any_size() { return binades(-1100, 1100); }
  double under_one() { return binades(-1100, 0); }
  // Small, yet seen when added to 1.
  double nudge() { return binades(1 - format_.precision, -1); }

  double shape() {
    if (one_in(8)) return under_one();
    if (one_in(4)) return whole(1, 64) / 2;
    return one_in(4) ? binades(6, 13) : binades(-5, 7);
  }
  double large_shape() { return std::min(binades(13, 27), rounded(0.99 * largest_shape)); }
  double huge_shape() { return one_in(2) ? binades(27, 40) : binades(27, 1100); }

  // In standard deviations: mostly the bulk, and out to where the format underflows.
  double deviation() {
    if (one_in(8)) return 0;
    const double reach = one_in(3) ? 1.5 * std::sqrt(format_.emax() + format_.precision) : 3;
    return uniform(-reach, reach);
  }

 private:
  Format format_;
  harness::Random random_;
};

// One kind of input, and how many points it gives at each effort.
struct Stratum {
  std::size_t quick;
  std::size_t full;
  DrawnArguments (*draw)(Draw&);
};

using Hazard = bool (*)(Type, const DrawnArguments&);

// A narrow type may have too few values for a stratum. The next one then makes up for it.
std::vector<Point> collect(const Case& subject, Effort effort, std::uint64_t seed,
                           const std::vector<Point>& special, std::initializer_list<Stratum> strata,
                           Hazard stalls = nullptr) {
  const Type type = subject.signature.result;
  const int arity = subject.signature.arity;
  std::set<Point> points;
  const auto add = [&](const Point& point) {
    DrawnArguments arguments{};
    for (int i = 0; i < arity; ++i) arguments.at(i) = decode(type, point[i]);
    if (stalls == nullptr || !stalls(type, arguments)) points.insert(point);
  };
  for (const Point& point : special) add(point);

  const harness::Random random(seed, subject.inputs_id, harness::Purpose::samples);
  std::size_t goal = points.size();
  std::uint64_t stream = 0;
  for (const Stratum& stratum : strata) {
    Draw draw(format_of(type), random.for_item(stream++));
    const std::size_t count = effort == Effort::quick ? stratum.quick : stratum.full;
    goal += count;
    for (std::size_t attempts = 8 * count; attempts > 0 && points.size() < goal; --attempts) {
      const DrawnArguments arguments = stratum.draw(draw);
      Point point{};
      for (int i = 0; i < arity; ++i) point[i] = round_to(format_of(type), arguments.at(i));
      add(point);
    }
  }
  return {points.begin(), points.end()};
}

bool is_whole(double x) { return x == std::floor(x); }

// In f64, Eigen's zeta adds a term for each unit from q up to 9.
bool zeta_stalls(Type type, const DrawnArguments& arguments) {
  const double order = arguments[0];
  const double q = arguments[1];
  return type == Type::f64 && order >= 1 && is_whole(order) && q < -0x1p17 && !is_whole(q);
}

// In f32, which also serves the 16-bit types, Eigen's power series for betainc has no limit on its steps.
// With large and unequal shapes, rounding can send it an x just past the mean, where it diverges for ever.
bool betainc_stalls(Type type, const DrawnArguments& arguments) {
  const auto [a, b, x] = arguments;
  const auto [small, large] = std::minmax(a, b);
  if (type == Type::f64 || !(small > 10 && small < large / 2 && large > 0x1p16 && x > 0 && x < 1))
    return false;
  const double mean = small / (a + b);
  return a + b > std::numeric_limits<float>::max() ||
         magnitude((a < b ? x : 1 - x) - mean) < 0x1p-21 + mean * 0x1p-12;
}

// Between the poles: anywhere, next to one, and at or next to the middle, where odd powers cancel.
double negative_argument(Draw& draw) {
  const double pole = draw.one_in(16) ? -std::floor(draw.binades(5, 16)) : -draw.whole(0, 32);
  if (draw.one_in(2)) return pole - draw.uniform(0, 1);
  if (draw.one_in(8)) return pole - (draw.one_in(4) ? 0 : 0.5);
  const double from = draw.one_in(2) ? pole : pole - 0.5;
  return from + draw.either_sign(draw.nudge());
}

double order(Draw& draw) { return draw.one_in(8) ? draw.whole(32, 200) : draw.whole(0, 31); }

DrawnArguments near_diagonal(Draw& draw, double a) {
  return {a, magnitude(a + draw.deviation() * std::sqrt(a))};
}

DrawnArguments near_mean(Draw& draw, double a, double b) {
  if (draw.one_in(2)) std::swap(a, b);
  const double mean = a / (a + b);
  const double x = magnitude(mean + draw.deviation() * std::sqrt(mean * (1 - mean) / (a + b + 1)));
  return {a, b, x <= 1 ? x : magnitude(2 - x)};
}

// All special values of three arguments make 110,000 points.
std::vector<Point> few_special_triples(Format format) {
  std::vector<Bits> values{1, format.max_finite(), round_to(format, 1.0) - 1};
  for (const double value : {-inf, -1.0, -0.0, 0.0, 0.5, 1.0, 2.0, 2.5, inf, not_a_number}) {
    values.push_back(round_to(format, value));
  }
  std::vector<Point> points;
  for (const Bits a : values) {
    for (const Bits b : values) {
      for (const Bits x : values) points.push_back({a, b, x});
    }
  }
  return points;
}

}  // namespace

bool may_stall_zeta(const Signature& signature, const Point& point) {
  return decode(signature.result, point[1]) < -0x1p12;
}

bool may_stall_betainc(const Signature& signature, const Point& point) {
  const Type type = signature.result;
  return type != Type::f64 && (decode(type, point[0]) > 0x1p12 || decode(type, point[1]) > 0x1p12);
}

// Braces evaluate their elements in order and calls need not, so no call has two arguments that draw.

std::vector<Point> zeta_inputs(const Case& subject, Effort effort, std::uint64_t seed) {
  return collect(
      subject, effort, seed, harness::special_points(subject.signature),
      {
          {700, 25000, [](Draw& d) { return DrawnArguments{2 + order(d), negative_argument(d)}; }},
          {300, 15000, [](Draw& d) { return DrawnArguments{2 + order(d), d.binades(-8, 12)}; }},
          {200, 8000, [](Draw& d) { return DrawnArguments{1 + d.nudge(), d.binades(-8, 24)}; }},
          {100, 2000, [](Draw& d) { return DrawnArguments{d.binades(4, 60), 1 + d.either_sign(d.nudge())}; }},
          {100, 3000, [](Draw& d) { return DrawnArguments{d.uniform(-4, 8), d.uniform(-8, 8)}; }},
          {200, 7000, [](Draw& d) { return DrawnArguments{d.any_size(), d.either_sign(d.any_size())}; }},
          {400, 15000, [](Draw& d) { return DrawnArguments{1 + d.binades(-4, 3), d.any_size()}; }},
          {500, 25000, [](Draw& d) { return DrawnArguments{1 + d.binades(-3, 6), d.binades(-6, 10)}; }},
      },
      zeta_stalls);
}

std::vector<Point> polygamma_inputs(const Case& subject, Effort effort, std::uint64_t seed) {
  return collect(
      subject, effort, seed, harness::special_points(subject.signature),
      {
          // Near x = n / e, the factorial and the power balance and the result is in range.
          {150, 4000,
           [](Draw& d) {
             const double n = std::floor(d.one_in(8) ? d.binades(13, 30) : d.binades(5, 13));
             return DrawnArguments{n, n / std::numbers::e + d.uniform(-8, 8)};
           }},
          {100, 3000, [](Draw& d) { return DrawnArguments{d.either_sign(d.any_size()), d.any_size()}; }},
          {700, 28000, [](Draw& d) { return DrawnArguments{order(d), negative_argument(d)}; }},
          {300, 10000, [](Draw& d) { return DrawnArguments{d.whole(0, 4), d.either_sign(d.any_size())}; }},
          {250, 10000, [](Draw& d) { return DrawnArguments{order(d), d.any_size()}; }},
          {1000, 45000, [](Draw& d) { return DrawnArguments{order(d), d.binades(-6, 12)}; }},
      },
      zeta_stalls);
}

std::vector<Point> incomplete_gamma_inputs(const Case& subject, Effort effort, std::uint64_t seed) {
  return collect(subject, effort, seed, harness::special_points(subject.signature),
                 {
                     {40, 400, [](Draw& d) { return near_diagonal(d, d.large_shape()); }},
                     {20, 200, [](Draw& d) { return near_diagonal(d, d.huge_shape()); }},
                     {300, 12000, [](Draw& d) { return near_diagonal(d, d.binades(0, 13)); }},
                     {200, 8000, [](Draw& d) { return DrawnArguments{d.any_size(), d.any_size()}; }},
                     {300, 14400, [](Draw& d) { return DrawnArguments{d.shape(), d.any_size()}; }},
                     {400, 25000, [](Draw& d) { return near_diagonal(d, d.shape()); }},
                     {740, 40000, [](Draw& d) { return DrawnArguments{d.shape(), d.binades(-10, 10)}; }},
                 });
}

std::vector<Point> betainc_inputs(const Case& subject, Effort effort, std::uint64_t seed) {
  const Signature& signature = subject.signature;
  return collect(
      subject, effort, seed,
      effort == Effort::quick ? few_special_triples(format_of(signature.result))
                              : harness::special_points(signature),
      {
          {40, 600,
           [](Draw& d) {
             const double a = d.large_shape();
             return near_mean(d, a, d.one_in(2) ? d.large_shape() : d.shape());
           }},
          {20, 200,
           [](Draw& d) {
             const double a = d.huge_shape();
             return near_mean(d, a, d.one_in(2) ? d.huge_shape() : d.shape());
           }},
          {200, 8000, [](Draw& d) { return DrawnArguments{d.any_size(), d.any_size(), d.under_one()}; }},
          {250, 12000, [](Draw& d) { return DrawnArguments{d.shape(), d.shape(), d.under_one()}; }},
          {250, 12000, [](Draw& d) { return DrawnArguments{d.shape(), d.shape(), 1 - d.nudge()}; }},
          {500, 27200, [](Draw& d) { return DrawnArguments{d.shape(), d.shape(), d.uniform(0, 1)}; }},
          {740, 40000,
           [](Draw& d) {
             const double a = d.shape();
             return near_mean(d, a, d.shape());
           }},
      },
      betainc_stalls);
}

}  // namespace ulpgate::suites
