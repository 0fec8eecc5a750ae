#include "harness/outputs/npz.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <memory>

#include "harness/outputs/excerpt.hpp"
#include "harness/outputs/npy.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

using ArrayNames = std::vector<std::string>;

constexpr std::string_view archive_suffix = ".npz";
constexpr std::string_view array_suffix = ".npy";

class Archive {
 public:
  explicit Archive(std::string path) : path_(std::move(path)) {
    open_for_reading(path_);  // for the system's own words on a file that is missing
    file_.reset(unzOpen64(path_.c_str()));
    unz_global_info64 whole{};
    if (!file_ || unzGetGlobalInfo64(file_.get(), &whole) != UNZ_OK)
      refuse("it is not a zip archive, or it is empty or truncated");
    if (whole.number_entry > most_archive_entries)
      refuse(fmt::format("it has {} entries, and may have {}", whole.number_entry, most_archive_entries));
    for (std::uint64_t i = 0; i < whole.number_entry; ++i) {
      expect((i == 0 ? unzGoToFirstFile : unzGoToNextFile)(file_.get()) == UNZ_OK);
      note_current_entry();
    }
    if (names_.empty()) refuse("it holds no .npy array; write it with numpy.savez");
  }

  // In the order in which they were saved.
  const ArrayNames& names() const { return names_; }

  std::string bytes_of(const std::string& name) {
    const auto place = std::ranges::find(names_, name);
    if (place == names_.end()) refuse(fmt::format("it has no array {}, only {}", excerpt(name), listed()));
    const Entry& entry = entries_[place - names_.begin()];
    if (entry.size > largest_archived_array) {
      refuse(
          fmt::format("the array {} unpacks to {} bytes, and may have {}; unzip it, and give the .npy files",
                      excerpt(name), entry.size, largest_archived_array));
    }
    std::string bytes(entry.size, '\0');
    // No more is unpacked than the archive declares. Closing compares the checksum.
    expect(unzGoToFilePos64(file_.get(), &entry.position) == UNZ_OK &&
           unzOpenCurrentFile(file_.get()) == UNZ_OK &&
           unzReadCurrentFile(file_.get(), bytes.data(), bytes.size()) == std::ssize(bytes) &&
           unzCloseCurrentFile(file_.get()) == UNZ_OK);
    return bytes;
  }

  [[noreturn]] void refuse_to_choose(std::string_view why, std::string_view example) const {
    refuse(fmt::format("{} {}; name the arrays, as in {}", why, listed(), example));
  }

 private:
  struct Entry {
    unz64_file_pos position{};
    std::uint64_t size = 0;
  };

  [[noreturn]] void refuse(const std::string& why) const { throw BadInput(path_ + ": " + why); }
  void expect(bool holds) const {
    if (!holds) refuse("it is damaged, encrypted, or packed in a way that NumPy does not use");
  }

  std::string listed() const {
    constexpr std::size_t most_shown = 8;
    ArrayNames shown(std::min(names_.size(), most_shown));
    for (std::size_t i = 0; i < shown.size(); ++i) shown[i] = excerpt(names_[i]);
    if (names_.size() > most_shown) shown.push_back(fmt::format("{} more", names_.size() - most_shown));
    return listed_with_and(shown);
  }

  void note_current_entry() {
    unz_file_info64 facts{};
    std::array<char, 1024> text{};
    Entry entry;
    expect(unzGetCurrentFileInfo64(file_.get(), &facts, text.data(), text.size() - 1, nullptr, 0, nullptr,
                                   0) == UNZ_OK &&
           unzGetFilePos64(file_.get(), &entry.position) == UNZ_OK);
    std::string name = text.data();
    if (!name.ends_with(array_suffix)) return;
    name.resize(name.size() - array_suffix.size());
    if (std::ranges::count(names_, name) != 0) refuse(fmt::format("it has two arrays {}", excerpt(name)));
    entry.size = facts.uncompressed_size;
    names_.push_back(std::move(name));
    entries_.push_back(entry);
  }

