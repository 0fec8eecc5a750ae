#include "harness/operations/comparison.hpp"

#include <fmt/format.h>

#include "harness/case.hpp"
#include "harness/compare/conclusion.hpp"
#include "harness/operations/device_call.hpp"
#include "harness/tensor/operands.hpp"
#include "numbers/names.hpp"
#include "references/fold.hpp"
#include "references/values.hpp"
#include "references/vectors.hpp"

namespace ulpgate::harness::operations {
namespace {

// Of the format, among the numbers of this size.
double ulp_at(double value, Format format) {
  const int exponent = static_cast<int>(bit_cast<Bits>(magnitude(value)) >> 52) - 1023;
  const int of_ulp = std::max(exponent, format.emin()) - format.precision + 1;
  return of_ulp >= -1022 ? power_of_two(of_ulp) : bit_cast<double>(Bits{1} << (of_ulp + 1074));
}

double distance_from(const references::DoubleDouble& truth, double got) {
  return magnitude((got - truth.head) - truth.tail);
}

Exact exact_of(const references::DoubleDouble& truth) {
  return references::Folded{truth.head, truth.tail}.exact();
}

Error error_of(const Expected& expected, double got, Format format) {
  if (was_never_written(got)) return {Mismatch::unwritten};
  if (magnitude(got) == inf && !is_nan(expected.truth.head)) return {Mismatch::infinity};
  const Exact exact = exact_of(expected.truth);
  const Bits right = round_to(format, exact);
  return measure(format, got == 0 && format.is_zero(right) ? right : round_to(format, got), exact, right);
}

Bits digest_term_of(std::int64_t index, double got) {
  // Both zeros are one value, since the order of a sum decides the sign.
  return scramble(index * 0x9e3779b97f4a7c15ULL + bit_cast<Bits>(got + 0.0));
}

Bits digest_of(std::int64_t first_index, std::span<const double> outputs) {
  return references::with_vectors([=] {
    Bits digest = 0;
    for (std::int64_t i = 0; i < std::ssize(outputs); ++i)
      digest += digest_term_of(first_index + i, outputs[i]);
    return digest;
  });
}

bool is_same_expectation(const Expected& a, const Expected& b) {
  return have_same_bits(a.truth, b.truth) && have_same_bits(a.error, b.error) && a.or_nan == b.or_nan &&
         have_same_bits(a.or_value, b.or_value);
}

class RowComparer {
 public:
  RowComparer(const Problem& problem, const Operands& operands, const tensor::BudgetEntries& entries,
              bool in_ulps)
      : format_(format_of(problem.result)),
        entries_(entries),
        in_ulps_(in_ulps),
        promised_(expectation_for({problem, operands, {entries.promise.arithmetic, problem}})) {
    if (entries.ceiling.arithmetic.is_declared())
      ceiling_ = expectation_for({problem, operands, {entries.ceiling.arithmetic, problem}});
  }

  void compare(std::int64_t row, std::span<const double> outputs, std::vector<Expected>& expected,
               CallComparison& found) const {
    const bool says_much = promised_(row, expected);
    std::vector<Expected> under_ceiling;
    const std::int64_t first_index = row * std::ssize(outputs);
    found.digest += digest_of(first_index, outputs);
    std::uint64_t within = 0;
    double share = 0;
    for (std::int64_t i = 0; i < std::ssize(outputs); ++i) {
      const std::int64_t index = first_index + i;
      const double got = outputs[i];
      if (expected[i].error == 0 && !expected[i].or_nan) found.exact_digest += digest_term_of(index, got);
      // Most of our data have long stretches of one value, and the outputs often do too.
      if (i == 0 || !have_same_bits(got, outputs[i - 1]) ||
          !is_same_expectation(expected[i], expected[i - 1])) {
        share = share_of_bound(expected[i], got, format_);
        if (share < inf) found.bound_share = std::max(found.bound_share, std::min(share, largest_figure));
      }
      if (share <= 1) [[likely]] {
        ++within;
        if (says_much && in_ulps_) note_error({index, got, expected[i], {Verdict::within, {}}}, found);
        continue;
      }
      if (ceiling_ && under_ceiling.empty()) {
        under_ceiling.resize(outputs.size());
        ceiling_(row, under_ceiling);
      }
      note_excess({index, got, expected[i], {}},
                  ceiling_ && share_of_bound(under_ceiling[i], got, format_) <= 1, found);
    }
    (says_much ? found.tally.counts.inputs : found.weakly_checked) += within;
  }

 private:
  void note_error(Element element, CallComparison& found) const {
    const references::DoubleDouble& truth = element.expected.truth;
    const double distance = distance_from(truth, element.got);
    Error& largest = found.tally.largest;
    if (!is_finite(distance) || element.expected.or_nan) return;
    largest.absolute = std::max(largest.absolute, distance);
    if (distance <= largest.ulp * ulp_at(truth.head, format_)) return;
    element.judgement.error = error_of(element.expected, element.got, format_);
    raise_to(largest, element.judgement.error);
    found.worst = element;
  }

