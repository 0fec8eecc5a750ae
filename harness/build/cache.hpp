// The backend for some users' kernels, built once and kept.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

#include "harness/build/build.hpp"

namespace ulpgate::harness {

// $XDG_CACHE_HOME/ulpgate, or ~/.cache/ulpgate. Throws BadInput.
std::filesystem::path usual_cache();

class CachedBackend {
 public:
  // `source` is the text of the kernels.
  CachedBackend(const std::filesystem::path& cache, Recipe recipe, std::string source);

  bool was_built() const;
  // Builds what is missing or stale, and returns the backend's folder. Other processes that want it wait
  // until this object is gone. Throws BadInput and Unavailable.
  std::filesystem::path update();

 private:
  void lock();

  Recipe recipe_;
  std::string source_;
  std::filesystem::path folder_;
  std::filesystem::path tree_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_{nullptr, std::fclose};
};

}  // namespace ulpgate::harness
