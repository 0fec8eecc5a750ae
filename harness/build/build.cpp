#include "harness/build/build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <sstream>

#include "harness/backend/installation.hpp"
#include "harness/backend/module.hpp"
#include "harness/build/architectures.hpp"
#include "harness/build/output_folder.hpp"
#include "harness/build/tree.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

namespace fs = std::filesystem;

// CMake would split a value at a semicolon, and it or its generator would expand the others.
void refuse_what_cmake_reads(const std::string& what, const std::string& text) {
  const std::size_t place = text.find_first_of(";$\n");
  if (place != std::string::npos) throw BadInput(fmt::format("{} cannot hold '{}'", what, text[place]));
}

fs::path find_compiler(const std::string& name) {
  std::istringstream folders(
      name.find('/') == std::string::npos && std::getenv("PATH") != nullptr ? std::getenv("PATH") : ".");
  for (std::string folder; std::getline(folders, folder, ':');) {
    // Not resolved: clang++ is a link, and its name matters.
    const fs::path path = fs::absolute(fs::path(folder) / name).lexically_normal();
    if (access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path)) return path;
  }
  throw BadInput(fmt::format("--compiler: no program '{}' was found", name));
}

fs::path find_eigen(const std::string& folder) {
  for (const char* below : {"", "eigen3", "include/eigen3"}) {
    std::error_code missing;
    if (fs::exists(fs::path(folder) / below / "Eigen/Core", missing))
      return fs::canonical(fs::path(folder) / below);
  }
  throw BadInput(fmt::format("--eigen: '{}' holds no Eigen/Core", folder));
}

fs::path find_boost(const Recipe& recipe) {
  if (recipe.platform == "hip") throw BadInput("--boost: Boost.Math has no device code for HIP");
  const fs::path folder = recipe.boost.value();
  for (const char* below : {"", "include"}) {
    std::error_code missing;
    if (fs::exists(folder / below / "boost/math/special_functions.hpp", missing))
      return fs::canonical(folder / below);
  }
  throw BadInput(fmt::format("--boost: '{}' holds no boost/math", folder.string()));
}

// backends/kernels/own_library/CMakeLists.txt reads these.
void add_own_libraries(const std::vector<OwnLibrary>& libraries, std::vector<std::string>& settings) {
  std::vector<std::size_t> numbers;
  for (const OwnLibrary& library : libraries) {
    refuse_what_cmake_reads("a path or a flag", library.file);
    const std::size_t number = numbers.emplace_back(numbers.size());
    std::vector<std::string> words;
    for (const auto& [name, kernel, type] : library.functions)
      words.insert(words.end(), {name, kernel, type});
    settings.insert(settings.end(),
                    {fmt::format("-DULPGATE_OWN_FILE_{}={}", number, library.file),
                     fmt::format("-DULPGATE_OWN_DIGEST_{}={}", number, library.archive_digest),
                     fmt::format("-DULPGATE_OWN_FUNCTIONS_{}={}", number, fmt::join(words, ";"))});
  }
  settings.insert(settings.end(), {fmt::format("-DULPGATE_OWN_LIBRARIES={}", fmt::join(numbers, ";")),
                                   "-DULPGATE_EIGEN=OFF"});
}

