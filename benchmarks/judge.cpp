#include "benchmarks/judge.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <random>
#include <stdexcept>

#include "benchmarks/timing.hpp"
#include "harness/backend/installation.hpp"
#include "harness/outputs/npy_header.hpp"
#include "reports/input_file.hpp"
#include "text/quoting.hpp"

namespace ulpgate::benchmarks {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t row_count = 10'000'000;

template <class Float>
void write_rows(const fs::path& folder) {
  std::ofstream text(folder / "rows.csv");
  std::ofstream arguments(folder / "x.npy");
  std::ofstream results(folder / "y.npy");
  const std::string header =
      harness::npy_header_bytes({fmt::format("=f{}", sizeof(Float)), false, {row_count}});
  arguments << header;
  results << header;
  std::mt19937_64 random(0);
  for (std::uint64_t row = 0; row < row_count; ++row) {
    const auto x = static_cast<Float>(std::uniform_real_distribution(-80.0, 80.0)(random));
    const Float y = std::exp(x);
    text << fmt::format("{},{}\n", x, y);
    arguments.write(reinterpret_cast<const char*>(&x), sizeof x);
    results.write(reinterpret_cast<const char*>(&y), sizeof y);
  }
}

void time_files(const fs::path& folder, const char* type, const char* files) {
  const std::string command =
      fmt::format("cd {} && exec taskset -c 0,1 {} judge exp {} {} --max-ulp 1 --out report.json >/dev/null",
                  shell_word(folder), shell_word(harness::installed("ulpgate")), type, files);
  int status = -1;
  rusage usage{};
  const double seconds = seconds_for([&] {
    const pid_t child = fork();
    if (child == 0) std::_Exit(execl("/bin/sh", "sh", "-c", command.c_str(), nullptr));
    if (child > 0) wait4(child, &status, 0, &usage);
  });
  if (status != 0 || reports::read_report(folder / "report.json").cases.at(0).figures.inputs != row_count)
    throw std::runtime_error("this did not pass, so its time means nothing: " + command);
  const auto in_seconds = [](timeval time) { return static_cast<double>(time.tv_sec) + time.tv_usec * 1e-6; };
  fmt::print("{:5}{:27}{:9.1f}{:13.1f}{:6}\n", type, files, seconds,
             in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime), usage.ru_maxrss / 1024);
  std::fflush(stdout);
}

}  // namespace

void time_judge() {
  const auto folder = fs::temp_directory_path() / fmt::format("ulpgate-benchmark-{}", getpid());
  fs::create_directory(folder);
  fmt::print("{:32}{:>9}{:>13}{:>6}\n", "judge 10^7 rows of exp, 2 cores", "seconds", "CPU seconds", "MiB");
  for (const auto& [type, write] :
       {std::pair("f32", &write_rows<float>), std::pair("f64", &write_rows<double>)}) {
    write(folder);
    for (const char* files : {"rows.csv", "x.npy y.npy"}) time_files(folder, type, files);
  }
  fs::remove_all(folder);
}

}  // namespace ulpgate::benchmarks
