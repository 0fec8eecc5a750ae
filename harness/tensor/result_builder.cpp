#include "harness/tensor/result_builder.hpp"

#include <fmt/format.h>

#include "harness/compare/conclusion.hpp"

namespace ulpgate::harness::tensor {

budgets::Region region_for(const budgets::Budget& budget, std::int64_t terms, std::int64_t elements) {
  return budget.region_of(
      {Type::f64, 2, {Type::f64, Type::f64}},
      {bit_cast<Bits>(static_cast<double>(terms)), bit_cast<Bits>(static_cast<double>(elements))});
}

BudgetEntries terms_in(const budgets::Budget& budget, budgets::Region region) {
  const auto entry_at = [&](int place) {
    return place == budgets::Region::none ? budgets::Entry{} : budget.entries[place];
  };
  return {entry_at(region.promise), entry_at(region.known_failure)};
}

void TensorResultBuilder::merge(const TensorResultBuilder& other) {
  for (const auto& [region, tally] : other.regions) add_to(regions[region], tally);
  broken_guards += other.broken_guards;
  vacuous += other.vacuous;
  breaks_promise_to_repeat |= other.breaks_promise_to_repeat;
  transform_loses_bits |= other.transform_loses_bits;
  for (const auto digest : {&TensorResultBuilder::exact_digest, &TensorResultBuilder::rounded_digest,
                            &TensorResultBuilder::input_digest})
    this->*digest = scramble(this->*digest + other.*digest + 1);
  probed.lower_to(other.probed);
  tensor.shapes += other.tensor.shapes;
  tensor.most_terms = std::max(tensor.most_terms, other.tensor.most_terms);
  tensor.bound_share = std::max(tensor.bound_share, other.tensor.bound_share);
  if (other.tensor.repeatable)
    tensor.repeatable = *other.tensor.repeatable && tensor.repeatable.value_or(true);
  if (other.positions == 0) return;
  tensor.covered =
      (tensor.covered * positions + other.tensor.covered * other.positions) / (positions + other.positions);
  positions += other.positions;
}

reports::CaseResult TensorResultBuilder::conclude(const std::string& id, Type type,
                                                  const budgets::Budget& budget) const {
  Tally total;
  for (const auto& [region, tally] : regions) add_to(total, tally);
  reports::CaseResult result = conclusion(id, budget, {regions, total.worst, broken_guards});
  result.digest = fmt::format("{:016x}", exact_digest);
  result.input_digest = fmt::format("{:016x}", input_digest);
  result.certified = result.figures.inputs;
  reports::Tensor& summary = result.tensor.emplace(tensor);
  if (summary.repeatable) summary.rounded_digest = fmt::format("{:016x}", rounded_digest);
  if (probed.inputs.is_exact) summary.input_bits = probed.inputs.bits;
  if (probed.accumulator.is_exact) summary.accumulator_bits = probed.accumulator.bits;
  summary.probes = probed.in_words(type);
  result.observations.breaks_promise_to_repeat = breaks_promise_to_repeat;
  result.observations.transform_loses_bits = transform_loses_bits;
  result.observations.outputs_with_vacuous_bound = vacuous;
  return result;
}

}  // namespace ulpgate::harness::tensor
