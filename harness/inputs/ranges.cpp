#include "harness/inputs/ranges.hpp"

#include <algorithm>

#include "harness/inputs/random.hpp"

namespace ulpgate::harness {
namespace {

// The encodings of one argument, numbered in the order of their values. The zeros are -1 and 0. A narrow type
// may lack a zero or a sign, and has few encodings, so they are listed.
class Encodings {
 public:
  Encodings(const Case& subject, int argument) : type_(subject.signature.arguments[argument]) {
    const auto range = std::ranges::find(subject.ranges, argument, &budgets::Range::argument);
    if (is_narrow(type_)) {
      for (Bits bits = 0; bits <= format_of(type_).last_encoding(); ++bits) {
        const double value = decode(type_, bits);
        if (range == subject.ranges.end() || (range->low <= value && value <= range->high))
          listed_.push_back(bits);
      }
      if (range != subject.ranges.end())
        std::ranges::sort(listed_, {}, [&](Bits bits) { return decode(type_, bits); });
      first_ = 0;
      last_ = std::ssize(listed_) - 1;
    } else if (range == subject.ranges.end()) {
      last_ = static_cast<std::int64_t>(sign_bit() - 1);
      first_ = -last_ - 1;
    } else {
      const Format format = format_of(type_);
      const std::int64_t low = format.rank(round_to(format, range->low, Rounding::upward));
      const std::int64_t high = format.rank(round_to(format, range->high, Rounding::downward));
      first_ = low <= 0 ? low - 1 : low;
      last_ = high < 0 ? high - 1 : high;
    }
  }

  std::int64_t first() const { return first_; }
  std::int64_t last() const { return last_; }
  Bits width() const { return static_cast<Bits>(last_) - static_cast<Bits>(first_); }
  double count() const { return last_ < first_ ? 0 : static_cast<double>(width()) + 1; }
  Bits at(std::int64_t number) const {
    if (is_narrow(type_)) return listed_.at(number);
    return number < 0 ? sign_bit() | ~static_cast<Bits>(number) : number;
  }

  bool holds(Bits bits) const {
    if (is_narrow(type_)) return std::ranges::count(listed_, bits) != 0;
    const auto size = static_cast<std::int64_t>(bits & ~sign_bit());
    const std::int64_t number = (bits & sign_bit()) != 0 ? ~size : size;
    return first_ <= number && number <= last_;
  }

  // Evenly over the encodings, or over the values. For a range only.
  Bits draw(Random& random) const {
    const double share = random.fraction();
    const double value = decode(type_, at(first_)) * (1 - share) + decode(type_, at(last_)) * share;
    const Bits by_value = round_to(format_of(type_), value);
    if (random.coin() && is_finite(value) && holds(by_value)) return by_value;
    return at(static_cast<std::int64_t>(static_cast<Bits>(first_) + random.bits() % (width() + 1)));
  }

 private:
  Bits sign_bit() const { return Bits{1} << (width_of(type_) - 1); }

  Type type_;
  std::int64_t first_;
  std::int64_t last_;
  std::vector<Bits> listed_;
};

}  // namespace

double count_of_inputs(const Case& subject) {
  double count = 1;
  for (int argument = 0; argument < subject.signature.arity; ++argument)
    count *= Encodings(subject, argument).count();
  return count;
}

std::vector<Point> all_inputs(const Case& subject) {
  std::vector<Point> points(1);
  for (int argument = 0; argument < subject.signature.arity; ++argument) {
    const Encodings encodings(subject, argument);
    std::vector<Point> crossed;
    for (Point point : points) {
      for (std::int64_t number = encodings.first(); number <= encodings.last(); ++number) {
        point[argument] = encodings.at(number);
        crossed.push_back(point);
      }
    }
    points = std::move(crossed);
  }
  return points;
}

void confine(const Case& subject, std::vector<Point>& points, std::uint64_t seed) {
  Random random(seed, subject.inputs_id + "/ranges", Purpose::samples);
  const std::size_t first_end = points.size();
  points.resize(first_end + (subject.ranges.empty() ? 0 : 1U << subject.signature.arity));
  for (const budgets::Range& range : subject.ranges) {
    const Encodings encodings(subject, range.argument);
    for (std::size_t i = 0; i < points.size(); ++i) {
      Bits& argument = points[i][range.argument];
      if (i >= first_end) {
        argument =
            encodings.at(((i - first_end) >> range.argument) % 2 == 0 ? encodings.first() : encodings.last());
      } else if (!encodings.holds(argument)) {
        argument = encodings.draw(random);
      }
    }
  }
}

}  // namespace ulpgate::harness
