#include "benchmarks/toolchains.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "benchmarks/timing.hpp"
#include "harness/backend/installation.hpp"
#include "reports/input_file.hpp"
#include "text/quoting.hpp"

namespace ulpgate::benchmarks {
namespace {

double seconds_of(const std::string& arguments, const std::string& launcher = "") {
  const std::string command =
      fmt::format("{}{} {} >/dev/null", launcher, shell_word(harness::installed("ulpgate")), arguments);
  return seconds_for([&] {
    if (std::system(command.c_str()) != 0)
      throw std::runtime_error("this failed, so its time means nothing: " + command);
  });
}

}  // namespace

void time_toolchains(const std::string& backend) {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("ulpgate-benchmark-{}", getpid());
  std::filesystem::create_directory(folder);
  const std::string report = shell_word(folder / "report.json");
  const std::string fast = shell_word(folder / "fast");
  seconds_of(fmt::format("run '*/libm/*' --backend {} --out {}", shell_word(backend), report));
  const std::string platform = reports::read_report(folder / "report.json").backend.toolchain.platform;
  fmt::print("render the report of every libm case as HTML: {:.2f} s\n",
             seconds_of("render --format html " + report));

  const std::string build =
      fmt::format("build --platform {} --flags={} --only libm --out {} 2>/dev/null", platform,
                  platform == "cuda" ? "-use_fast_math" : "-ffast-math", fast);
  for (const char* what : {"build --only libm on 2 cores", "the same again"})
    fmt::print("{}: {:.2f} s\n", what, seconds_of(build, "taskset -c 0,1 "));

  const std::string cases = platform == "host"
                                ? "'*/libm/exp/f32'"
                                : "'*/libm/exp/f32' '*/libm/log/f32' '*/libm/sin/f32' '*/libm/cbrt/f32' "
                                  "'*/libm/tanh/f32' '*/libm/erfinv/f32' '*/libm/tgamma/f32'";
  const double seconds = seconds_of(fmt::format("diff {} {} {} --effort full --fail-on none --out {}",
                                                shell_word(backend), fast, cases, report));
  fmt::print("{:32}{:>9}{:>16}\n", "diff on all 2^32 inputs of", "seconds", "changed");
  const reports::Document diff = reports::read_document(folder / "report.json");
  for (const reports::CaseChange& each : std::get<reports::Diff>(diff).cases) {
    fmt::print("{:32}{:9.3f}{:16}\n", each.id, each.before.value().seconds + each.after.value().seconds,
               each.comparison.inputs.value().changed);
  }
  fmt::print("the command: {:.2f} s\n", seconds);
  std::filesystem::remove_all(folder);
}

}  // namespace ulpgate::benchmarks
