#include "harness/build/output_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <iterator>
#include <sstream>

#include "harness/backend/file_digest.hpp"
#include "harness/build/build.hpp"
#include "harness/worker/interrupts.hpp"
#include "reports/output_file.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

namespace fs = std::filesystem;

// CMake's command, a word to a line. It marks the folder as ours, since other tools make a .build too.
constexpr const char* recipe_name = "recipe.txt";
// The digests of the modules that were built here, which tell them from a user's files of any name.
constexpr const char* digests_name = "modules.txt";
constexpr const char* lock_name = "lock";

bool is_marked(const fs::path& tree) {
  std::ostringstream text;
  text << std::ifstream(tree / recipe_name, std::ios::binary).rdbuf();
  return text.str().starts_with("cmake\n-S\n") &&
         text.str().find("\n-DULPGATE_PLATFORM=") != std::string::npos;
}

bool may_be_claimed(const fs::path& folder, const fs::path& tree) {
  std::error_code error;
  if (!fs::exists(folder, error)) return true;
  if (!fs::is_directory(folder) || fs::is_symlink(tree, error)) return false;
  if (is_marked(tree) || fs::is_empty(folder, error)) return true;
  // A full disk can stop a first build between making the tree and marking it.
  return fs::is_directory(tree, error) && fs::is_empty(tree, error) &&
         std::distance(fs::directory_iterator(folder), {}) == 1;
}

std::set<std::string> modules_in(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code missing;
  for (const auto& item : fs::directory_iterator(folder, missing)) {
    if (item.path().extension() == ".so") names.insert(item.path().filename());
  }
  return names;
}

}  // namespace

fs::path OutputFolder::tree_of(const fs::path& folder) {
  return fs::weakly_canonical(fs::absolute(folder)) / ".build";
}

std::vector<std::string> OutputFolder::own_files() { return {recipe_name, digests_name, lock_name}; }

OutputFolder::OutputFolder(const fs::path& folder, const std::vector<std::string>& configure)
    : folder_(folder), tree_(tree_of(folder)) {
  if (!may_be_claimed(folder, tree_)) {
    throw BadInput(
        fmt::format("--out: '{}' is neither empty nor a folder that ulpgate build made", folder.string()));
  }
  std::error_code error;
  fs::create_directories(tree_, error);
  if (error) throw BadInput(fmt::format("cannot write '{}': {}", folder.string(), error.message()));
  reports::OutputFile(tree_ / recipe_name).replace_with(fmt::format("{}\n", fmt::join(configure, "\n")));
  lock_.reset(std::fopen((tree_ / lock_name).c_str(), "we"));
  // A file system that has no locks makes nobody wait.
  if (lock_) wait_for_lock(fileno(lock_.get()));
  remember_built_modules();
}

std::set<std::string> OutputFolder::remember_built_modules() const {
  std::ifstream list(tree_ / digests_name);
  std::set<std::string> digests{std::istream_iterator<std::string>(list), {}};
  for (const std::string& name : modules_in(modules_folder(tree_))) {
    if (const auto digest = digest_of_file(modules_folder(tree_) / name)) digests.insert(*digest);
  }
  reports::OutputFile(tree_ / digests_name).replace_with(fmt::format("{}\n", fmt::join(digests, "\n")));
  return digests;
}

std::vector<std::string> OutputFolder::publish() const {
  const std::set<std::string> digests = remember_built_modules();
  const std::set<std::string> built = modules_in(modules_folder(tree_));
  std::vector<std::string> left_over;
  for (const std::string& name : modules_in(folder_)) {
    const bool is_ours = digests.contains(digest_of_file(folder_ / name).value_or(""));
    if (is_ours && !built.contains(name)) left_over.push_back(name);
    if (!is_ours && built.contains(name)) {
      throw BadInput(fmt::format("--out: '{}' is not as ulpgate build made it; move it away, and build again",
                                 (folder_ / name).string()));
    }
  }
  // All are copied before any is replaced, so that a full disk leaves the old ones.
  for (const std::string& name : built) {
    std::error_code error;
    fs::copy_file(modules_folder(tree_) / name, tree_ / name, fs::copy_options::overwrite_existing, error);
    if (error) throw BadInput(fmt::format("cannot write '{}': {}", folder_.string(), error.message()));
  }
  // A module that an earlier recipe left behind would be reported under this one's compiler and flags.
  for (const std::string& name : left_over) fs::remove(folder_ / name);
  std::vector<std::string> names;
  for (const std::string& name : built) {
    fs::rename(tree_ / name, folder_ / name);
    names.push_back(fs::path(name).stem());
  }
  return names;
}

}  // namespace ulpgate::harness
