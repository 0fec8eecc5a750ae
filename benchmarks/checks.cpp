#include "benchmarks/checks.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "benchmarks/timing.hpp"
#include "harness/backend/installation.hpp"
#include "references/formula/formula.hpp"
#include "reports/input_file.hpp"
#include "text/quoting.hpp"

namespace ulpgate::benchmarks {
namespace {

constexpr const char* gelu_formula = "x * erfc(-x / sqrt(2)) / 2";

void time_truth() {
  constexpr int points = 100'000;
  const references::Formula formula(gelu_formula);
  const double seconds = seconds_for([&] {
    for (int i = 0; i < points; ++i) {
      const float x = static_cast<float>(i) * (8.0F / points) - 4;
      if (formula.at({{x}, format_of(Type::f32), Rounding::nearest}).kind != references::Statement::value)
        throw std::runtime_error("GELU has no value at " + std::to_string(x));
    }
  });
  fmt::print("GELU's truth from -4 to 4, on one core: {:.1f} us a point\n", seconds * 1e6 / points);
}

}  // namespace

void time_checks(const std::string& platform) {
  time_truth();
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("ulpgate-benchmark-{}", getpid());
  const std::string command = fmt::format(
      "{} check --expr '0.5f * x * erfcf(-0.70710678f * x)' --truth '{}' --type f32 --platform {} --cache {} "
      "--out {} >/dev/null 2>&1",
      shell_word(harness::installed("ulpgate")), gelu_formula, shell_word(platform), shell_word(folder),
      shell_word(folder / "report.json"));
  std::filesystem::create_directory(folder);
  fmt::print("{:32}{:>9}{:>9}{:>16}\n", "check GELU on all 2^32 inputs", "seconds", "sweep", "at reference");
  for (const char* what : {"from nothing", "cached"}) {
    int status = 0;
    const double seconds = seconds_for([&] { status = std::system(command.c_str()); });
    if (status != 0) throw std::runtime_error("this failed, so its time means nothing: " + command);
    const reports::CaseResult result = reports::read_report(folder / "report.json").cases.at(0);
    if (!result.exhaustive) throw std::runtime_error("this did not try every input: " + command);
    fmt::print("{:32}{:9.2f}{:9.2f}{:16}\n", what, seconds, result.seconds, result.certified);
    std::fflush(stdout);
  }
  std::filesystem::remove_all(folder);
}

}  // namespace ulpgate::benchmarks
