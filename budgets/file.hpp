// Reads budget files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "budgets/entry.hpp"

namespace ulpgate::budgets {

// Throw BadInput, naming the file, the entry and the key.
std::vector<Entry> parse_file(const std::string& text, const std::string& name);
std::vector<Entry> read_file(const std::filesystem::path& path);

// Every file of a folder, in the order of their names.
std::vector<Entry> read_folder(const std::filesystem::path& folder);

}  // namespace ulpgate::budgets
