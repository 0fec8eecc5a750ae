#include "harness/runner.hpp"

#include <fmt/format.h>

#include "harness/backend/evaluate.hpp"
#include "harness/compare/ledger.hpp"
#include "harness/inputs/inputs.hpp"
#include "references/values.hpp"
#include "screens/digest.hpp"

namespace ulpgate::harness {

using reports::Status;

reports::Case judge_directly(const Backend& backend, const Kernel& kernel, const Case& subject,
                             const budgets::Budget& budget, std::span<const Point> points) {
  const Outputs outputs = evaluate(backend, kernel, subject.signature, points);
  Ledger ledger(subject, budget);
  ledger.add_broken_guards(outputs.broken_guards);
  Bits digest = 0;
  Bits input_digest = 0;
  for (const Judged& judged : certify(subject, budget, points, outputs.values)) {
    ledger.add(judged);
    digest += digest_term(subject.signature, judged.point, judged.got);
    input_digest += input_key(judged.point);
  }
  reports::Case result = ledger.conclude();
  result.certified = points.size();
  result.digest = fmt::format("{:016x}", digest);
  result.input_digest = fmt::format("{:016x}", input_digest);
  return result;
}

reports::Case Runner::run(const Case& subject, const Request& request) {
  const Kernel* kernel = backend_.find(subject.kernel);
  if (kernel == nullptr) {
    const std::string& platform = backend_.description().toolchain.platform;
    return reports::without_figures(
        subject.id, Status::unsupported,
        fmt::format("this {} backend's libraries have no such function", platform));
  }
  try {
    if (subject.procedure) return subject.procedure->run(*this, subject, *kernel, request);
    return run_pointwise(subject, *kernel, request);
  } catch (const Refusal& refusal) {
    const bool lacking = refusal.status == ULPGATE_UNSUPPORTED;
    return reports::without_figures(subject.id, lacking ? Status::unsupported : Status::error,
                                    fmt::format("the backend answered: {}", refusal.what()));
  } catch (const FailedAudit& failure) {
    return reports::without_figures(subject.id, Status::error,
                                    fmt::format("the screen failed its audit: {}", failure.what()));
  }
}

reports::Case Runner::run_pointwise(const Case& subject, const Kernel& kernel, const Request& request) {
  if (!request.arguments.empty()) {
    const Point point = parse_point(subject.signature, request.arguments);
    return judge_directly(backend_, kernel, subject, request.budget, std::span(&point, 1));
  }
  if (const auto screen = find_screen(backend_, subject); screen && request.effort == Effort::full) {
    return sweeper_.sweep(subject, kernel, *screen, request.budget, request.seed);
  }
  const Inputs inputs = fixed_inputs(subject, request.effort, request.seed);
  reports::Case result = judge_directly(backend_, kernel, subject, request.budget, inputs.points);
  result.exhaustive = inputs.exhaustive;
  if (inputs.exhaustive) result.input_digest.clear();
  return result;
}

}  // namespace ulpgate::harness
