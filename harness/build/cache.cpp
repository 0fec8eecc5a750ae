#include "harness/build/cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "harness/backend/installation.hpp"
#include "harness/worker/interrupts.hpp"
#include "reports/output_file.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {

namespace fs = std::filesystem;

fs::path usual_cache() {
  for (const auto& [name, below] :
       {std::pair("XDG_CACHE_HOME", "ulpgate"), std::pair("HOME", ".cache/ulpgate")}) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != 0) return fs::path(value) / below;
  }
  throw BadInput("HOME is not set; name a folder for compiled checks with --cache");
}

CachedBackend::CachedBackend(const fs::path& cache, Recipe recipe, std::string source)
    : recipe_(std::move(recipe)), source_(std::move(source)) {
  recipe_.only = {"check"};
  recipe_ = for_this_machine(recipe_);
  const std::string key =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", own_file().string(), recipe_.is_only_emulated,
                  recipe_.compiler.value_or(""), recipe_.flags, fmt::join(recipe_.architectures, ","),
                  fmt::join(recipe_.machine_gpus, ","), fmt::join(recipe_.include_dirs, "\n"), source_);
  folder_ = fs::weakly_canonical(fs::absolute(cache)) /
            fmt::format("{}-{:016x}", recipe_.platform, XXH64(key.data(), key.size(), 0));
  tree_ = folder_ / "backend/.build";
  recipe_.check_source = folder_ / "check.cpp";
}

bool CachedBackend::was_built() const {
  std::error_code missing;
  return fs::exists(modules_folder(tree_) / "check.so", missing);
}

void CachedBackend::lock() {
  std::error_code error;
  fs::create_directories(tree_, error);
  lock_.reset(std::fopen((folder_ / "lock").c_str(), "we"));
  if (!lock_ || !wait_for_lock(fileno(lock_.get()))) {
    throw BadInput(fmt::format("cannot keep compiled checks in '{}': {}; name another folder with --cache",
                               folder_.parent_path().string(),
                               error ? error.message() : std::generic_category().message(errno)));
  }
}

fs::path CachedBackend::update() {
  lock();
  // Writing the same source again would have it compiled again.
  std::ostringstream stored;
  stored << std::ifstream(recipe_.check_source, std::ios::binary).rdbuf();
  if (stored.str() != source_) reports::OutputFile(recipe_.check_source).replace_with(source_);
  build_modules(recipe_, tree_, folder_ / "build.log");
  return modules_folder(tree_);
}

}  // namespace ulpgate::harness
