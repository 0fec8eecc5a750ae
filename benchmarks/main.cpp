// Times the ulpgate beside it as a user runs it, start-up and report included. docs/speed.md has the figures.
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "benchmarks/checks.hpp"
#include "benchmarks/gpu_baselines.hpp"
#include "benchmarks/judge.hpp"
#include "benchmarks/plain_loop.hpp"
#include "benchmarks/timing.hpp"
#include "benchmarks/toolchains.hpp"
#include "emulator/control.hpp"
#include "harness/backend/installation.hpp"
#include "reports/json.hpp"
#include "reports/terminal.hpp"
#include "text/matching.hpp"
#include "text/quoting.hpp"

namespace ulpgate::benchmarks {
namespace {

struct TimedRun {
  double seconds = 0;
  reports::BackendDescription backend;
  std::vector<reports::CaseResult> cases;
};

TimedRun run_ulpgate(const std::string& backend, const std::string& arguments) {
  const auto report =
      std::filesystem::temp_directory_path() / fmt::format("ulpgate-benchmark-{}.json", getpid());
  const std::string command =
      fmt::format("{} run {} --backend {} --out {} >/dev/null", shell_word(harness::installed("ulpgate")),
                  arguments, shell_word(backend), shell_word(report));
  TimedRun run;
  int status = 0;
  run.seconds = seconds_for([&] { status = std::system(command.c_str()); });
  if (status != 0) throw std::runtime_error("this did not pass, so its time means nothing: " + command);
  const Json json = Json::parse(std::ifstream(report));
  std::filesystem::remove(report);
  run.backend = reports::backend_from_json(json["backend"]);
  for (const Json& each : json["cases"]) run.cases.push_back(reports::case_from_json(each));
  return run;
}

double mean_seconds(const TimedRun& run) {
  double total = 0;
  for (const reports::CaseResult& each : run.cases) total += each.seconds;
  return total / static_cast<double>(run.cases.size());
}

void time_all_sweeps(const std::string& backend) {
  const TimedRun whole = run_ulpgate(backend, "'*/libm/*/f32' --effort full");
  // Conversions would flatter the mean.
  std::string swept;
  for (const reports::CaseResult& each : whole.cases)
    swept += each.exhaustive && !matches("*/to_*", each.id) ? each.id + " " : "";
  const TimedRun together = run_ulpgate(backend, swept + "--effort full");
  TimedRun run = run_ulpgate(backend, swept + "--effort full --jobs 1");
  std::ranges::sort(run.cases, {}, &reports::CaseResult::seconds);
  fmt::print("{}\n{:32}{:>9}{:>16}\n", reports::describe(run.backend), "all 2^32 inputs of", "seconds",
             "at reference");
  for (const reports::CaseResult& each : run.cases) {
    fmt::print("{:32}{:9.3f}{:16}\n", each.id, each.seconds, each.certified);
  }
  fmt::print("mean of {} sweeps: {:.4f} s one at a time, {:.4f} s several at once\n", run.cases.size(),
             mean_seconds(run), mean_seconds(together));
  fmt::print("every f32 libm case, {} in all: {:.2f} s\n", whole.cases.size(), whole.seconds);
  if (run.backend.toolchain.platform == "cuda") time_gpu_baselines();
}

void race_plain_loops() {
  fmt::print("{:32}{:>12}{:>14}{:>10}{:>12}\n", "all 2^32 inputs of", "ulpgate, s", "plain loop, s", "ulp",
             "loop's ulp");
  for (const PlainLoop& loop : plain_loops()) {
    const TimedRun run = run_ulpgate("host", loop.case_id + " --effort full");
    double ulp = 0;
    const double seconds = seconds_for([&] { ulp = loop.largest_ulp(); });
    fmt::print("{:32}{:12.2f}{:14.2f}{:10.4f}{:12.4f}\n", loop.case_id, run.seconds, seconds,
               run.cases.at(0).figures.max_ulp, ulp);
    std::fflush(stdout);
  }
}

void time_searches(const std::string& backend) {
  const std::string cases = backend == "host" ? "'*/libm/cbrt/f64' '*/libm/log10/f64'"
                                              : "'*/libm/exp/f64' '*/libm/log/f64' '*/libm/sin/f64' "
                                                "'*/libm/pow/f64' '*/libm/tgamma/f64' '*/libm/y0/f64'";
  fmt::print("{:32}{:>12}{:>9}{:>16}\n", "the search of", "max ulp", "seconds", "inputs a second");
  for (const reports::CaseResult& each : run_ulpgate(backend, cases + " --effort full --jobs 1").cases) {
    if (!each.search || each.figures.max_steps == 0) continue;
    fmt::print("{:32}{:12.4g}{:9.2f}{:16.2g}\n", each.id, each.figures.max_ulp, each.seconds,
               static_cast<double>(each.search->scanned) / each.seconds);
  }
  std::fflush(stdout);
}

void time_command(const std::string& backend, const char* what, const std::string& arguments) {
  const TimedRun run = run_ulpgate(backend, arguments);
  fmt::print("{}, {} cases: {:.1f} s\n", what, run.cases.size(), run.seconds);
  std::fflush(stdout);
}

void print_peak_memory(const char* when) {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  fmt::print("peak memory of the largest process, {}: {} MiB\n", when, usage.ru_maxrss / 1024);
}

// The host's full effort would take hours.
void time_whole_product(const std::string& backend) {
  time_command(backend, "every suite at quick effort", "");
  if (backend != "host") time_command(backend, "the same at full effort", "--effort full");
  print_peak_memory("in all");
}

void time_suites(const std::string& backend) {
  const std::string eigen =
      "'elementwise/eigen/*' 'special/eigen/*' 'packet/*' '*/c64' '*/c128' '*/to_*' --skip "
      "'*/f16/past_index32'";
  if (backend == "host") {
    race_plain_loops();
    time_command(backend, "all 2^32 inputs of Eigen's pexp", "packet/eigen/pexp/f32 --effort full");
  } else {
    time_all_sweeps(backend);
  }
  print_peak_memory("in those");
  time_searches(backend);
  time_command(backend, "Eigen, complex and conversions at quick effort", eigen);
  if (backend != "host") time_command(backend, "the same at full effort", eigen + " --effort full");
  print_peak_memory("with those");
  const std::string tensors = "'reduction/*' 'contraction/*' 'convolution/*' '*/past_index32'";
  time_command(backend, "the tensor suites at quick effort", tensors);
  if (backend != "host") time_command(backend, "the same at full effort", tensors + " --effort full");
  print_peak_memory("with those");
}

// The host's own kernels are the baseline: the harness does the same for them, but for the emulating.
void time_emulator(const std::string& backend) {
  const std::string quick = "'*/libm/*' '*/intrinsic/*'";
  time_command(backend, "libm and intrinsics at quick effort, emulated", quick + " --emulate");
  time_command("host", "the same on the host", quick);
  fmt::print("{:32}{:>13}{:>8}{:>9}\n", "all 2^32 inputs of", "emulated, s", "models", "host, s");
  for (const char* function : {"exp", "log", "sin"}) {
    const std::string id = fmt::format("elementwise/libm/{}/f32", function);
    const TimedRun emulated = run_ulpgate(backend, id + " --effort full --emulate");
    fmt::print("{:32}{:13.1f}{:8}{:9.1f}\n", id, emulated.seconds,
               emulated.cases.at(0).approximations.empty() ? 1 : emulator::model_names.size(),
               run_ulpgate("host", id + " --effort full").seconds);
    std::fflush(stdout);
  }
}

void benchmark(const std::vector<std::string>& words) {
  if (words == std::vector<std::string>{"judge"}) return time_judge();
  const std::map<std::string, void (*)(const std::string&)> parts{
      {"check", time_checks},       {"emulator", time_emulator}, {"searches", time_searches},
      {"suites", time_suites},      {"sweeps", time_all_sweeps}, {"toolchains", time_toolchains},
      {"whole", time_whole_product}};
  if (words.size() == 2 && parts.contains(words[1])) return parts.at(words[1])(words[0]);
  if (words.size() != 1) {
    throw std::runtime_error(
        "usage: ulpgate_benchmark host|cuda|hip|FOLDER "
        "[sweeps|searches|suites|whole|toolchains|check|emulator], or "
        "ulpgate_benchmark "
        "judge");
  }
  const std::string& backend = words[0];
  time_suites(backend);
  time_whole_product(backend);
  time_toolchains(backend);
  if (std::ranges::count(harness::platform_names(), backend) != 0) time_checks(backend);
}

}  // namespace
}  // namespace ulpgate::benchmarks

int main(int count, char** words) {
  try {
    ulpgate::benchmarks::benchmark({words + 1, words + count});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
