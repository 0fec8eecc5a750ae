#include "harness/mma/model_comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <cstring>
#include <mutex>

#include "harness/backend/memory_pool.hpp"
#include "harness/compare/conclusion.hpp"
#include "harness/mma/operands.hpp"
#include "harness/runner.hpp"
#include "harness/tensor/result_builder.hpp"
#include "numbers/names.hpp"
#include "references/values.hpp"

namespace ulpgate::harness::mma {
namespace {

using references::dots_at_once;
using references::TensorCoreFactors;

// A call has 2^18 dot products, so full effort has 2^30.
constexpr std::int64_t calls_at(Effort effort) { return effort == Effort::quick ? kinds_of_data : 4096; }

// One call at a time is in the kernel, while other threads copy or compare.
class InstructionCaller {
 public:
  InstructionCaller(const Backend& backend, const Kernel& kernel, Type factors)
      : backend_(backend), kernel_(kernel), factors_(factors) {}

  // It adds the inputs to their digest.
  std::vector<std::uint32_t> call(const Operands& operands, Bits& input_digest) {
    const std::size_t size = size_of(factors_);
    const std::size_t b_start = operands.a.size() * size;
    const std::size_t c_start = b_start + operands.b.size() * size;
    const std::size_t sum_bytes = operands.c.size() * sizeof(float);
    // Each factor is stored whole, which is quicker than storing part of it, and the next overwrites its
    // zeros.
    std::vector<std::byte> factors(c_start + sizeof(Bits));
    for (std::byte* next = factors.data(); const std::vector<Bits>* side : {&operands.a, &operands.b}) {
      for (const Bits& factor : *side) std::memcpy(std::exchange(next, next + size), &factor, sizeof factor);
    }
    input_digest = XXH3_64bits_withSeed(operands.c.data(), sum_bytes, XXH3_64bits(factors.data(), c_start));

    std::vector<std::uint32_t> results(operands.c.size(), description_of(Type::f32).guard);
    const std::shared_ptr<std::byte> memory = pool_.take(backend_, c_start + 2 * sum_bytes);
    std::byte* const d = memory.get() + c_start + sum_bytes;
    backend_.upload(memory.get(), factors.data(), c_start);
    backend_.upload(memory.get() + c_start, operands.c.data(), sum_bytes);
    backend_.upload(d, results.data(), sum_bytes);
    const auto matrix = [](std::byte* data, Type type, std::int64_t rows, std::int64_t columns) {
      return ulpgate_view{data, type_code(type), 2, {rows, columns}, {columns, 1}};
    };
    {
      const std::scoped_lock lock(calling_);
      kernel_({{matrix(memory.get(), factors_, Operands::rows, operands.terms),
                matrix(memory.get() + b_start, factors_, Operands::columns, operands.terms),
                matrix(memory.get() + c_start, Type::f32, Operands::rows, Operands::columns)}},
              {{matrix(d, Type::f32, Operands::rows, Operands::columns)}});
    }
    backend_.download(results.data(), d, sum_bytes);
    return results;
  }

