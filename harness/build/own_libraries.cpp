#include "harness/build/own_libraries.hpp"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "harness/backend/file_digest.hpp"
#include "harness/backend/libraries.hpp"
#include "text/matching.hpp"
#include "text/quoting.hpp"

namespace ulpgate::harness {
namespace {

[[noreturn]] void refuse_library(const std::string& file, const std::string& why) {
  throw BadInput(fmt::format("--library: '{}' {}", file, why));
}

// Refuses a file that is not a shared library either.
bool is_static_archive(const std::string& file) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error))
    refuse_library(file, error ? "cannot be read: " + error.message() : "is not a file");
  std::ifstream stream(file, std::ios::binary);
  if (!stream) refuse_library(file, "cannot be read: " + std::generic_category().message(errno));
  Elf64_Ehdr header{};
  stream.read(reinterpret_cast<char*>(&header), sizeof header);
  if (std::memcmp(&header, "!<arch>\n", 8) == 0) return true;
  if (std::memcmp(&header, "!<thin>\n", 8) == 0)
    refuse_library(file, "is a thin archive, which only names its objects; make it without ar's T");
  if (std::memcmp(&header, ELFMAG, SELFMAG) != 0 || header.e_type != ET_DYN)
    refuse_library(file, "is neither a shared library nor a static archive");
  return false;
}

std::set<std::string> functions_defined_in(const std::string& file, bool is_archive) {
  const std::string command =
      fmt::format("nm --portability --defined-only {} {} 2>&1", is_archive ? "--extern-only" : "--dynamic",
                  shell_word(std::filesystem::absolute(file)));
  std::FILE* pipe = popen(command.c_str(), "re");
  if (pipe == nullptr) throw std::system_error(errno, std::generic_category(), "cannot start nm");
  std::string listing;
  for (int character = 0; (character = std::fgetc(pipe)) != EOF;) listing += static_cast<char>(character);
  if (pclose(pipe) != 0) refuse_library(file, "cannot be listed: " + listing.substr(0, listing.find('\n')));

  std::set<std::string> names;
  std::istringstream lines(listing);
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    std::string kind;
    std::istringstream(line) >> name >> kind;
    // These are code: plain, weak, and chosen at load time. Of a function's versions, a new program gets the
    // one after "@@". A name with a single "@" keeps it here, and so matches no standard name.
    if (kind == "T" || kind == "W" || kind == "i") names.insert(name.substr(0, name.find("@@")));
  }
  return names;
}

}  // namespace

std::vector<OwnLibrary> read_own_libraries(const std::vector<std::string>& files,
                                           const std::vector<StandardFunction>& standard_functions) {
  std::vector<OwnLibrary> libraries;
  std::set<std::string> file_names;
  std::set<std::string> taken;
  for (const std::string& file : files) {
    const bool is_archive = is_static_archive(file);
    if (!file_names.insert(std::filesystem::path(file).filename()).second)
      refuse_library(file, "has the name of an earlier library, and a report could not tell them apart");
    const std::set<std::string> defined = functions_defined_in(file, is_archive);
    if (!is_archive && defined.contains("__libc_start_main"))
      refuse_library(file, "is a whole C library, and a process can have only one; give its static archive");

    const auto is_defined = [&](const StandardFunction& function) { return defined.contains(function.name); };
    if (std::ranges::none_of(standard_functions, is_defined)) {
      refuse_library(file,
                     "defines no standard function that has a case, such as expf or sin; in C++ they need "
                     "extern \"C\", and a library that only helps another goes in --flags");
    }
    OwnLibrary& library = libraries.emplace_back();
    library.file = std::filesystem::canonical(std::filesystem::absolute(file).parent_path()) /
                   std::filesystem::path(file).filename();
    if (is_archive) library.archive_digest = digest_of_file(file).value();
    for (const StandardFunction& function : standard_functions) {
      if (is_defined(function) && taken.insert(function.name).second) library.functions.push_back(function);
    }
    if (library.functions.empty())
      refuse_library(file, "would not be tested, since earlier libraries define all of its functions");
  }
  return libraries;
}

void require_that_module_loads(const std::vector<OwnLibrary>& libraries, const std::string& module) {
  const Libraries needed = libraries_needed_by(module);
  for (const OwnLibrary& library : libraries) {
    const auto is_this_library = [&](const auto& each) {
      std::error_code missing;
      return std::filesystem::equivalent(each.second, library.file, missing);
    };
    if (library.archive_digest.empty() && std::ranges::none_of(needed, is_this_library))
      refuse_library(library.file, "would not be loaded; put a link to it beside it, named as its soname is");
  }
}

}  // namespace ulpgate::harness