std::vector<std::string> settings_for(const Recipe& recipe, const fs::path& compiler, const fs::path& tree) {
  const bool has_screen =
      recipe.is_only_emulated ||
      installed_screen_serves(recipe.platform,
                              recipe.architectures.empty() ? recipe.machine_gpus : recipe.architectures);
  std::vector<std::string> settings{
      "-DCMAKE_BUILD_TYPE=Release",
      "-DULPGATE_PLATFORM=" + recipe.platform,
      "-DULPGATE_BACKEND_DIR=" + modules_folder(tree).string(),
      "-DULPGATE_KERNEL_FLAGS=" + recipe.flags,
      fmt::format("-DULPGATE_ONLY={}{}",
                  recipe.only.empty() ? "found" : fmt::format("{}", fmt::join(recipe.only, ",")),
                  has_screen ? "" : ",screen"),
      "-DULPGATE_COMPILER=" + compiler.string(),
      fmt::format("-DULPGATE_ARCHITECTURES={}", fmt::join(recipe.architectures, ","))};
  if (!runs_in_process(recipe.platform) && recipe.architectures.empty()) {
    settings.push_back(fmt::format("-DULPGATE_MACHINE_GPUS={}", fmt::join(recipe.machine_gpus, ",")));
    settings.push_back(fmt::format("-DULPGATE_INSTALLED_ARCHITECTURES={}",
                                   fmt::join(installed_architectures(recipe.platform), ",")));
  }
  if (recipe.eigen) settings.push_back("-DULPGATE_EIGEN=" + find_eigen(*recipe.eigen).string());
  if (recipe.boost) settings.push_back("-DULPGATE_BOOST=" + find_boost(recipe).string());
  if (!recipe.check_source.empty())
    settings.insert(settings.end(),
                    {"-DULPGATE_CHECK_SOURCE=" + recipe.check_source.string(), "-DULPGATE_EIGEN=OFF"});
  for (const std::string& setting : settings) refuse_what_cmake_reads("a path or a flag", setting);
  for (const std::string& folder : recipe.include_dirs) refuse_what_cmake_reads("a path or a flag", folder);
  if (!recipe.include_dirs.empty())
    settings.push_back(fmt::format("-DULPGATE_CHECK_INCLUDE_DIRS={}", fmt::join(recipe.include_dirs, ";")));
  if (!recipe.own_libraries.empty()) add_own_libraries(recipe.own_libraries, settings);
  return settings;
}

std::vector<std::string> configure_command(const Recipe& recipe, const fs::path& tree) {
  std::vector<std::string> command{"cmake",
                                   "-S",
                                   fs::canonical(installed_sources() / "backends"),
                                   "-B",
                                   tree,
                                   "-GNinja",
                                   "--log-level=WARNING"};
  std::ranges::copy(settings_for(recipe, recipe.compiler ? find_compiler(*recipe.compiler) : "", tree),
                    std::back_inserter(command));
  return command;
}

}  // namespace

Recipe for_this_machine(Recipe recipe) {
  if (recipe.architectures.empty()) recipe.machine_gpus = machine_architectures(recipe.platform);
  return recipe;
}

fs::path modules_folder(const fs::path& tree) { return tree / "modules"; }

void build_modules(const Recipe& recipe, const fs::path& tree, const fs::path& log) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(log.c_str(), "we"), std::fclose);
  if (!file)
    throw BadInput(
        fmt::format("cannot write '{}': {}", log.string(), std::generic_category().message(errno)));
  if (update_tree(tree, configure_command(recipe, tree), {}, fileno(file.get()))) return;
  std::ostringstream output;
  output << std::ifstream(log, std::ios::binary).rdbuf();
  std::fwrite(output.view().data(), 1, output.view().size(), stderr);
  throw Unavailable("the backend did not build; the cause is above", false);
}

std::vector<std::string> build_backend(const Recipe& recipe, const fs::path& folder) {
  const fs::path tree = OutputFolder::tree_of(folder);
  const std::vector<std::string> configure = configure_command(for_this_machine(recipe), tree);
  const OutputFolder output(folder, configure);
  if (!update_tree(tree, configure, OutputFolder::own_files(), STDERR_FILENO)) {
    throw Unavailable(
        fmt::format("the backend did not build, and no module in '{}' was changed; the cause is above",
                    folder.string()),
        false);
  }
  if (!recipe.own_libraries.empty())
    require_that_module_loads(recipe.own_libraries, modules_folder(tree) / "libm.so");
  return output.publish();
}

}  // namespace ulpgate::harness
