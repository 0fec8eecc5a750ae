#include "harness/tensor/past_32_bits.hpp"

#include <fmt/format.h>

#include <cmath>
#include "harness/runner.hpp"
#include "harness/tensor/pattern_result.hpp"
#include "harness/tensor/result_builder.hpp"
#include "screens/poison.hpp"

namespace ulpgate::harness::tensor {

reports::CaseResult Past32Bits::run(Runner& runner, const Case& subject, const Kernel& kernel,
                                    const Request& request) const {
  if (runner.backend().emulator() != nullptr) return too_large_to_emulate(subject.id);
  if (request.effort == Effort::quick) return for_full_effort(subject.id);
  try {
    return run_checks(runner.backend(), subject, kernel, request.budget);
  } catch (const Refusal& refusal) {
    if (refusal.status != ULPGATE_OUT_OF_MEMORY) throw;
    return short_of_memory(runner.backend(), subject.id,
                           arrays() * length_ * static_cast<std::int64_t>(size_of(subject.signature.result)));
  }
}

reports::CaseResult SumPast32Bits::run_checks(const Backend& backend, const Case& subject,
                                              const Kernel& kernel, const budgets::Budget& budget) const {
  constexpr std::int64_t period = 1021;
  const Type type = subject.signature.result;
  const Format format = format_of(type);
  const std::int64_t below = std::min(length(), std::int64_t{1} << 32);
  const std::int64_t ones = (below + period - 1) / period;
  const auto exact = static_cast<double>(ones + 3 * (length() - below));

  const Guarded input(backend, size_of(type), length(), guard_value(type));
  const Guarded output(backend, size_of(type), 1, guard_value(type));
  input.fill({round_to(format, 1.0), 0, period, round_to(format, 3.0)});
  const std::int64_t column_major = 0;
  kernel({{{input.at(0), type_code(type), 2, {length(), 1}, {1, length()}}}},
         {{{output.at(0), type_code(type), 0, {}, {}}}}, {{{"row_major", ULPGATE_I64, 1, &column_major}}});
  Bits got = 0;
  backend.download(&got, output.at(0), size_of(type));

  TensorResultBuilder builder;
  const budgets::Region region = region_for(budget, length());
  const Problem problem = reduction(Combine::sum, NanRule::kept, Layout::column_major, {length(), 1}, {0, 1});
  const Trial trial{TrialKind::exact,        fmt::format("1 at every {}st term and 3 past 2^32", period),
                    ones + length() - below, 2,
                    std::ilogb(exact) + 1,   false};
  builder.regions[region] =
      judge_alone(got, {exact, 0, exact}, problem, type, terms_in(budget, region), trial).tally;
  builder.broken_guards = output.broken_guards();
  builder.exact_digest = scramble(got);
  builder.input_digest = scramble(length());
  builder.tensor.shapes = 1;
  builder.tensor.most_terms = length();
  builder.tensor.covered = static_cast<double>(ones + length() - below) / static_cast<double>(length());
  return builder.conclude(subject.id, type, budget);
}

reports::CaseResult AbsPast32Bits::run_checks(const Backend& backend, const Case& subject,
                                              const Kernel& kernel, const budgets::Budget& budget) const {
  const Type type = subject.signature.result;
  const Format format = format_of(type);
  // Normal numbers under 2.
  const Bits varied = format.sign_bit() / 2 - 1;
  const Guarded input(backend, size_of(type), length(), guard_value(type));
  const Guarded output(backend, size_of(type), length(), guard_value(type));
  input.fill({format.sign_bit() | format.min_normal(), varied});
  kernel({{vector_view(input.at(0), type_code(type), length())}},
         {{vector_view(output.at(0), type_code(type), length())}});
  return result_of_pattern(subject, budget, output, {format.min_normal(), varied});
}

}  // namespace ulpgate::harness::tensor
