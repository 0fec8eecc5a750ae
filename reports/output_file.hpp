// A file that is replaced whole or not at all.
#pragma once

#include <filesystem>
#include <string>

namespace ulpgate::reports {

// A new name in the same folder, from which a file can be renamed to this one.
std::filesystem::path draft_beside(const std::filesystem::path& file);

class OutputFile {
 public:
  // Throws BadInput if the file could not be written, so that no run is wasted on it.
  explicit OutputFile(const std::filesystem::path& path);

  // Throws BadInput on failure, and leaves what was there.
  void replace_with(const std::string& text) const;
  // As against a pipe or a device.
  bool is_a_file() const { return !draft_.empty(); }

 private:
  [[noreturn]] void refuse(int error) const;

  std::filesystem::path name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;  // empty for a pipe or a device, which is written and never replaced
};

}  // namespace ulpgate::reports
