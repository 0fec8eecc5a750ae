// sum, mean, cumsum and max.
#include "harness/operations/expect.hpp"

namespace ulpgate::harness::operations {
namespace {

// Sets `says_much` to false where the bound says little.
Expected expected_sum(const Precision& precision, const Census& census, const DoubleDouble& sum, double share,
                      bool& says_much) {
  // Kahan's summation and a running mean both subtract one infinity from another.
  if (census.has_specials()) return {census.special, 0, true};
  const bool may_overflow = !(census.size * (1 + std::min(share, 1.0)) < precision.largest);
  says_much = says_much && share < 1 && !may_overflow;
  if (may_overflow) return {0, inf, true};
  return {sum, share == 0 ? 0 : share * census.size + static_cast<double>(census.live) * precision.underflow};
}

double share_lost_by_sum(const Precision& precision, const Census& census) {
  const double of_inputs = precision.of_input(census.bits());
  if (of_inputs == 0 && precision.adds_exactly(census.size, census.grid)) return 0;
  return compounded(of_inputs + precision.of_additions(census.live));
}

template <class Real>
bool expect_sums_of_row(const Question& question, std::span<const double> x, std::span<Expected> expected) {
  const Precision& precision = question.precision;
  const Kind kind = question.problem.kind();
  const std::size_t kept = kept_of(x, question.flaw).size();
  bool says_much = true;
  Census census;
  Real sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    census.add(x[i]);
    if (i < kept && x[i] != 0 && is_finite(x[i])) sum = sum + Real(x[i]);
    if (kind == Kind::cumsum || (kind == Kind::sum && i + 1 == x.size())) {
      expected[kind == Kind::cumsum ? i : 0] =
          expected_sum(precision, census, as_truth(sum), share_lost_by_sum(precision, census), says_much);
    }
  }
  if (kind != Kind::mean) return says_much;
  const auto count = static_cast<double>(x.size());
  const Real mean = sum / Real(count);
  const double error = census.live == 0 || census.has_specials()
                           ? 0
                           : error_of_mean(precision, x, census, nearest_double(mean));
  expected[0] = expected_sum(precision, census, as_truth(mean), error == 0 ? 0 : error * count / census.size,
                             says_much);
  expected[0].error /= count;
  return says_much;
}

}  // namespace

Expectation expect_sums(const Question& question) {
  return in_suitable_reals(
      question, [question]<class Real>(Real, std::int64_t row, std::span<Expected> expected) {
        return expect_sums_of_row<Real>(question, question.operands[0].row(row), expected);
      });
}

// Some libraries pass a NaN on, and some drop it as fmax does.
Expectation expect_maxima(const Question& question) {
  return [question](std::int64_t row, std::span<Expected> expected) {
    auto [largest, has_nan] = maximum_of(kept_of(question.operands[0].row(row), question.flaw));
    const double share = question.precision.of_input(census_of({&largest, 1}).bits());
    if (question.flaw.bits != 0) largest = rounded_to_bits(largest, question.flaw.bits);
    expected[0] = {largest, share == 0 ? 0 : share * magnitude(largest) + question.precision.underflow,
                   has_nan};
    return share == 0 || magnitude(largest) < question.precision.largest || expect_anything(expected);
  };
}

}  // namespace ulpgate::harness::operations
