// ulpgate_measure: runs a caller's function as `ulpgate check` runs a compiled one, through the same gate.
#include <chrono>
#include <cstdlib>
#include <cstring>

#include "api/array_caller.hpp"
#include "api/callers_function.hpp"
#include "api/environment.hpp"
#include "api/guarded_call.hpp"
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

// How the harness reaches the caller's function.
struct Measured {
  std::function<void(harness::KernelCall&, const harness::Backend&)> run;
  ArrayCaller* array_caller = nullptr;  // for a function of an array library
};

// Loading a module keeps records for the whole process, so callers take turns at it.
void load(std::optional<harness::Backend>& backend, const MeasureOptions& options, const Measured& function) {
  static std::mutex guard;
  const std::scoped_lock lock(guard);
  const harness::Kernel kernel([&](harness::KernelCall& call) { function.run(call, *backend); });
  backend.emplace(*options.platform, harness::CallersKernels{{{case_of(options.check).id, kernel}},
                                                             function.array_caller != nullptr,
                                                             options.facts});
}

ulpgate_result run_through_the_gate(const Measured& function, const char* options_text) {
  if (options_text == nullptr) throw BadInput("the options are null");
  use_default_environment();
  MeasureOptions options = read_options(options_text);
  if (function.array_caller != nullptr) options.gate.limit_source = "the call";
  NoticeCollector notices;
  const gate::UserChecks checks({{options.check}}, "", options.gate, notices);
  std::optional<harness::Backend> backend;
  load(backend, options, function);
  harness::Runner runner(*backend);
  ArrayCaller* const arrays = function.array_caller;
  gate::Session session(options.gate, backend->description(), [&](const harness::Order& order) {
    const auto start = std::chrono::steady_clock::now();
    const std::stop_token stop = arrays == nullptr ? std::stop_token() : arrays->stop_token();
    reports::CaseResult result = harness::run_check(runner, options.check, order.request, stop);
    if (arrays != nullptr && arrays->begin_to_copy_if_needed())
      result = harness::run_check(runner, options.check, order.request, stop);
    if (stop.stop_requested()) throw harness::Stopped();
    result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
  });
  const gate::RunOutcome outcome = checks.run(session, options.input);
  const std::string report = reports::json_text(session.report);
  const std::string text = notices.text + reports::terminal_text(session.report, {});
  return {static_cast<std::int32_t>(outcome), strdup(report.c_str()), strdup(text.c_str())};
}

ulpgate_result measure_function(const ulpgate_function* given, const char* options) {
  if (given == nullptr || given->run == nullptr) throw BadInput("the function has no `run`");
  if (given->max_threads < 0) throw BadInput("the function's max_threads is negative");
  CallLimiter limiter(given->max_threads);
  CallersFunction function(*given, limiter);
  ulpgate_result result{};
  limiter.serve(
      [&] { result = run_through_the_gate({std::bind_front(&CallersFunction::run, &function)}, options); });
  return result;
}

ulpgate_result measure_array_function(const ulpgate_array_function* given, const char* options) {
  if (given == nullptr || given->run == nullptr) throw BadInput("the function has no `run`");
  CallLimiter limiter(1);
  ArrayCaller caller(limiter);
  const Measured function{std::bind_front(&ArrayCaller::run, &caller, std::cref(*given)), &caller};
  ulpgate_result result{};
  limiter.serve([&] { result = run_through_the_gate(function, options); },
                [&] { caller.ask_whether_to_stop(*given); });
  return result;
}

}  // namespace
}  // namespace ulpgate::api

ulpgate_result ulpgate_measure(const ulpgate_function* function, const char* options) {
  return ulpgate::api::result_or_failure([&] { return ulpgate::api::measure_function(function, options); });
}

ulpgate_result ulpgate_measure_arrays(const ulpgate_array_function* function, const char* options) {
  return ulpgate::api::result_or_failure(
      [&] { return ulpgate::api::measure_array_function(function, options); });
}

void ulpgate_free_result(ulpgate_result* result) {
  if (result == nullptr) return;
  std::free(std::exchange(result->report, nullptr));
  std::free(std::exchange(result->text, nullptr));
}