  std::string path_;
  std::unique_ptr<void, int (*)(unzFile)> file_{nullptr, unzClose};
  ArrayNames names_;
  std::vector<Entry> entries_;
};

bool is_among(const ArrayNames& names, const std::string& name) {
  return std::ranges::count(names, name) != 0;
}

// The arguments and then the result, if the names tell. The order alone does not: savez(f, y=y, x=x) is as
// natural as the other way round.
std::optional<ArrayNames> arrays_by_role(const ArrayNames& stored, const ArrayNames& wanted) {
  if (stored.size() != wanted.size() + 1) return std::nullopt;
  ArrayNames unnamed(stored.size());  // as savez calls the arrays that it is given without names
  for (std::size_t i = 0; i < stored.size(); ++i) unnamed[i] = fmt::format("arr_{}", i);
  if (stored == unnamed) return stored;

  const auto is_result = [](const std::string& name) {
    return is_among({"result", "results", "output", "outputs", "out", "got"}, name);
  };
  const auto is_argument = [&](const std::string& name) {
    return is_among(wanted, name) ||
           (wanted.size() == 1 && is_among({"input", "inputs", "arg", "args", "argument"}, name));
  };
  ArrayNames arguments = stored;
  if (std::ranges::count_if(stored, is_result) == 1) {
    std::erase_if(arguments, is_result);
  } else {
    std::erase_if(arguments, std::not_fn(is_argument));
  }
  if (arguments.size() != wanted.size()) return std::nullopt;
  const std::string result =
      *std::ranges::find_if(stored, [&](const std::string& name) { return !is_among(arguments, name); });
  // Whoever saves y before x may well mean atan2(y, x).
  const bool has_y_first =
      is_among(arguments, "x") && std::ranges::find(arguments, "y") < std::ranges::find(arguments, "x");
  if (std::ranges::is_permutation(arguments, wanted) && !has_y_first) {
    arguments = wanted;
  } else if (arguments.size() > 1 &&
             (!std::ranges::is_sorted(arguments) || std::ranges::any_of(arguments, is_argument))) {
    // Other names, such as a and b, must have been saved in the order of the alphabet.
    return std::nullopt;
  }
  arguments.push_back(result);
  return arguments;
}

}  // namespace

std::optional<std::string> archived_array(const std::string& path) {
  if (path.ends_with(archive_suffix)) {
    Archive archive(path);
    if (archive.names().size() == 1) return archive.bytes_of(archive.names().front());
    archive.refuse_to_choose("one array is needed here, and it has", path + ":NAME");
  }
  const std::size_t end = path.rfind(std::string(archive_suffix) + ':');
  std::error_code missing;
  if (end == std::string::npos || std::filesystem::exists(path, missing)) return std::nullopt;
  const std::size_t colon = end + archive_suffix.size();
  return Archive(path.substr(0, colon)).bytes_of(path.substr(colon + 1));
}

std::vector<std::string> with_archive_expanded(const std::vector<std::string>& paths,
                                               const std::vector<std::string>& wanted) {
  if (paths.size() != 1 || !paths[0].ends_with(archive_suffix)) return paths;
  const Archive archive(paths[0]);
  if (archive.names().size() == 1) return paths;
  std::optional<ArrayNames> arrays = arrays_by_role(archive.names(), wanted);
  if (!arrays) {
    std::string example;
    for (std::size_t i = 0; i < wanted.size(); ++i) example += paths[0] + ":ARGUMENT ";
    archive.refuse_to_choose(fmt::format("it is not clear which is {} and which is the result, of",
                                         fmt::join(wanted, ", which is ")),
                             example + paths[0] + ":RESULT");
  }
  for (std::string& name : *arrays) name.insert(0, paths[0] + ':');
  return *arrays;
}

bool names_arrays(const std::string& path) {
  return path.ends_with(array_suffix) || path.ends_with(archive_suffix) ||
         path.find(std::string(archive_suffix) + ':') != std::string::npos;
}

}  // namespace ulpgate::harness
