#include "harness/inputs/landmarks.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace ulpgate::harness {
namespace {

enum class ResultClass : std::uint8_t { undefined, zero, subnormal, normal, one, infinite, negative };

class InputLine {
 public:
  InputLine(const Case& subject, const Point& through)
      : subject_(subject),
        through_(through),
        argument_(moving_argument(subject.signature)),
        format_(format_of(subject.signature.arguments[argument_])) {}

  Point at(std::int64_t rank) const {
    Point point = through_;
    point[argument_] = format_.at_rank(rank);
    return point;
  }

  // Evenly spaced over the encodings, and over the domain.
  std::vector<std::int64_t> grid() const {
    constexpr int over_encodings = 8;
    constexpr int over_domain = 64;
    const std::int64_t last = format_.rank(format_.max_finite());
    std::set<std::int64_t> ranks{-last, last};
    for (int i = -over_encodings; i <= over_encodings; ++i) ranks.insert(last / over_encodings * i);
    const Domain domain = subject_.domain;
    for (int i = 0; i <= over_domain; ++i) {
      ranks.insert(
          format_.rank(round_to(format_, domain.low + (domain.high - domain.low) * i / over_domain)));
    }
    return {ranks.begin(), ranks.end()};
  }

  std::vector<Point> edges_between(std::int64_t low, std::int64_t high) const {
    std::vector<Point> edges;
    add_edges(low, high, false, edges);
    // Farther out, an oscillating function changes sign between any two points.
    const auto in_domain = [&](std::int64_t rank) {
      const double x = decode(format_, format_.at_rank(rank));
      return subject_.domain.low <= x && x <= subject_.domain.high;
    };
    if (subject_.signature.arity > 1 || (in_domain(low) && in_domain(high)))
      add_edges(low, high, true, edges);
    return edges;
  }

 private:
  ResultClass kind_at(std::int64_t rank, bool by_sign) const {
    const Format format = format_of(subject_.signature.result);
    const Bits result = round_to(format, subject_.truth_at(at(rank)).value_or(Exact{not_a_number}));
    if (by_sign) return format.is_negative(result) ? ResultClass::negative : ResultClass::normal;
    if (format.is_nan(result)) return ResultClass::undefined;
    if (format.is_infinite(result)) return ResultClass::infinite;
    if (format.is_zero(result)) return ResultClass::zero;
    if (format.is_subnormal(result)) return ResultClass::subnormal;
    return magnitude(decode(format, result)) == 1 ? ResultClass::one : ResultClass::normal;
  }

  void add_edges(std::int64_t low, std::int64_t high, bool by_sign, std::vector<Point>& edges) const {
    constexpr int most_edges = 4;
    const ResultClass last = kind_at(high, by_sign);
    for (int found = 0; found < most_edges; ++found) {
      const ResultClass first = kind_at(low, by_sign);
      if (first == last) return;
      std::int64_t past = high;
      for (std::int64_t middle = std::midpoint(low, past); middle != low; middle = std::midpoint(low, past)) {
        (kind_at(middle, by_sign) == first ? low : past) = middle;
      }
      edges.push_back(at(past));
      low = past;
    }
  }

  const Case& subject_;
  Point through_;
  int argument_;
  Format format_;
};

}  // namespace

int moving_argument(const Signature& signature) {
  return is_integer(signature.arguments[signature.arity - 1]) ? 0 : signature.arity - 1;
}

std::vector<Point> landmarks_along(const Case& subject, const Point& line) {
  const InputLine path(subject, line);
  const std::vector<std::int64_t> grid = path.grid();
  std::vector<std::vector<Point>> edges(grid.size() - 1);
  tbb::parallel_for(std::size_t{0}, edges.size(),
                    [&](std::size_t i) { edges[i] = path.edges_between(grid[i], grid[i + 1]); });
  std::vector<Point> landmarks;
  for (const std::vector<Point>& some : edges) landmarks.insert(landmarks.end(), some.begin(), some.end());
  return landmarks;
}

Point stepped(const Signature& signature, Point point, std::int64_t steps) {
  const int argument = moving_argument(signature);
  const Format format = format_of(signature.arguments[argument]);
  const std::int64_t end = format.rank(format.overflow());
  const std::int64_t rank = format.rank(point[argument]);
  const std::int64_t moved =
      steps > 0 ? std::min(rank, end - steps) + steps : std::max(rank, -end - steps) + steps;
  point[argument] = format.at_rank(moved);
  return point;
}

}  // namespace ulpgate::harness
