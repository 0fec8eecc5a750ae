#include "harness/operations/strength.hpp"

#include "harness/operations/comparison.hpp"

namespace ulpgate::harness::operations {

int lower_precision_for(const Precision& precision) {
  for (const int bits : {24, 11, 8, 4}) {
    if (bits < precision.accumulator_bits) return bits;
  }
  return 2;
}

void Strength::try_on(const Problem& problem, const Operands& operands, const Precision& precision,
                      std::int64_t most_rows) {
  if (catches_zeros && catches_dropped_term && catches_lower_precision) return;
  const Format format = format_of(problem.result);
  const std::int64_t rows = operands[0].rows();
  const Expectation right = expectation_for({problem, operands, precision});
  std::vector<Expected> expected(elements_in(problem.output_shape(operands)) / rows);
  std::vector<Expected> imitated(expected.size());
  // With no flaw, it imitates a kernel that returns zeros.
  const auto is_caught = [&](std::optional<Flaw> flaw) {
    const Expectation wrong = flaw ? expectation_for({problem, operands, precision, *flaw}) : nullptr;
    for (std::int64_t turn = 0; turn < std::min(rows, most_rows); ++turn) {
      const std::int64_t row = turn % 2 == 0 ? turn / 2 : rows - 1 - turn / 2;
      right(row, expected);
      if (wrong) wrong(row, imitated);
      for (std::size_t i = 0; i < expected.size(); ++i) {
        // A kernel's NaNs and infinities depend on its details, which are not imitated.
        if (!is_finite(expected[i].truth.head) || (wrong && imitated[i].error == inf)) continue;
        const double got = wrong ? decode(format, round_to(format, imitated[i].truth.head)) : 0;
        if (share_of_bound(expected[i], got, format) > 1) return true;
      }
    }
    return false;
  };
  catches_zeros = catches_zeros || is_caught(std::nullopt);
  catches_dropped_term =
      catches_dropped_term || problem.terms_in(operands) == 1 || is_caught(Flaw{.terms_dropped = 1});
  catches_lower_precision =
      catches_lower_precision || is_caught(Flaw{.bits = lower_precision_for(precision)});
}

}  // namespace ulpgate::harness::operations
