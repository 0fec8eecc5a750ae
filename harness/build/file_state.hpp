// What was at a path at one moment, for telling later whether anything else is there.
#pragma once

#include <string>

namespace ulpgate::harness {

struct FileState {
  // Of whatever the path leads to, or that it leads nowhere. A file's includes the time of its last change,
  // which no copy or archive can set back.
  std::string identity;
  // The digest of a folder's names, if they were read. Or that of a file's bytes, if it changed so recently
  // that another change could leave its times as they are.
  std::string contents;

  // `is_opened` is false if the path is only asked about.
  static FileState of(const std::string& path, bool is_opened);
  bool still_holds_for(const std::string& path) const;
};

}  // namespace ulpgate::harness
