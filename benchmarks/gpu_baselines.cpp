#include "benchmarks/gpu_baselines.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "text/quoting.hpp"

namespace ulpgate::embedded {
extern const char* const gpu_baselines;
}  // namespace ulpgate::embedded

namespace ulpgate::benchmarks {

void time_gpu_baselines() {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("ulpgate-benchmark-{}", getpid());
  std::filesystem::create_directory(folder);
  std::ofstream(folder / "baselines.cu") << embedded::gpu_baselines;
  const std::string command =
      fmt::format("cd {} && nvcc -O3 -arch=native --extended-lambda baselines.cu -o baselines && ./baselines",
                  shell_word(folder));
  std::fflush(stdout);
  if (std::system(command.c_str()) != 0) throw std::runtime_error("this failed: " + command);
  std::filesystem::remove_all(folder);
}

}  // namespace ulpgate::benchmarks
