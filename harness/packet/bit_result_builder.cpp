#include "harness/packet/bit_result_builder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/packet/bit_arguments.hpp"
#include "numbers/names.hpp"
#include "screens/digest.hpp"

namespace ulpgate::harness::packet {
namespace {

constexpr std::size_t kept_samples = 3;

budgets::Region region_of(const budgets::Budget& budget, const Element& element, Point source) {
  const auto has_range = [](const budgets::Entry& entry) { return !entry.ranges.empty(); };
  if (std::ranges::none_of(budget.entries, has_range)) return budget.region_of({}, {});
  Signature doubles{Type::f64, max_arity, {}};
  doubles.arguments.fill(Type::f64);
  for (Bits& operand : source) operand = bit_cast<Bits>(element.value(operand));
  return budget.region_of(doubles, source);
}

reports::Sample to_sample(const BitRule& rule, const Shape& shape, const PacketOperands& row,
                          const RowOutcome& outcome, const Judgement& judgement) {
  std::vector<std::string> got;
  std::vector<std::string> expected;
  for (std::size_t i = 0; i < outcome.wanted.size(); ++i) {
    if (outcome.wanted[i].kind != ExpectedElement::Requirement::value) continue;
    got.push_back(shape.to.text(outcome.got[i]));
    expected.push_back(shape.to.text(outcome.wanted[i].bits));
  }
  // With no lane to show, the number of elements that were written.
  if (got.empty()) {
    got = {std::to_string(outcome.broken_guards)};
    expected = {"0"};
  }
  reports::Sample sample;
  for (const Bits value : row) sample.args.push_back(shape.from.text(value));
  sample.eval_args = sample.args;
  for (const std::string& word : setting_words(rule, shape)) sample.eval_args.push_back(word);
  sample.got = fmt::format("{}", fmt::join(got, " "));
  sample.expected = fmt::format("{}", fmt::join(expected, " "));
  sample.verdict = verdict_names.at(static_cast<std::size_t>(judgement.verdict));
  if (judgement.error.mismatch != Mismatch::none) sample.mismatch = name_of(judgement.error.mismatch);
  sample.ulp = judgement.error.ulp;
  sample.steps = judgement.error.steps;
  sample.absolute = judgement.error.absolute;
  return sample;
}

// Keeps the first few rows of the gravest verdict, which is the greatest since no bit rule is undecided.
// A sample is made only if it may be kept.
template <class MakeSample>
void keep_if_among_worst(std::vector<reports::Sample>& worst, Verdict verdict, const MakeSample& make) {
  if (!worst.empty()) {
    if (verdict <= Verdict::unbounded) return;
    const auto gravest =
        static_cast<Verdict>(std::ranges::find(verdict_names, worst.front().verdict) - verdict_names.begin());
    if (verdict < gravest || (verdict == gravest && worst.size() == kept_samples)) return;
    if (verdict > gravest) worst.clear();
  }
  reports::Sample sample = make();
  if (worst.empty() || worst.back().eval_args != sample.eval_args) worst.push_back(std::move(sample));
}

}  // namespace

Judgement BitResultBuilder::judge(const Shape& shape, const PacketOperands& row,
                                  const ExpectedElement& wanted, Bits got, const Rule& limits) const {
  const Element& element = shape.to;
  Error error{Mismatch::bits};
  if (got == poison_for(element, wanted)) {
    error.mismatch = Mismatch::unwritten;
  } else if (got == wanted.bits || (rule_.by_value && element.is_nan(got) && element.is_nan(wanted.bits)) ||
             (rule_.also_accepts != nullptr && rule_.also_accepts(shape, row, wanted, got))) {
    return verdict_on(limits, {}, {});
  } else if (rule_.by_value && element.real) {
    error = measure(element.format(), got, exactly(element.value(wanted.bits)));
  }
  return verdict_on(limits, error,
                    {shape.from.value(wanted.source[0]), element.value(got), element.value(wanted.bits)});
}

void BitResultBuilder::add(const Shape& shape, const PacketOperands& row, const RowOutcome& outcome) {
  Bits key = 0;
  for (const int part : {shape.shift, shape.count, shape.offset, shape.stride})
    key = scramble(key + part + 1);
  for (const Bits value : row) key = scramble(key + value + 1);
  input_digest_ += key;

  const auto keep = [&](std::vector<reports::Sample>& worst, const Judgement& judgement) {
    keep_if_among_worst(worst, judgement.verdict,
                        [&] { return to_sample(rule_, shape, row, outcome, judgement); });
  };
  for (std::size_t i = 0; i < outcome.wanted.size(); ++i) {
    const ExpectedElement& wanted = outcome.wanted[i];
    if (wanted.kind != ExpectedElement::Requirement::value) continue;
    const Bits got = outcome.got[i];
    const bool any_nan = rule_.by_value && shape.to.is_nan(got);
    digest_ += scramble(scramble(key + i) ^ (any_nan ? shape.to.format().quiet_nan() : got));

    const budgets::Region region = region_of(budget_, shape.from, wanted.source);
    const Judgement judgement = judge(shape, row, wanted, got, budget_.rule_for(region));
    Tally& tally = tallies_.regions[region];
    tally.add(judgement);
    keep(tally.worst, judgement);
    keep(tallies_.worst, judgement);
  }
  if (outcome.broken_guards == 0) return;
  tallies_.broken_guards += outcome.broken_guards;
  keep(tallies_.worst, {Verdict::fail, {Mismatch::overrun}});
}

reports::CaseResult BitResultBuilder::conclude(const std::string& id) const {
  reports::CaseResult result = conclusion(id, budget_, tallies_);
  result.digest = fmt::format("{:016x}", digest_);
  result.input_digest = fmt::format("{:016x}", input_digest_);
  return result;
}

}  // namespace ulpgate::harness::packet
