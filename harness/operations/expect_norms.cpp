// layer_norm and rms_norm. The second is the first with a mean of 0 and no bias.
#include "harness/operations/expect.hpp"

namespace ulpgate::harness::operations {
namespace {

// How far a kernel's normalised value, (x - mean) / sqrt(variance + eps), can be from the true one.
class NormalisedError {
 public:
  // The kernel's mean may be off by `mean_error`, and so may its standard deviation. `of_root` is the
  // relative error of all its other steps.
  NormalisedError(double deviation, double eps, double mean_error, double of_root, double underflow) {
    const double square = deviation * deviation + eps;
    // How far the square under the root can move each way. It is formed from the changes, so that nothing
    // cancels here.
    const double nearer = std::min(mean_error, deviation);
    const double down = (nearer * (2 * deviation - nearer) + underflow) / square;
    const double up = (mean_error * (2 * deviation + mean_error) + underflow) / square;
    inverse_root_ = 1 / std::sqrt(square);
    // 1 / sqrt(1 - down) - 1 and 1 - 1 / sqrt(1 + up) are at most these.
    const double larger = down < 1 ? down / (2 * (1 - down)) : inf;
    share_ = std::max(larger, std::min(up / 2, 1.0)) * (1 + of_root) + of_root;
  }

  double of(double centred, double centred_error) const {
    if (share_ == inf) return inf;
    return (magnitude(centred) * share_ + centred_error * (1 + share_)) * inverse_root_;
  }
  double share() const { return share_; }

 private:
  double inverse_root_;
  double share_;
};

// However wrong its mean is, a kernel divides by the spread of what it subtracted that mean from. So no
// correct kernel's normalised value is larger than this, but one from E[x^2] - E[x]^2 can be. Welford's
// method may see no spread at all between numbers that are a few ulps apart.
double largest_normalised(std::span<const double> x, const Precision& precision) {
  const auto [least, most] = std::ranges::minmax(x);
  if (most - least <= 64 * precision.intermediate * std::max(-least, most)) return inf;
  const auto count = static_cast<double>(x.size());
  return std::sqrt(16 * count * std::max(1.0, std::log(count)));
}

template <class Real>
bool expect_norm_of_row(const Question& question, std::span<const double> x, std::span<Expected> expected) {
  const Precision& precision = question.precision;
  const bool is_centred = question.problem.kind() == Kind::layer_norm;
  const Census census = census_of(x);
  if (is_nan(census.special) && std::ranges::any_of(x, is_nan)) {
    std::ranges::fill(expected, Expected{not_a_number});
    return true;
  }
  if (census.has_specials()) return expect_anything(expected);

  const auto count = static_cast<double>(x.size());
  const std::span<const double> kept = kept_of(x, question.flaw);
  Real mean = 0;
  if (is_centred) {
    for (const double value : kept) mean = mean + Real(value);
    mean = mean / Real(count);
  }
  Real squares = 0;
  for (const double value : kept) squares = squares + (Real(value) - mean) * (Real(value) - mean);
  const Real variance = squares / Real(question.flaw.is_unbiased ? std::max(count - 1, 1.0) : count);
  const double eps = question.problem.eps;
  const double deviation = std::sqrt(nearest_double(variance));
  const double t = precision.intermediate;
  const double of_input = precision.of_input(census.bits());
  // Rounded inputs move the standard deviation by at most their root mean square error.
  const double mean_error =
      of_input * deviation + (is_centred ? error_of_mean(precision, x, census, nearest_double(mean)) : 0);
  const double most_squares = count * (deviation + mean_error) * (deviation + mean_error);
  if (!(std::max(2 * most_squares, 2 * census.size) < precision.largest) || deviation * deviation + eps == 0)
    return expect_anything(expected);

  const double of_root =
      compounded(precision.of_additions(is_centred ? std::ssize(x) : census.live) / 2 + 20 * t);
  const NormalisedError normalised_error(deviation, eps, mean_error, of_root, 4 * precision.underflow);
  const double largest = of_root < 0.25 ? largest_normalised(x, precision) : inf;
  const Real inverse_root = Real(1) / square_root(variance + Real(eps));
  // The root's inverse, the normalised value and its product with the weight may each be kept in 16 bits.
  const double of_scaling =
      compounded(3 * precision.stored + 3 * t + (of_input == 0 ? 0 : power_of_two(1 - precision.input_bits)));
  const double root_gap = precision.stored_gap / 2;
  bool says_much = normalised_error.share() < 0.5;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double weight = question.operands[1].values[i];
    const double bias = is_centred ? question.operands[2].values[i] : 0;
    if (!is_finite(weight) || !is_finite(bias)) {
      says_much = expect_anything(expected.subspan(i, 1));
      continue;
    }
    const Real centred = Real(x[i]) - mean;
    const Real normalised = centred * inverse_root;
    const double size = magnitude(nearest_double(normalised));
    // x / root - mean / root rounds x itself, and not only its distance from the mean.
    const double centred_error =
        is_centred ? mean_error + (2 * t + of_input) * magnitude(x[i]) : of_input * magnitude(x[i]);
    const double error =
        std::min(normalised_error.of(nearest_double(centred), centred_error), largest + size) +
        (1 + magnitude(nearest_double(centred))) * root_gap + precision.underflow;
    expected[i] = {as_truth(normalised * Real(weight) + Real(bias)),
                   error == inf ? inf
                                : magnitude(weight) * (error + (size + error) * of_scaling) +
                                      (3 * t + of_input) * magnitude(bias) + root_gap + precision.underflow,
                   error == inf};
  }
  return says_much;
}

}  // namespace

Expectation expect_norm(const Question& question) {
  return in_suitable_reals(
      question, [question]<class Real>(Real, std::int64_t row, std::span<Expected> expected) {
        return expect_norm_of_row<Real>(question, question.operands[0].row(row), expected);
      });
}

}  // namespace ulpgate::harness::operations
