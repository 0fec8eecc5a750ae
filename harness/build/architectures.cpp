#include "harness/build/architectures.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <memory>
#include <sstream>

#include "harness/backend/installation.hpp"
#include "text/quoting.hpp"

namespace ulpgate::harness {
namespace {

std::vector<std::string> words_in(std::istream&& text) {
  return {std::istream_iterator<std::string>(text), std::istream_iterator<std::string>()};
}

}  // namespace

std::vector<std::string> machine_architectures(const std::string& platform) {
  const std::filesystem::path script =
      installed_sources() / "backends/platforms" / platform / "machine_gpus.sh";
  if (!std::filesystem::exists(script)) return {};
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> pipe(
      popen(("sh " + shell_word(script)).c_str(), "re"), pclose);
  std::string output;
  for (int letter = 0; pipe && (letter = std::fgetc(pipe.get())) != EOF;) output += static_cast<char>(letter);
  return words_in(std::istringstream(output));
}

std::vector<std::string> installed_architectures(const std::string& platform) {
  if (runs_in_process(platform)) return {};
  return words_in(std::ifstream(installed_backend(platform) / "architecture.txt"));
}

bool installed_screen_serves(const std::string& platform, const std::vector<std::string>& architectures) {
  if (!std::filesystem::exists(installed_backend(platform) / "screen.so")) return false;
  if (runs_in_process(platform)) return true;
  const std::vector<std::string> installed = installed_architectures(platform);
  return std::ranges::all_of(architectures, [&](const std::string& name) {
    return std::ranges::count(installed, name) + std::ranges::count(installed, "sm_" + name) != 0;
  });
}

}  // namespace ulpgate::harness
