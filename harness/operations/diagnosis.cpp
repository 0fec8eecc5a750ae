#include "harness/operations/diagnosis.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/operations/comparison.hpp"
#include "references/tensor_core.hpp"

namespace ulpgate::harness::operations {
namespace {

// Whether the failing row, and an even sample of the others, are what this question expects.
bool accounts_for(const Question& question, std::span<const double> outputs, std::int64_t failing_row) {
  const Expectation expectation = expectation_for(question);
  const std::int64_t rows = question.operands[0].rows();
  const std::int64_t width = std::ssize(outputs) / rows;
  const Format format = format_of(question.problem.result);
  // A kernel that ignores a tail may leave anything in the outputs there.
  const bool has_own_tail =
      question.problem.operation->output_axes == "rn" && question.problem.kind() != Kind::cumsum;
  const std::int64_t compared = width - (has_own_tail ? question.flaw.terms_dropped : 0);
  std::vector<Expected> expected(width);
  const auto fits = [&](std::int64_t row) {
    if (!expectation(row, expected) && row == failing_row) return false;
    for (std::int64_t i = 0; i < compared; ++i) {
      if (share_of_bound(expected[i], outputs[row * width + i], format) > 1) return false;
    }
    return true;
  };
  if (!fits(failing_row)) return false;
  for (std::int64_t row = 0; row < rows; row += 1 + rows / 64) {
    if (!fits(row)) return false;
  }
  return true;
}

}  // namespace

std::string explain_by_flaw(const Problem& problem, const Operands& operands, std::span<const double> outputs,
                            const budgets::Arithmetic& declared, std::int64_t failing_row) {
  const auto explains = [&](const Flaw& flaw) {
    return accounts_for({problem, operands, {declared, problem}, flaw}, outputs, failing_row);
  };
  if (problem.causal && explains({.keys_ahead = 1}))
    return "its causal mask is off by one: a query sees the next key";
  // The first query would then see no key at all, so the last one is asked about.
  if (problem.causal && accounts_for({problem, operands, {declared, problem}, {.keys_ahead = -1}}, outputs,
                                     operands[0].rows() - 1))
    return "its causal mask is off by one: a query does not see its own key";
  if (problem.operation->is_a_norm() && explains({.is_unbiased = true}))
    return "it divides its squares by n - 1, and not by n";
  const std::int64_t terms = problem.terms_in(operands);
  std::set<std::int64_t> tails{1};
  for (std::int64_t block = 2; block < terms; block *= 2) tails.insert({terms % block, terms - block});
  const char* term = problem.kind() == Kind::attention ? "key" : "term";
  for (const std::int64_t tail : tails) {
    if (tail == 0 || tail == terms || !explains({.terms_dropped = tail})) continue;
    return tail == 1 ? fmt::format("it ignores the last {} of {}", term, terms)
                     : fmt::format("it ignores the last {} {}s of {}", tail, term, terms);
  }
  return "";
}

std::string explain_by_options(const Problem& problem, const Operands& operands,
                               std::span<const double> outputs, const budgets::Arithmetic& declared,
                               std::int64_t failing_row) {
  const auto explains = [&](const budgets::Arithmetic& weaker) {
    return accounts_for({problem, operands, {weaker, problem}}, outputs, failing_row);
  };
  for (const double eps : {1e-5, 1e-6, 1e-8, 1e-12, 0.0}) {
    Problem other = problem;
    other.eps = eps;
    if (problem.operation->is_a_norm() &&
        accounts_for({other, operands, {declared, other}}, outputs, failing_row))
      return fmt::format("its results are those of eps={:g}, and it is held to eps={:g}", eps, problem.eps);
  }
  const bool multiplies = problem.operation->multiplies_matrices();
  budgets::Arithmetic weaker = declared;
  weaker.truncating = true;
  if (multiplies && !declared.truncating && explains(weaker))
    return "its additions drop bits, as a tensor core's do; if that is meant, declare truncating";
  const int own_bits = format_of(problem.types[0]).precision;
  for (const auto& [bits, holder] :
       {std::pair(24, "f32"), {14, "the 14 bits of Hopper's fp8 sums"}, {11, "f16"}, {8, "bf16"}}) {
    const bool is_likely = bits == 14 ? own_bits < 8 : own_bits > 11 || bits == own_bits;
    if (!is_likely || bits >= declared.accumulator_bits) continue;
    weaker = declared;
    weaker.input_bits = bits;
    weaker.truncating = multiplies && bits <= 11;
    // The size of an error is all the evidence, and a small mistake has the same.
    const auto as_if = [](const std::string& what, const std::string& declaration) {
      return fmt::format(
          "its error is of the size that comes from {}. A slightly wrong constant or count looks the same, "
          "so declare {} only if the kernel does that",
          what, declaration);
    };
    if (multiplies && bits < own_bits && explains(weaker))
      return as_if(fmt::format("rounding the inputs to {} bits ({})", bits, bits == 11 ? "TF32" : holder),
                   fmt::format("input_bits={}", bits));
    weaker = declared;
    weaker.intermediate_bits = bits;
    if (bits != 14 && explains(weaker)) {
      return as_if(fmt::format("keeping some step in {}", holder),
                   fmt::format("intermediate_bits={0}, or for a sum accumulator_bits={0},", bits));
    }
    weaker = declared;
    weaker.accumulator_bits = bits;
    if (explains(weaker))
      return as_if(fmt::format("keeping a partial sum in {}", holder),
                   fmt::format("accumulator_bits={}", bits));
  }
  return "";
}

std::optional<std::vector<std::string_view>> tensor_cores_that_match(const Problem& problem,
                                                                     const Operands& operands,
                                                                     std::span<const double> outputs) {
  const Type type = problem.types[0];
  const bool are_alike = type == problem.types[1] || (!is_real(type) && !is_real(problem.types[1]));
  if (!are_alike || problem.scales != Scales::none) return std::nullopt;
  const Array& a = operands[0];
  const Array& b = operands[1];
  const Format format = format_of(problem.result);
  const std::int64_t samples = std::min<std::int64_t>(std::ssize(outputs), 64);
  std::vector<std::string_view> names;
  bool can_tell = false;
  for (const references::TensorCore& core : references::tensor_cores_for(type)) {
    std::vector<double> column(a.width());
    std::int64_t equal = 0;
    std::int64_t inexact = 0;
    // Most kernels differ from a model at once.
    for (std::int64_t sample = 0; sample < samples && (equal == sample || inexact < 16); ++sample) {
      const std::int64_t index = sample * std::ssize(outputs) / samples;
      for (std::int64_t i = 0; i < a.width(); ++i) column[i] = b.row(i)[index % b.width()];
      const double sum = tensor_core_dot(core, type, a.row(index / b.width()), problem.types[1], column, 0);
      const double modelled = decode(format, round_to(format, sum));
      equal += modelled == outputs[index] ? 1 : 0;
      inexact += modelled != 0 ? 1 : 0;
    }
    can_tell = can_tell || inexact >= 16;
    if (equal == samples && inexact >= 16) names.push_back(core.name);
  }
  return can_tell ? std::optional(names) : std::nullopt;
}

}  // namespace ulpgate::harness::operations