  void note_excess(Element element, bool keeps_to_ceiling, CallComparison& found) const {
    // The bound has been tried, so the promise is left with what it says of mismatches.
    Rule rule{{.max_ulp = 0, .allowed_mismatches = entries_.promise.limit.allowed_mismatches},
              entries_.ceiling.limit};
    rule.ceiling.any_output = rule.ceiling.any_output || keeps_to_ceiling;
    element.judgement = verdict_on(rule, error_of(element.expected, element.got, format_),
                                   {0, element.got, element.expected.truth.head});
    found.tally.count(element.judgement);
    if (in_ulps_ || element.judgement.verdict == Verdict::fail)
      raise_to(found.tally.largest, element.judgement.error);
    std::optional<Element>& first = element.judgement.verdict == Verdict::fail ? found.failed : found.excused;
    if (!first) first = element;
  }

  Format format_;
  const tensor::BudgetEntries& entries_;
  bool in_ulps_;
  Expectation promised_;
  Expectation ceiling_;
};

}  // namespace

double share_of_bound(const Expected& expected, double got, Format result) {
  const references::DoubleDouble& truth = expected.truth;
  if (got == truth.head && truth.tail == 0) return 0;
  if (is_nan(got)) return (is_nan(truth.head) || expected.or_nan) && !was_never_written(got) ? 0 : inf;
  if (got == expected.or_value || expected.error == inf) return 0;
  if (!is_finite(truth.head)) return inf;
  if (!is_finite(got)) {
    const double overflows_from = scaled(2 - power_of_two(-result.precision), result.emax());
    return is_negative(got) == is_negative(truth.head) &&
                   magnitude(truth.head) + expected.error >= overflows_from
               ? 0
               : inf;
  }
  // Values up to half the gap to its neighbour round to `got`. Below a power of two, that gap is smaller.
  const double nearer = magnitude(truth.head) < magnitude(got) ? got * (1 - 0x1p-53) : got;
  const double rounding = ulp_at(nearer, result) / 2;
  const double distance = distance_from(truth, got);
  if (distance <= rounding) return 0;
  return expected.error == 0 ? std::min(distance / rounding, largest_figure)
                             : std::min((distance - rounding) / expected.error, largest_figure);
}

CallComparison compare_call(const Problem& problem, const Operands& operands, std::span<const double> outputs,
                            const tensor::BudgetEntries& entries, bool in_ulps, const std::stop_token& stop) {
  const RowComparer comparer(problem, operands, entries, in_ulps);
  const std::int64_t rows = operands[0].rows();
  const std::int64_t width = std::ssize(outputs) / rows;
  const std::int64_t work =
      problem.terms_in(operands) * (problem.operation->multiplies_matrices() ? 1 + width / 32 : 1);
  const std::int64_t piece = 1 + (1 << 15) / (work + 16);
  std::vector<CallComparison> parts((rows + piece - 1) / piece);
  tensor::in_pieces(rows, piece, [&](std::int64_t begin, std::int64_t end) {
    if (stop.stop_requested()) throw Stopped();
    std::vector<Expected> expected(width);
    for (std::int64_t row = begin; row < end; ++row)
      comparer.compare(row, outputs.subspan(row * width, width), expected, parts[begin / piece]);
  });

  CallComparison whole;
  for (const CallComparison& part : parts) {
    if (!whole.failed) whole.failed = part.failed;
    if (!whole.excused) whole.excused = part.excused;
    if (part.worst && (!whole.worst || part.worst->judgement.error.ulp > whole.worst->judgement.error.ulp))
      whole.worst = part.worst;
    whole.tally.merge(part.tally);
    whole.bound_share = std::max(whole.bound_share, part.bound_share);
    whole.weakly_checked += part.weakly_checked;
    whole.exact_digest += part.exact_digest;
    whole.digest += part.digest;
  }
  return whole;
}

reports::Sample sample_of(const Element& element, const Problem& problem, const Shape& output_shape,
                          const std::string& call) {
  const Format format = format_of(problem.result);
  const Exact exact = exact_of(element.expected.truth);
  const Error& error = element.judgement.error;
  reports::Sample sample;
  sample.args.resize(output_shape.size());
  for (std::int64_t axis = std::ssize(output_shape) - 1, rest = element.index; axis >= 0;
       rest /= output_shape[axis--])
    sample.args[axis] = std::to_string(rest % output_shape[axis]);
  sample.eval_args = sample.args;
  sample.got = value_text(problem.result, round_to(format, element.got));
  sample.expected = value_text(problem.result, round_to(format, exact));
  // Only so many digits are certain.
  sample.exact = fmt::format("{:.{}g}", element.expected.truth.head, problem.result == Type::f64 ? 17 : 10);
  sample.verdict = verdict_names.at(static_cast<std::size_t>(element.judgement.verdict));
  if (error.mismatch != Mismatch::none) sample.mismatch = name_of(error.mismatch);
  sample.ulp = error.ulp;
  sample.steps = error.steps;
  sample.absolute = error.absolute;
  sample.check = call;
  const double rounding = is_finite(exact.head) ? ulp_at(element.expected.truth.head, format) / 2 : 0;
  sample.bound = std::min(element.expected.error + rounding, largest_figure);
  return sample;
}

}  // namespace ulpgate::harness::operations
