#include "harness/build/build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <set>
#include <sstream>
#include <thread>

#include "harness/backend/installation.hpp"
#include "harness/backend/module.hpp"
#include "harness/worker/interrupts.hpp"
#include "harness/worker/spawn.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

namespace fs = std::filesystem;

// CMake's tree lies in the backend's folder, and marks that as ours to change.
constexpr const char* tree_name = ".build";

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

std::vector<std::string> settings_for(const Recipe& recipe, const fs::path& compiler, const fs::path& tree) {
  const bool has_screen = fs::exists(installed_backend(recipe.platform) / "screen.so");
  std::vector<std::string> settings{
      "-DCMAKE_BUILD_TYPE=Release",
      "-DULPGATE_PLATFORM=" + recipe.platform,
      "-DULPGATE_BACKEND_DIR=" + (tree / "modules").string(),
      "-DULPGATE_KERNEL_FLAGS=" + recipe.flags,
      fmt::format("-DULPGATE_ONLY={}{}",
                  recipe.only.empty() ? "found" : fmt::format("{}", fmt::join(recipe.only, ",")),
                  has_screen ? "" : ",screen"),
      "-DULPGATE_COMPILER=" + compiler.string(),
      fmt::format("-DULPGATE_ARCHITECTURES={}", fmt::join(recipe.architectures, ","))};
  if (recipe.eigen) settings.push_back("-DULPGATE_EIGEN=" + find_eigen(*recipe.eigen).string());
  if (!recipe.check_source.empty())
    settings.insert(settings.end(),
                    {"-DULPGATE_CHECK_SOURCE=" + recipe.check_source.string(), "-DULPGATE_EIGEN=OFF"});
  for (const std::string& setting : settings) refuse_what_cmake_reads("a path or a flag", setting);
  for (const std::string& folder : recipe.include_dirs) refuse_what_cmake_reads("a path or a flag", folder);
  if (!recipe.include_dirs.empty())
    settings.push_back(fmt::format("-DULPGATE_CHECK_INCLUDE_DIRS={}", fmt::join(recipe.include_dirs, ";")));
  return settings;
}

// All that a configured tree depends on and CMake does not watch.
std::string fingerprint(const std::vector<std::string>& command) {
  std::string text = fmt::format("{}\n", fmt::join(command, "\n"));
  for (const char* name : {"PATH", "CXX", "CXXFLAGS", "CUDACXX", "CUDAFLAGS", "CUDAHOSTCXX", "CUDA_HOME",
                           "CUDA_PATH", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "ROCM_PATH",
                           "HIPCC_COMPILE_FLAGS_APPEND", "CPATH", "CPLUS_INCLUDE_PATH"}) {
    if (const char* value = std::getenv(name)) text += fmt::format("{}={}\n", name, value);
  }
  return text;
}

std::string text_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

// A compiler, an Eigen or a ulpgate that was upgraded in place may have older dates than the objects.
std::string state_of_tools(const fs::path& tree) {
  std::string text;
  std::istringstream paths(program_path().string() + "\n" + text_of(tree / "tools.txt"));
  for (std::string path; std::getline(paths, path);) {
    std::error_code gone;
    text += fmt::format("{} {} {}\n", fs::canonical(path, gone).string(), fs::file_size(path, gone),
                        fs::last_write_time(path, gone).time_since_epoch().count());
  }
  return text;
}

void run_tool(const std::vector<std::string>& command, const fs::path& folder,
              const std::vector<std::pair<int, int>>& descriptors = {}) {
  catch_interrupts();
  pid_t pid = 0;
  if (const int error = spawn(pid, command, descriptors, true); error != 0)
    throw Unavailable(fmt::format("cannot start {}: {}", command[0], std::generic_category().message(error)),
                      false);
  int status = 0;
  while (waitpid(pid, &status, WNOHANG) == 0) {
    if (was_interrupted()) kill(-pid, SIGTERM);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  if (was_interrupted()) throw Interrupted();
  if (status == 0) return;
  throw Unavailable(
      fmt::format("the backend did not build, and no module in '{}' was changed; the cause is above",
                  folder.string()),
      false);
}

void claim(const fs::path& folder) {
  std::error_code error;
  if (fs::exists(folder, error) && !fs::exists(folder / tree_name, error) &&
      !(fs::is_directory(folder) && fs::is_empty(folder, error))) {
    throw BadInput(
        fmt::format("--out: '{}' is neither empty nor a folder that ulpgate build made", folder.string()));
  }
  fs::create_directories(folder / tree_name, error);
  if (error) throw BadInput(fmt::format("cannot write '{}': {}", folder.string(), error.message()));
}

std::set<std::string> modules_in(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& item : fs::directory_iterator(folder)) {
    if (item.path().extension() == ".so") names.insert(item.path().filename());
  }
  return names;
}

// A module that an earlier recipe left behind would be reported under this one's compiler and flags.
std::vector<std::string> publish(const fs::path& built, const fs::path& folder) {
  for (const std::string& name : modules_in(folder)) fs::remove(folder / name);
  std::vector<std::string> names;
  for (const std::string& name : modules_in(built)) {
    fs::copy_file(built / name, folder / name);
    names.push_back(fs::path(name).stem());
  }
  return names;
}

}  // namespace

std::vector<std::string> build_backend(const Recipe& recipe, const fs::path& folder) {
  const fs::path tree = fs::weakly_canonical(fs::absolute(folder)) / tree_name;
  std::vector<std::string> configure{"cmake",
                                     "-S",
                                     fs::canonical(installed_sources() / "backends"),
                                     "-B",
                                     tree,
                                     "-GNinja",
                                     "--log-level=WARNING"};
  std::ranges::copy(settings_for(recipe, recipe.compiler ? find_compiler(*recipe.compiler) : "", tree),
                    std::back_inserter(configure));
  claim(folder);

  const fs::path stamp = tree / "recipe.txt";
  if (text_of(stamp) != fingerprint(configure) + state_of_tools(tree)) {
    for (const auto& item : fs::directory_iterator(tree)) fs::remove_all(item.path());
    run_tool(configure, folder);
    std::ofstream(stamp, std::ios::binary) << fingerprint(configure) << state_of_tools(tree);
  }
  run_tool({"cmake", "--build", tree}, folder);
  return publish(tree / "modules", folder);
}

std::set<std::string> files_compiled(const fs::path& folder) {
  const fs::path tree = folder / tree_name;
  const fs::path listing = tree / "dependencies.txt";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(listing.c_str(), "we"), std::fclose);
  if (!file) throw BadInput(fmt::format("cannot write '{}'", listing.string()));
  run_tool({"cmake", "--build", tree, "--", "-t", "deps"}, folder, {{fileno(file.get()), STDOUT_FILENO}});
  std::set<std::string> paths;
  std::ifstream lines(listing);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("    ")) paths.insert(tree / line.substr(4));
  }
  return paths;
}

}  // namespace ulpgate::harness
