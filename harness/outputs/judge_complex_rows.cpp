#include "harness/outputs/judge_complex_rows.hpp"

#include <fmt/format.h>

#include <chrono>

#include "text/matching.hpp"

namespace ulpgate::harness {

reports::CaseResult judge_complex_rows(const Complex& complex, const Case& subject,
                                       const budgets::Budget& budget, Rows& rows) {
  const auto start = std::chrono::steady_clock::now();
  const Format format = format_of(subject.signature.result);
  std::vector<Point> points;
  std::vector<std::uint64_t> places;
  Outputs outputs;
  for (OutputRow row; rows.read(row);) {
    if (points.size() == most_complex_rows) {
      throw BadInput(
          fmt::format("a complex function may have {} rows, and {} is past that; judge it in parts",
                      most_complex_rows, rows.place_text(row.place)));
    }
    points.push_back(row.point);
    places.push_back(row.place);
    for (int part = 0; part < complex.function().result_parts; ++part) {
      // Nobody poisoned this output, so no NaN in it means that it was not written.
      const Bits got = part == 0 ? row.got : row.got_imaginary;
      outputs.values.push_back(format.is_nan(got) ? format.quiet_nan() : got);
    }
  }
  auto [result, worst_failure] =
      complex.judge_outputs(subject, budget, complex.with_truths(subject, std::move(points)), outputs,
                            {subject.signature, nullptr});
  if (worst_failure)
    result.observations.locations.push_back("the worst is " + rows.place_text(places[*worst_failure]));
  result.warnings = rows.warnings(result.max_normwise_ulp.value_or(result.figures.max_ulp));
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return std::move(result);
}

}  // namespace ulpgate::harness
