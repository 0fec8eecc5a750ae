#include "harness/operations/procedure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>

#include "harness/operations/array_files.hpp"
#include "harness/operations/failure.hpp"
#include "harness/runner.hpp"
#include "harness/tensor/checks.hpp"
#include "harness/tensor/guarded.hpp"

namespace ulpgate::harness::operations {
namespace {

// Shared among the shapes, for the calls that visit every position and for more rounds of random data.
constexpr std::int64_t spare_work_at(Effort effort) {
  return std::int64_t{1} << (effort == Effort::quick ? 25 : 29);
}
// Larger shapes are tried one at a time, to bound the memory in use.
constexpr std::int64_t most_work_side_by_side = 1 << 20;
// The emulator takes about a second over a shape with this much.
constexpr std::int64_t most_work_to_emulate = 1 << 13;

// A glob in a budget file may give such a case a limit in ulps, which cannot hold it.
budgets::Budget with_arithmetic_everywhere(budgets::Budget budget, const budgets::Entry& usual,
                                           std::vector<std::string>& warnings) {
  for (budgets::Entry& entry : budget.entries) {
    if (entry.is_known_failure()) continue;
    // A file may vary the arithmetic over ranges, but that takes back no promise to repeat.
    entry.arithmetic.repeatable = entry.arithmetic.repeatable || usual.arithmetic.repeatable;
    if (entry.arithmetic.is_declared()) continue;
    if (entry.basis == budgets::Basis::user)
      warnings.push_back(
          fmt::format("a tensor operation is held to its arithmetic, so your limit is not used: {}",
                      budgets::describe(entry.limit)));
    const std::vector<budgets::Range> ranges = entry.ranges;
    entry = usual;
    entry.ranges = ranges;
  }
  budget.entries.insert(budget.entries.begin(), usual);
  return budget;
}

Shape shape_of_call(const Problem& problem, const Operands& operands) {
  Shape shape = operands[0].shape;
  if (problem.kind() == Kind::matmul) shape.push_back(operands[1].width());
  return shape;
}

// Names the model that matched at the most shapes, if any did.
std::string describe_tensor_cores(const std::deque<ShapeTrials>& shapes) {
  std::map<std::string_view, int> matches;
  int telling = 0;
  for (const ShapeTrials& shape : shapes) {
    if (!shape.matching_tensor_cores) continue;
    ++telling;
    for (const std::string_view name : *shape.matching_tensor_cores) ++matches[name];
  }
  if (matches.empty()) return "";
  const auto best = std::ranges::max_element(matches, {}, [](const auto& each) { return each.second; });
  return fmt::format("equals the model of the tensor cores of {} at {} of {} shapes", best->first,
                     best->second, telling);
}

// Empty if it took them all.
std::string describe_declined_layouts(const std::deque<ShapeTrials>& shapes) {
  std::set<std::string> names;
  for (const ShapeTrials& shape : shapes) {
    for (const Layout layout : shape.declined_layouts)
      names.emplace(layout_names.at(static_cast<std::size_t>(layout)));
  }
  return names.empty() ? "" : fmt::format("it declined {} operands", fmt::join(names, " and "));
}

class OperationProcedure : public tensor::WholeTensor {
 public:
  explicit OperationProcedure(Specification specification) : specification_(std::move(specification)) {
    if (!specification_.saved_input.empty())
      saved_ = read_saved_operands(specification_.problem, specification_.saved_input);
  }

  reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                          const Request& request) const override {
    const Problem& problem = specification_.problem;
    std::vector<std::string> warnings;
    const budgets::Budget budget =
        with_arithmetic_everywhere(request.budget, subject.own_limit.value(), warnings);
    DeviceCaller caller(runner.backend(), kernel, problem);
    const Bench bench{specification_, budget, caller, request.mutation, subject.stop};
    Random random(request.seed, subject.inputs_id, Purpose::samples);
    const bool is_emulated = runner.backend().emulator() != nullptr;
    std::vector<Shape> chosen = choose_shapes(runner.backend(), request, random);
    const std::size_t left_out = std::erase_if(chosen, [&](const Shape& shape) {
      return is_emulated && work_of(*problem.operation, shape) > most_work_to_emulate;
    });
    if (chosen.empty()) return tensor::too_large_to_emulate(subject.id);

    const tensor::Noise noise{random.bits()};
    const std::int64_t spare_work =
        (is_emulated ? 1 << 20 : spare_work_at(request.effort)) / std::ssize(chosen);
    std::deque<ShapeTrials> shapes;
    for (const Shape& shape : chosen)
      shapes.emplace_back(bench, shape, spare_work, noise.split(shapes.size()));
    if (const std::optional<Shape> tall = tall_shape(*problem.operation, specification_.shapes, chosen);
        tall && saved_.empty() && !is_emulated)
      shapes.emplace_back(bench, *tall, 0, noise.split(shapes.size()), Coverage::few_places);
    std::string declined;
    std::optional<Refusal> refusal = try_all(shapes, declined);
    if (!refusal) refusal = try_past_32_bits(runner.backend(), request, bench, noise, shapes, warnings);

    std::vector<ShapeFindings> findings;
    findings.reserve(shapes.size());
    for (const ShapeTrials& shape : shapes) findings.push_back(shape.findings);
    reports::CaseResult result = conclude_operation(subject.id, problem, budget, findings);
    result.warnings = std::move(warnings);
    result.observations.declined_shapes = declined;
    result.tensor->shapes_left_out = left_out;
    for (const std::string& remark : {describe_tensor_cores(shapes), describe_declined_layouts(shapes)}) {
      if (!remark.empty()) result.tensor->probes.push_back(remark);
    }
    if (refusal) return cut_short(result, result_of_refusal(subject.id, *refusal));
    if (request.mutation == Mutation::none) describe_failure(specification_, shapes, result);
    return result;
  }

