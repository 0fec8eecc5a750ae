// The folder of `ulpgate build --out`. Nothing in it is changed or removed unless ulpgate put it there.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace ulpgate::harness {

// Its functions throw BadInput.
class OutputFolder {
 public:
  static std::filesystem::path tree_of(const std::filesystem::path& folder);
  // The files in that tree that are this class's, and not CMake's.
  static std::vector<std::string> own_files();

  // Refuses a folder that is neither empty nor one that ulpgate made, and waits for any other build in it.
  // `configure` is CMake's command.
  OutputFolder(const std::filesystem::path& folder, const std::vector<std::string>& configure);

  // Puts the modules that lie in the tree in place of those of earlier builds, and returns their names.
  std::vector<std::string> publish() const;

 private:
  std::set<std::string> remember_built_modules() const;

  std::filesystem::path folder_;
  std::filesystem::path tree_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_{nullptr, std::fclose};
};

}  // namespace ulpgate::harness
