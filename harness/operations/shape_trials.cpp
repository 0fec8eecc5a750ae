#include "harness/operations/shape_trials.hpp"

#include <fmt/format.h>

#include <cstring>

#include "harness/operations/diagnosis.hpp"

namespace ulpgate::harness::operations {
namespace {

constexpr std::int64_t work_of_a_call = 1 << 12;

// Both ends, and where an index of 31 or 32 bits runs out, in the first operand or in the output.
Shape places_to_try(const Operation& operation, const Shape& shape) {
  std::set<std::int64_t> places{0, shape[0] / 2, shape[0] - 1};
  for (const std::string_view axes : {operation.operands[0].axes, operation.output_axes}) {
    const std::int64_t length = elements_in(operation.shape_of(axes, shape)) / shape[0];
    for (const int bits : {31, 32})
      places.insert(std::min(shape[0] - 1, (std::int64_t{1} << bits) / length + 1));
  }
  return {places.begin(), places.end()};
}

budgets::Region region_of_shape(const budgets::Budget& budget, const Operation& operation,
                                const Shape& shape) {
  return tensor::region_for(budget, operation.terms_in(shape),
                            elements_in(operation.shape_of(operation.operands[0].axes, shape)));
}

// The selftest moves one output just past its bound, which is known only here.
void push_past_bound(const Question& question, std::vector<double>& outputs) {
  std::vector<Expected> expected(outputs.size() / question.operands[0].rows());
  expectation_for(question)(0, expected);
  const Format format = format_of(question.problem.result);
  const double farthest = expected[0].truth.head + expected[0].error;
  if (is_finite(farthest))
    outputs[0] = decode(format, format.at_rank(format.rank(round_to(format, farthest)) + 2));
}

}  // namespace

ShapeTrials::ShapeTrials(const Bench& bench, Shape shape, std::int64_t spare_work, tensor::Noise noise,
                         Coverage coverage)
    : bench_(bench),
      problem_(bench.specification.problem),
      shape_(std::move(shape)),
      held_(shape_),
      region_(region_of_shape(bench.budget, *problem_.operation, shape_)),
      entries_(tensor::terms_in(bench.budget, region_)),
      precision_(declared(), problem_),
      noise_(noise) {
  const Operation& operation = *problem_.operation;
  if (coverage == Coverage::few_places || !fits_the_host(operation, shape_)) {
    places_ = places_to_try(operation, shape_);
    held_[0] = std::ssize(places_);
  }
  const std::int64_t calls = spare_work / (work_of(operation, shape_) + work_of_a_call);
  runs_ = runs_for(problem_, precision_, held_, false, calls, noise_);
  peaks_ = runs_for(problem_, precision_, held_, true, calls, noise_);
  rounds_ = std::clamp<std::int64_t>(calls / 8 / std::ssize(data_kinds_for(operation.kind)), 1, 16);
  findings.region = region_;
  findings.lower_precision = lower_precision_for(precision_);
}

Operands ShapeTrials::operands_for(const Trial& trial) const {
  const tensor::Noise noise =
      noise_.split(trial.data).split(trial.number).split(static_cast<Bits>(trial.layout));
  const DataKind& kind = data_kinds_for(problem_.kind())[trial.data];
  DataWriter writer(problem_, precision_, held_, kind.role == DataRole::peaks ? peaks_ : runs_, trial.number,
                    noise);
  if (!kind.write(writer)) return {};
  const auto has_specials = [](const Array& array) { return !std::ranges::all_of(array.values, is_finite); };
  if (bench_.specification.only_finite && std::ranges::any_of(writer.operands, has_specials)) return {};
  // A tensor core's model needs factors that TF32 holds, since libraries differ in how they round them.
  if (kind.role == DataRole::cancelling && problem_.types[0] == Type::f32 && precision_.input_bits < 24) {
    for (Array& factor : std::span(writer.operands).first(2)) {
      for (double& value : factor.values) value = rounded_to_bits(value, 11);
    }
  }
  return std::move(writer.operands);
}

CallOutput ShapeTrials::call(const Operands& operands, Layout layout) const {
  if (bench_.stop.stop_requested()) throw Stopped();
  return is_judged_whole() ? bench_.caller.call(operands, layout)
                           : bench_.caller.call_at_places(operands, layout, shape_[0], places_,
                                                          bench_.specification.only_finite);
}

CallComparison ShapeTrials::compare(const Operands& operands, const CallOutput& output, bool in_ulps) const {
  return compare_call(problem_, operands, output.values, entries_, in_ulps, bench_.stop);
}

CallOutput ShapeTrials::attempt(const Trial& trial, const Operands& operands, const std::string& data,
                                bool in_ulps) {
  CallOutput output = call(operands, trial.layout);
  if (bench_.mutation == Mutation::past_limit)
    push_past_bound({problem_, operands, precision_}, output.values);
  CallComparison comparison = compare(operands, output, in_ulps);
  Shape output_shape = problem_.output_shape(operands);
  const std::int64_t length = elements_in(output_shape) / output_shape[0];
  for (std::optional<Element>* element : {&comparison.failed, &comparison.excused, &comparison.worst}) {
    if (*element && !is_judged_whole())
      (*element)->index = places_[(*element)->index / length] * length + (*element)->index % length;
  }
  output_shape[0] = shape_[0];
  const std::string_view layout = layout_names.at(static_cast<std::size_t>(trial.layout));
  findings.add(comparison, problem_, output_shape,
               fmt::format("{} of {}{}, with {}", problem_.operation->name, shape_text(shape_),
                           trial.layout == Layout::contiguous ? "" : fmt::format(", {}", layout), data));
  findings.terms = runs_.terms;
  findings.builder.broken_guards += output.broken_guards;
  findings.builder.input_digest = scramble(findings.builder.input_digest + output.input_digest + 1);
  has_answered_ = true;
  if (comparison.failed) failed.push_back(trial);
  return output;
}

// A kernel may say that it lacks a layout, or a shape. It may not pick and choose among data.
std::optional<CallOutput> ShapeTrials::attempt_unless_declined(const Trial& trial, const Operands& operands) {
  const DataKind& kind = data_kinds_for(problem_.kind())[trial.data];
  try {
    return attempt(trial, operands, kind.text, kind.role == DataRole::positive);
  } catch (const Refusal& refusal) {
    if (refusal.status != ULPGATE_UNSUPPORTED || !has_answered_) throw;
    if (trial.layout == bench_.specification.layouts.front()) throw Refusal(refusal.what(), ULPGATE_FAULT);
    declined_layouts.insert(trial.layout);
    return std::nullopt;
  }
}

void ShapeTrials::note_what_data_show(DataRole role, const Operands& operands, const CallOutput& output) {
  // The rows of our own data are alike, but that those which visit every position have the last one at an
  // end.
  constexpr std::int64_t telling_rows = 32;
  findings.strength.try_on(problem_, operands, precision_, telling_rows);
  double& covered = findings.builder.tensor.covered;
  if (role == DataRole::runs && findings.strength.catches_dropped_term) covered = runs_.covered();
  if (role == DataRole::peaks) covered = std::min(covered, peaks_.covered());
  if (role == DataRole::cancelling && (problem_.types[0] != Type::f32 || precision_.input_bits < 24))
    matching_tensor_cores = tensor_cores_that_match(problem_, operands, output.values);
}

void ShapeTrials::repeat(const Trial& trial, const Operands& operands, const CallOutput& first) {
  const std::vector<double> again = call(operands, trial.layout).values;
  const bool repeats = std::memcmp(again.data(), first.values.data(), again.size() * sizeof(double)) == 0;
  findings.builder.tensor.repeatable = repeats;
  findings.builder.breaks_promise_to_repeat = declared().repeatable && !repeats;
  // Other bits must keep to the bound too. Only what breaks it is counted, so that luck changes no total.
  if (const CallComparison second = repeats ? CallComparison() : compare(operands, {again}); second.failed) {
    findings.add(second, problem_, problem_.output_shape(operands),
                 fmt::format("{} of {}, with {}, in a second call", problem_.operation->name,
                             shape_text(shape_), data_kinds_for(problem_.kind())[trial.data].text));
  }
}

void ShapeTrials::try_data(std::size_t data, std::int64_t number) {
  const DataRole role = data_kinds_for(problem_.kind())[data].role;
  const std::vector<Layout>& layouts = bench_.specification.layouts;
  const bool in_each_layout = role == DataRole::plain && number == 0 && is_judged_whole();
  for (const Layout layout : std::span(layouts).first(in_each_layout ? layouts.size() : 1)) {
    const Trial trial{data, number, layout};
    const Operands operands = operands_for(trial);
    if (operands.empty()) return;
    const std::optional<CallOutput> output = attempt_unless_declined(trial, operands);
    if (!output || number != 0 || layout != layouts.front()) continue;
    note_what_data_show(role, operands, *output);
    if (in_each_layout) repeat(trial, operands, *output);
  }
}

void ShapeTrials::run() {
  const std::span<const DataKind> kinds = data_kinds_for(problem_.kind());
  // A call that is judged at a few places is costly, and is there for its indices.
  for (std::size_t data = 0; data < (is_judged_whole() ? kinds.size() : plain_data + 1); ++data) {
    const DataRole role = kinds[data].role;
    const std::int64_t calls = !is_judged_whole()        ? 1
                               : role == DataRole::runs  ? runs_.calls
                               : role == DataRole::peaks ? peaks_.calls
                                                         : rounds_;
    for (std::int64_t number = 0; number < calls; ++number) try_data(data, number);
  }
  if (!is_judged_whole()) findings.builder.tensor.covered = 0;
}

void ShapeTrials::run_on(const Operands& operands) {
  for (const Layout layout : bench_.specification.layouts)
    attempt({0, 0, layout}, operands, "the saved input", true);
  findings.strength.try_on(problem_, operands, precision_);
}

}  // namespace ulpgate::harness::operations