 private:
  std::vector<Shape> choose_shapes(const Backend& backend, const Request& request, Random& random) const {
    if (!saved_.empty()) return {shape_of_call(specification_.problem, saved_)};
    return shapes_to_try(*specification_.problem.operation, specification_.shapes,
                         backend.emulator() != nullptr ? Effort::quick : request.effort, random);
  }

  // A small shape spends its time waiting for the kernel, so shapes are tried side by side. No shape begins
  // after a smaller one was refused, so the refusal is that of the smallest.
  std::optional<Refusal> try_all(std::deque<ShapeTrials>& shapes, std::string& declined) const {
    std::vector<std::optional<Refusal>> refusals(shapes.size());
    std::atomic<bool> was_refused = false;
    std::atomic<std::int64_t> next = 0;
    const auto try_next = [&](std::int64_t /*begin*/, std::int64_t /*end*/) {
      if (was_refused) return;
      const std::int64_t i = next++;
      try {
        saved_.empty() ? shapes[i].run() : shapes[i].run_on(saved_);
      } catch (const Refusal& refusal) {
        const char* why = *refusal.what() == '\0' ? "no reason was given" : refusal.what();
        refusals[i].emplace(fmt::format("{}, at {}", why, shape_text(shapes[i].shape())), refusal.status);
        if (refusal.status != ULPGATE_UNSUPPORTED) was_refused = true;
      }
    };
    const std::int64_t small = std::ranges::find_if(shapes,
                                                    [&](const ShapeTrials& each) {
                                                      return work_of(*specification_.problem.operation,
                                                                     each.shape()) > most_work_side_by_side;
                                                    }) -
                               shapes.begin();
    tensor::in_pieces(small, 1, try_next);
    for (std::int64_t i = small; i < std::ssize(shapes); ++i) try_next(i, i + 1);
    std::erase(refusals, std::nullopt);
    for (const std::optional<Refusal>& refusal : refusals) {
      if (refusal->status != ULPGATE_UNSUPPORTED || refusals.size() == shapes.size()) return refusal;
    }
    if (refusals.empty()) return std::nullopt;
    const std::string count = fmt::format("it declined {} of {} shapes", refusals.size(), shapes.size());
    // What is left may be only the trivial ones, such as a row of one element.
    if (refusals.size() * 10 > shapes.size() * 9) {
      return Refusal(
          fmt::format("{}, which leaves too few for a verdict; `ulpgate check` with --shapes chooses "
                      "among those that it takes. The first: {}",
                      count, refusals[0]->what()),
          ULPGATE_FAULT);
    }
    declined = fmt::format("{}: {}", count, refusals[0]->what());
    return std::nullopt;
  }

  // The host's own memory is not spent on this, unless the user names such a shape.
  std::optional<Refusal> try_past_32_bits(const Backend& backend, const Request& request, const Bench& bench,
                                          tensor::Noise noise, std::deque<ShapeTrials>& shapes,
                                          std::vector<std::string>& warnings) const {
    const std::optional<Shape> shape =
        shape_past_32_bits(*specification_.problem.operation, specification_.shapes);
    const auto is_small_enough = [&](const ShapeTrials& each) {
      return fits_the_host(*specification_.problem.operation, each.shape());
    };
    if (!shape || request.effort == Effort::quick || request.mutation != Mutation::none || !saved_.empty() ||
        backend.platform().runs_in_process || backend.emulator() != nullptr ||
        !std::ranges::all_of(shapes, is_small_enough))
      return std::nullopt;
    try {
      shapes.emplace_back(bench, *shape, 0, noise.split(shapes.size())).run();
    } catch (const Refusal& refusal) {
      const std::string place = fmt::format("at {}, which has more than 2^32 elements", shape_text(*shape));
      if (refusal.status == ULPGATE_FAULT)
        return Refusal(fmt::format("{}, {}", refusal.what(), place), ULPGATE_FAULT);
      if (shapes.back().failed.empty()) shapes.pop_back();
      warnings.push_back(fmt::format("it could not be tried {}: {}", place, refusal.what()));
    }
    return std::nullopt;
  }

  Specification specification_;
  Operands saved_;
};

}  // namespace

Case case_of_operation(const std::string& id, const Specification& specification) {
  // A budget's ranges are of the numbers of terms and of elements, which stand where a function has x and y.
  Case subject{id, nullptr, {specification.problem.result, 2, {Type::f64, Type::f64}}};
  subject.procedure = std::make_shared<OperationProcedure>(specification);
  subject.tensor = true;
  subject.inputs_id = specification.problem.operation->name;
  budgets::Entry& limit = subject.own_limit.emplace();
  limit.arithmetic = specification.arithmetic;
  limit.source = "the default arithmetic of docs/operations.md";
  if (specification.arithmetic_is_given) limit.author = budgets::Author::flags_or_check;
  return subject;
}

}  // namespace ulpgate::harness::operations