 private:
  const Backend& backend_;
  const Kernel& kernel_;
  Type factors_;
  MemoryPool pool_;
  std::mutex calling_;
};

// As `decode`, but with no branch for the random signs and sizes to mislead.
double decode_finite(Format format, Bits bits) {
  const auto size = static_cast<int>(format.unsigned_part(bits));
  const int binade = std::max(size >> (format.precision - 1), 1) - 1;
  const double value = (size - (binade << (format.precision - 1))) *
                       power_of_two(format.emin() + binade - format.precision + 1);
  return bit_cast<double>(bit_cast<Bits>(value) | bits >> (format.width() - 1) << 63);
}

// `count` rows of a, or columns of b, from the `first` on, term after term.
std::vector<double> decoded(Type type, const std::vector<Bits>& side, std::int64_t terms, std::int64_t first,
                            std::int64_t count) {
  const Format format = format_of(type);
  std::vector<double> values(terms * count);
  references::with_vectors([=, encodings = &side[first * terms], written = values.data()] {
    for (std::int64_t term = 0; term < terms; ++term) {
      for (std::int64_t i = 0; i < count; ++i)
        written[term * count + i] = decode_finite(format, encodings[i * terms + term]);
    }
  });
  return values;
}

void judge_difference(const Operands& operands, Type factors, std::int64_t index, Bits got, float modelled,
                      const Rule& rule, Tally& tally) {
  constexpr Format format = format_of(Type::f32);
  const Bits expected = bit_cast<std::uint32_t>(modelled);
  const Error error = got == description_of(Type::f32).guard
                          ? Error{Mismatch::unwritten}
                          : measure(format, got, exactly(modelled), expected);
  const Judgement judgement = verdict_on(rule, error, {0, decode(format, got), modelled});
  tally.add(judgement);
  if (!tally.worst.empty() && (judgement.verdict != Verdict::fail || tally.worst[0].verdict == "fail"))
    return;

  const std::int64_t row = index / Operands::columns;
  const std::int64_t column = index % Operands::columns;
  reports::Sample& sample = *tally.worst.emplace(tally.worst.begin());
  sample.args = sample.eval_args = {std::to_string(row), std::to_string(column)};
  sample.got = value_text(Type::f32, got);
  sample.expected = sample.exact = value_text(Type::f32, expected);
  sample.verdict = verdict_names.at(static_cast<std::size_t>(judgement.verdict));
  if (error.mismatch != Mismatch::none) sample.mismatch = name_of(error.mismatch);
  sample.ulp = error.ulp;
  sample.steps = error.steps;
  sample.absolute = error.absolute;
  sample.bound = 0;
  sample.check =
      fmt::format("the model, with {}: a = {:a}; b = {:a}; c = {:a}", operands.kind,
                  fmt::join(decoded(factors, operands.a, operands.terms, row, 1), " "),
                  fmt::join(decoded(factors, operands.b, operands.terms, column, 1), " "), operands.c[index]);
}

Tally compare_with_model(const references::TensorCore& core, Type factors, const Operands& operands,
                         const std::vector<std::uint32_t>& results, const Rule& rule) {
  std::vector<TensorCoreFactors> panels;
  for (std::int64_t column = 0; column < Operands::columns; column += dots_at_once)
    panels.emplace_back(factors, decoded(factors, operands.b, operands.terms, column, dots_at_once));
  // A panel serves this many rows while it is in the processor's nearest cache.
  constexpr std::int64_t rows_at_once = 16;
  static_assert(Operands::rows % rows_at_once == 0 && Operands::columns % dots_at_once == 0);
  std::vector<float> modelled(rows_at_once * Operands::columns);
  Tally tally;
  std::uint64_t equal = results.size();
  for (std::int64_t first_row = 0; first_row < Operands::rows; first_row += rows_at_once) {
    std::vector<TensorCoreFactors> rows;
    for (std::int64_t row = first_row; row < first_row + rows_at_once; ++row)
      rows.emplace_back(factors, decoded(factors, operands.a, operands.terms, row, 1));
    const std::size_t first = first_row * Operands::columns;
    for (std::size_t panel = 0; panel < panels.size(); ++panel) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::size_t place = row * Operands::columns + panel * dots_at_once;
        tensor_core_dots(core, rows[row], panels[panel],
                         std::span(operands.c).subspan(first + place).first<dots_at_once>(),
                         std::span(modelled).subspan(place).first<dots_at_once>());
      }
    }
    if (std::memcmp(&results[first], modelled.data(), modelled.size() * sizeof(float)) == 0) continue;
    for (std::size_t i = 0; i < modelled.size(); ++i) {
      if (results[first + i] == bit_cast<std::uint32_t>(modelled[i])) continue;
      --equal;
      judge_difference(operands, factors, static_cast<std::int64_t>(first + i), results[first + i],
                       modelled[i], rule, tally);
    }
  }
  tally.add(verdict_on(rule, {}, {0, not_a_number}), equal);
  return tally;
}

}  // namespace

reports::CaseResult ModelComparison::run(Runner& runner, const Case& subject, const Kernel& kernel,
                                         const Request& request) const {
  const int capability = runner.backend().device_facts().capability;
  const references::TensorCore* core = tensor_core_of(capability, instruction_, factors_);
  if (core != nullptr) return run_against(*core, runner.backend(), subject, kernel, request);
  return reports::without_figures(
      subject.id, reports::NotRunCause::unsupported,
      fmt::format("sm_{} lacks this instruction, or ulpgate has no model of it there", capability));
}

reports::CaseResult ModelComparison::run_against(const references::TensorCore& core, const Backend& backend,
                                                 const Case& subject, const Kernel& kernel,
                                                 const Request& request) const {
  const tensor::Noise noise{Random(request.seed, subject.inputs_id, Purpose::samples).bits()};
  InstructionCaller caller(backend, kernel, factors_);
  std::vector<tensor::TensorResultBuilder> calls(calls_at(request.effort));
  tensor::in_pieces(std::ssize(calls), 1, [&](std::int64_t number, std::int64_t /*end*/) {
    tensor::TensorResultBuilder& found = calls[number];
    const Operands operands = operands_of_call(factors_, number, noise);
    const std::vector<std::uint32_t> results = caller.call(operands, found.input_digest);
    const budgets::Region region = tensor::region_for(request.budget, operands.terms);
    found.regions[region] =
        compare_with_model(core, factors_, operands, results, request.budget.rule_for(region));
    found.exact_digest = XXH3_64bits(results.data(), results.size() * sizeof results[0]);
    found.tensor.most_terms = operands.terms;
  });

  tensor::TensorResultBuilder total;
  for (const tensor::TensorResultBuilder& call : calls) total.merge(call);
  total.tensor.shapes = 1;
  total.tensor.covered = 1;
  reports::CaseResult result = total.conclude(subject.id, Type::f32, request.budget);
  result.tensor->probes = {fmt::format("held to the model of {}", core.name)};
  return result;
}

}  // namespace ulpgate::harness::mma
