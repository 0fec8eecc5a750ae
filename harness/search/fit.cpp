#include "harness/search/fit.hpp"

#include <algorithm>
#include <bit>

namespace ulpgate::harness {
namespace {

constexpr double largest_bound = 0x1p-8;
constexpr Bits narrowest = 64;  // representable values; fewer are not worth the seven references

// One attempt to fit a polynomial to a window of a given width.
//
// The reference is asked at seven evenly spaced inputs, u = -3 to 3, which span the window. Five values fix a
// polynomial of degree 4, and those at u = 0, ±2 and ±3 are used. For a smooth function, the polynomial's
// error is then nearly a multiple of u (u^2 - 4) (u^2 - 9), which is largest very close to u = ±1. So the two
// values that were not used show how good the fit is, and four times the larger difference there is taken as
// its bound. That is an estimate and no proof: the function may jump between two of the seven, which is why
// the search checks each window's worst input against the reference.
class FitAttempt {
 public:
  FitAttempt(const Case& subject, const Point& middle, int argument, Bits width, std::uint32_t length,
             Random& random)
      : subject_(subject), format_(format_of(subject.signature.result)), middle_(middle) {
    window_.argument = argument;
    window_.count = static_cast<std::uint32_t>(std::min<Bits>(length, std::bit_floor(width)));
    // An odd stride moves the lowest bits too.
    const auto longest = static_cast<std::int64_t>(width / window_.count);
    window_.stride = static_cast<Bits>(random.between(longest / 2, longest - 1)) | 1;
    const Bits half = window_.count / 2 * window_.stride;
    step_ = half / 3 + 1;
    window_.per_index = static_cast<double>(window_.stride) / static_cast<double>(step_);

    const Bits binade = format_of(subject.signature.arguments[argument]).min_normal();
    const Bits within = middle[argument] % binade;
    middle_[argument] += std::clamp(within, 3 * step_, binade - 1 - 3 * step_) - within;
    window_.first = middle_;
    window_.first[argument] -= half;
  }

  // How many times too wide the window is, if it has no fit.
  double excess() const { return excess_; }

  std::optional<Fit> fit() {
    const std::optional<Exact> middle = truth_at(0);
    if (!middle) return too_wide(inf);
    set_unit(*middle);
    const double tail = from_head(*middle);

    // A double holds the polynomial's value to 2^-12 ulp, and the result stays within one binade of the
    // middle.
    const double most_change = power_of_two(std::min(40, format_.precision - 3));
    std::array<double, 7> rise{};
    for (const int u : {3, -3, 2, -2, 1, -1}) {
      const std::optional<Exact> truth = truth_at(u);
      if (!truth) return too_wide(256);
      rise.at(u + 3) = from_head(*truth) - tail;
      const double change = magnitude(rise.at(u + 3));
      if (change > most_change) return too_wide(std::min(change / most_change, 0x1p12));
    }

    // The polynomial's odd and even parts are fitted apart. odd(u) is c1 + c3 u^2, and even(u) is c2 + c4
    // u^2, so their values at u = 2 and u = 3 give all four coefficients.
    const auto odd = [&](int u) { return (rise.at(3 + u) - rise.at(3 - u)) / (2 * u); };
    const auto even = [&](int u) { return (rise.at(3 + u) + rise.at(3 - u)) / (2 * u * u); };
    const double cubic = (odd(3) - odd(2)) / 5;
    const double quartic = (even(3) - even(2)) / 5;
    window_.coefficients = {0, odd(2) - 4 * cubic, even(2) - 4 * quartic, cubic, quartic};
    const double miss =
        std::max(magnitude(window_.polynomial(1) - rise[4]), magnitude(window_.polynomial(-1) - rise[2]));
    const double bound = 4 * miss + 0x1p-50 * (1 + std::max(magnitude(rise[0]), magnitude(rise[6])));
    if (bound > largest_bound) return too_wide(std::clamp(bound / largest_bound, 2.0, 256.0));

    window_.coefficients[0] = tail + direction(*middle);
    return Fit{window_, 2 * bound};  // an ulp is half as large in the binade below
  }

 private:
  std::nullopt_t too_wide(double excess) {
    excess_ = excess;
    return std::nullopt;
  }

  // None where the result is no finite number.
  std::optional<Exact> truth_at(int u) const {
    Point point = middle_;
    point[window_.argument] += u * step_;
    if (!subject_.may_try(point)) return std::nullopt;
    const std::optional<Exact> truth = subject_.truth_at(point);
    const bool finite = truth && is_finite(truth->head) && !format_.is_infinite(round_to(format_, *truth));
    return finite ? truth : std::nullopt;
  }

  double ulps_per_unit_of(const Exact& value) const {
    return power_of_two(std::clamp(value.exponent - unit_, -900, 900));
  }
  double from_head(const Exact& value) const {
    return value.head * ulps_per_unit_of(value) - window_.head + value.tail * ulps_per_unit_of(value);
  }

  void set_unit(const Exact& middle) {
    unit_ = ulp_exponent(format_, middle);
    window_.to_ulps = {power_of_two(-unit_ / 2), power_of_two(-unit_ + unit_ / 2)};
    window_.head = middle.head * ulps_per_unit_of(middle);
    const double top = power_of_two(format_.precision) - magnitude(window_.head);
    const double bottom =
        unit_ == ulp_exponent(format_, {}) ? -inf : top - power_of_two(format_.precision - 1);
    window_.edges = is_negative(middle.head) ? std::array{-top, -bottom} : std::array{bottom, top};
    window_.factors = is_negative(middle.head) ? std::array{0.5, 2.0} : std::array{2.0, 0.5};
  }

  // Under directed rounding the right result may be a whole ulp from the truth, and a wrong one nearer. The
  // right results lie within half an ulp of the truth plus this shift, so with it the farthest output is
  // again the worst.
  double direction(const Exact& middle) const {
    if (subject_.rounding == Rounding::nearest) return 0;
    const bool up = subject_.rounding == Rounding::upward ||
                    (subject_.rounding == Rounding::toward_zero && is_negative(middle.head));
    return up ? 0.5 : -0.5;
  }

  const Case& subject_;
  Format format_;
  Point middle_;
  screen::Window window_;
  Bits step_ = 0;
  int unit_ = 0;
  double excess_ = 1;
};

}  // namespace

std::optional<Fit> fit_window(const Case& subject, const Point& middle, std::uint32_t length,
                              Random& random) {
  const Signature& signature = subject.signature;
  auto argument = static_cast<int>(random.between(0, signature.arity - 1));
  if (!is_real(signature.arguments[argument])) argument = 0;
  const Format format = format_of(signature.arguments[argument]);
  if (format.unsigned_part(middle[argument]) >= format.infinity()) return std::nullopt;

  // These suit a function whose relative slope is a few at most, and so spare most windows a second attempt.
  double width = signature.arguments[argument] == Type::f64 ? 0x1p39 : 0x1p18;
  while (width >= narrowest) {
    FitAttempt attempt(subject, middle, argument, static_cast<Bits>(width), length, random);
    if (std::optional<Fit> fit = attempt.fit()) return fit;
    width /= 1.5 * attempt.excess();
  }
  return std::nullopt;
}

}  // namespace ulpgate::harness
