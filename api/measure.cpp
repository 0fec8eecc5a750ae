// ulpgate_measure: runs a caller's function as `ulpgate check` runs a compiled one, through the same gate.
#include <chrono>
#include <cstdlib>
#include <cstring>

#include "api/callers_function.hpp"
#include "api/environment.hpp"
#include "api/options.hpp"
#include "gate/user_checks.hpp"
#include "harness/check/run_check.hpp"
#include "reports/json.hpp"
#include "reports/terminal.hpp"

namespace ulpgate::api {
namespace {

struct NoticeCollector : gate::RunObserver {
  void notice(const std::string& sentence) override { text += sentence + "\n"; }

  std::string text;
};

// Loading a module keeps records for the whole process, so callers take turns at it.
void load(std::optional<harness::Backend>& backend, const MeasureOptions& options,
          CallersFunction& function) {
  static std::mutex guard;
  const std::scoped_lock lock(guard);
  const harness::Kernel kernel([&](harness::KernelCall& call) { function.run(call, *backend); });
  backend.emplace(*options.platform, std::map{std::pair(case_of(options.check).id, kernel)});
}

ulpgate_result run_through_the_gate(CallersFunction& function, const MeasureOptions& options) {
  NoticeCollector notices;
  const gate::UserChecks checks({{options.check}}, "", options.gate, notices);
  std::optional<harness::Backend> backend;
  load(backend, options, function);
  harness::Runner runner(*backend);
  gate::Session session(options.gate, backend->description(), [&](const harness::Order& order) {
    const auto start = std::chrono::steady_clock::now();
    reports::CaseResult result = harness::run_check(runner, options.check, order.request);
    result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
  });
  const gate::RunOutcome outcome = checks.run(session);
  const std::string report = reports::json_text(session.report);
  const std::string text = notices.text + reports::terminal_text(session.report, {});
  return {static_cast<std::int32_t>(outcome), strdup(report.c_str()), strdup(text.c_str())};
}

ulpgate_result measure_function(const ulpgate_function* given, const char* options) {
  if (given == nullptr || given->run == nullptr) throw BadInput("the function has no `run`");
  if (given->max_threads < 0) throw BadInput("the function's max_threads is negative");
  if (options == nullptr) throw BadInput("the options are null");
  CallLimiter limiter(given->max_threads);
  CallersFunction function(*given, limiter);
  ulpgate_result result{};
  limiter.serve([&] {
    use_default_environment();
    result = run_through_the_gate(function, read_options(options));
  });
  return result;
}

}  // namespace
}  // namespace ulpgate::api

ulpgate_result ulpgate_measure(const ulpgate_function* function, const char* options) {
  try {
    return ulpgate::api::measure_function(function, options);
  } catch (const ulpgate::BadInput& error) {
    return {ULPGATE_BAD_INPUT, nullptr, strdup(error.what())};
  } catch (const std::exception& error) {
    return {ULPGATE_NOTHING_RAN, nullptr, strdup(error.what())};
  }
}

void ulpgate_free_result(ulpgate_result* result) {
  if (result == nullptr) return;
  std::free(std::exchange(result->report, nullptr));
  std::free(std::exchange(result->text, nullptr));
}
