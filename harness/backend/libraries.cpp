#include "harness/backend/libraries.hpp"

#include <fcntl.h>
#include <gnu/lib-names.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <sstream>
#include <system_error>
#include <vector>

#include "harness/backend/platform.hpp"
#include "harness/backend/shared_object.hpp"

namespace ulpgate::harness {
namespace {

// Whether the file is NAME.so, with any version, for one of the names.
bool is_named(const std::filesystem::path& file, const std::vector<std::string>& names) {
  const std::string name = file.filename();
  return std::ranges::count(names, std::string_view(name).substr(0, name.find(".so"))) != 0;
}

bool is_gpu_runtime(const std::string& name) {
  return std::ranges::any_of(
      platforms(), [&](const Platform& platform) { return is_named(name, platform.runtime_libraries); });
}

std::filesystem::path file_of_loaded(const char* name) { return object_of(find_loaded(name))->l_name; }

// What ldd prints, from the dynamic linker that loaded this program.
std::string listing_for(std::string module) {
  std::string linker = file_of_loaded(LD_SO);
  std::string request = "LD_TRACE_LOADED_OBJECTS=1";
  std::vector<char*> variables{request.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) variables.push_back(*variable);
  variables.push_back(nullptr);
  const std::array<char*, 3> words{linker.data(), module.data(), nullptr};

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  // What is wrong with a module is reported when it is loaded.
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, words[0], &actions, nullptr, words.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string text;
  std::array<char, 4096> chunk{};
  for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(read(ends[0], chunk.data(), chunk.size()))) > 0;)
    text.append(chunk.data(), size);
  close(ends[0]);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + linker);
  waitpid(pid, nullptr, 0);
  return text;
}

}  // namespace

Libraries libraries_needed_by(const std::filesystem::path& module) {
  Libraries libraries;
  std::istringstream lines(listing_for(std::filesystem::absolute(module)));
  // A line is a tab and then "NAME => FILE (ADDRESS)", "NAME => not found" or "FILE (ADDRESS)".
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('\t')) continue;
    const std::size_t address = line.rfind(" (0x");
    const std::string entry = line.substr(0, address).substr(1);
    if (const std::size_t arrow = entry.find(" => "); arrow != std::string::npos) {
      libraries[entry.substr(0, arrow)] = address == std::string::npos ? "" : entry.substr(arrow + 4);
    } else if (entry.find('/') != std::string::npos) {
      libraries[entry] = entry;
    }
  }
  return libraries;
}

const Libraries& preloaded_libraries() {
  static const Libraries preloaded = [] {
    // The C library needs nothing but the linker, so all else in its list is there for another reason.
    Libraries libraries = libraries_needed_by(file_of_loaded(LIBC_SO));
    std::erase_if(libraries, [](const auto& library) { return is_system_runtime(library.second); });
    return libraries;
  }();
  return preloaded;
}

Libraries linked_libraries(Libraries needed) {
  Libraries others = preloaded_libraries();
  for (const auto& [name, file] : needed) {
    if (is_gpu_runtime(name) && !file.empty()) others.merge(libraries_needed_by(file));
  }
  std::erase_if(needed, [&](const auto& library) {
    const auto& [name, file] = library;
    return others.contains(name) || is_gpu_runtime(name) || is_system_runtime(file.empty() ? name : file);
  });
  return needed;
}

bool has_gpu_runtime(const Libraries& libraries) {
  return std::ranges::any_of(libraries, [](const auto& library) { return is_gpu_runtime(library.first); });
}

bool is_system_runtime(const std::filesystem::path& file) {
  // A libm that does not lie beside the C library is one that somebody wants tested.
  if (is_named(file, {"libm", "libmvec"})) {
    std::error_code missing;
    return std::filesystem::equivalent(file.parent_path(), file_of_loaded(LIBC_SO).parent_path(), missing);
  }
  return file.filename() == LD_SO ||
         is_named(file,
                  {"libc", "libdl", "libpthread", "librt", "libgcc_s", "libatomic", "libstdc++", "libc++",
                   "libc++abi", "libunwind", "libgomp", "libomp", "libasan", "libubsan", "libtsan"});
}

bool may_hold_arithmetic(const std::filesystem::path& file) {
  // libgcc multiplies and divides complex numbers, and converts to 16 bits.
  return is_named(file, {"libm", "libmvec", "libgcc_s"}) || !is_system_runtime(file);
}

}  // namespace ulpgate::harness
