#include "harness/build/environment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "harness/backend/installation.hpp"
#include "harness/build/file_state.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

// Nobody can list the variables that a compiler or a script around it reads, so any change starts a build
// afresh. These differ from one shell or job to the next. The tools never see them, so they cannot matter.
bool is_withheld(const std::string& name) {
  static const std::vector<std::string> of_a_shell{"_",     "PWD",           "OLDPWD",   "SHLVL",   "COLUMNS",
                                                   "LINES", "DISPLAY",       "WINDOWID", "STY",     "TMUX*",
                                                   "SSH_*", "XDG_SESSION_*", "DBUS_*",   "VSCODE_*"};
  static const std::vector<std::string> of_a_job{"TMPDIR",   "SLURM_*", "GITHUB_*",
                                                 "RUNNER_*", "CI_*",    "*_VISIBLE_DEVICES"};
  return matches_any(of_a_shell, name) || matches_any(of_a_job, name);
}

// The tools run in another folder than ulpgate does.
std::string with_absolute_folders(const std::string& search_path) {
  std::vector<std::string> folders;
  std::istringstream list(search_path);
  for (std::string folder; std::getline(list, folder, ':');)
    folders.push_back(std::filesystem::absolute(folder.empty() ? "." : folder));
  return fmt::format("{}", fmt::join(folders, ":"));
}

// -march=native asks the processor itself, and the nodes of a cluster may share a cache.
std::string model_of_processor() {
  std::string text;
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    for (const char* key : {"model", "flags", "Features", "CPU part"})
      text += line.starts_with(key) ? line : "";
  }
  return text;
}

}  // namespace

std::vector<std::string> build_environment() {
  // ccache may stand in for the compiler, and it misses a header that newly hides another.
  std::vector<std::string> variables{"CCACHE_DISABLE=1"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (variable.starts_with("PATH=")) {
      variables.push_back("PATH=" + with_absolute_folders(variable.substr(5)));
    } else if (!variable.starts_with("CCACHE_DISABLE=") &&
               !is_withheld(variable.substr(0, variable.find('=')))) {
      variables.push_back(variable);
    }
  }
  std::ranges::sort(variables);
  return variables;
}

std::string digest_of_build_environment() {
  std::string text = FileState::of(own_file(), false).identity + model_of_processor();
  for (const std::string& variable : build_environment()) text += '\0' + variable;
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

}  // namespace ulpgate::harness
