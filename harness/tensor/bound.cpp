#include "harness/tensor/bound.hpp"

#include <cmath>

#include "numbers/error.hpp"

namespace ulpgate::harness::tensor {
namespace {

// Each rounding multiplies a value by some 1 + d, where |d| is at most a unit. This collects such factors,
// and `excess` is the most by which their product can differ from 1. It is kept as a logarithm, because 1 +
// 2^-53 is not a double, and a sum may have millions of roundings.
class ErrorFactor {
 public:
  ErrorFactor& by(double unit, double times) {
    logarithm_ += times * std::log1p(unit);
    return *this;
  }
  double excess() const { return std::min(std::expm1(logarithm_), 1e200); }

 private:
  double logarithm_ = 0;
};

// The error of a convolution by Winograd's algorithm or by FFT, as a multiple of the largest term. These mix
// all the inputs of a tile, so an output's own terms do not bound its error. docs/bounds.md derives the
// constants.
double transform_error(const budgets::Arithmetic& declared, const Windows& windows, double unit) {
  const auto channels = static_cast<double>(windows.channels);
  const auto area = static_cast<double>(windows.image_area);
  ErrorFactor growth;
  if (declared.input_bits != 0) growth.by(power_of_two(1 - declared.input_bits), 3);
  if (declared.transform == budgets::Transform::winograd)
    return 48 * 48 * channels * growth.by(unit, channels + 32).excess();
  const double stages = std::max(10.0, std::ceil(std::log2(4 * area)));
  return channels * std::sqrt(area * static_cast<double>(windows.window_area)) *
         growth.by(unit, 16 * stages + 3 + channels).excess();
}

}  // namespace

// Any order of summation is a tree with the terms as its leaves. A term meets at most n - 1 additions on its
// way to the root, and one more rounding if it is a product. So the error is at most the excess of that many
// factors, times the sum of the terms' magnitudes. An arithmetic that truncates has twice the unit, and up to
// twice as many roundings.
//
// None of that applies if the declared arithmetic has all the bits that the trial's data need. The sum is
// then exact, and only its conversion to the result's type, or a mean's division, may round.
Bound bound_for(const budgets::Arithmetic& declared, Format format, const Problem& problem,
                const Trial& trial, double peak) {
  const int input_bits =
      declared.input_bits == 0 ? format.precision : std::min(declared.input_bits, format.precision);
  const int accumulator_bits = declared.accumulator_bits;
  const double unit = power_of_two((declared.truncating ? 1 : 0) - accumulator_bits);
  const double subnormal = scaled(1, format.emin() - format.precision + 1);
  const bool direct = declared.transform == budgets::Transform::none;
  const bool exact = direct && trial.input_bits <= input_bits && trial.accumulator_bits <= accumulator_bits;

  if (problem.compares()) {
    const int kept = std::min(input_bits, accumulator_bits);
    return {0, exact || kept >= format.precision ? 0 : power_of_two(1 - kept)};
  }
  const bool mean = problem.fold.combine == Combine::mean;
  if (exact && !mean) return {0, power_of_two(1 - format.precision), 0, true};

  Bound bound;
  double roundings = 0;
  if (!direct) {
    // With few bits the worst case is wider than the outputs themselves, and would let zeros pass. So the
    // floor holds too: half of the inputs' digits are right, against the largest sum that such terms could
    // have.
    const double floor = static_cast<double>(problem.terms()) * power_of_two(-(input_bits + 1) / 2);
    bound.absolute = peak * std::min(transform_error(declared, problem.windows, unit), floor);
  } else if (!exact) {
    const auto terms = static_cast<double>(trial.terms);
    // The inputs that one term, or a whole product, is made of.
    const double inputs = problem.sums() ? (problem.other ? 2 : 1) : terms;
    roundings = std::max(0.0, terms - (problem.other ? 0 : 1)) * (declared.truncating ? 2 : 1) +
                (accumulator_bits < input_bits ? inputs : 0);
    bound.of_size = ErrorFactor()
                        .by(unit, roundings)
                        .by(power_of_two(1 - input_bits), input_bits < format.precision ? inputs : 0)
                        .excess();
  }
  // What comes after the sum is relative to the sum as it was computed.
  const bool wide = accumulator_bits > format.precision;
  bound.of_value = ErrorFactor()
                       .by(wide ? power_of_two(-format.precision) : unit, mean   ? 4
                                                                          : wide ? 1
                                                                                 : 0)
                       .excess();
  bound.of_size *= 1 + bound.of_value;
  // Sums of subnormal numbers are exact, so only products and the result can underflow.
  bound.absolute =
      bound.absolute * (1 + bound.of_value) + subnormal * (problem.other && !wide ? 1 + roundings : 1);
  return bound;
}

}  // namespace ulpgate::harness::tensor
