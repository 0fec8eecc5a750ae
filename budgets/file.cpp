#include "budgets/file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <system_error>

#include "budgets/json.hpp"
#include "budgets/parse_json.hpp"
#include "text/matching.hpp"

namespace ulpgate::budgets {
namespace {

constexpr const char* schema = "ulpgate.budgets/1";
constexpr std::size_t largest_file = std::size_t{4} << 20;
constexpr std::size_t deepest_nesting = 8;

Json list_of_entries(const std::string& text) {
  const Json document = parse_strictly(text);
  if (!document.is_object())
    throw BadInput(fmt::format(R"(must be like {{"schema": "{}", "budgets": [...]}})", schema));
  if (document.contains("schema") && document["schema"] != schema) {
    throw BadInput(
        fmt::format("key 'schema' is {}, and this release reads \"{}\"", document["schema"].dump(), schema));
  }
  for (const auto& item : document.items()) choose("key", item.key(), {"schema", "budgets"});
  if (!document.contains("schema"))
    throw BadInput(fmt::format("key 'schema' is missing; it must be \"{}\"", schema));
  if (!document.contains("budgets") || !document["budgets"].is_array()) {
    throw BadInput("key 'budgets' must be a list of entries");
  }
  return document["budgets"];
}

}  // namespace

Json parse_strictly(const std::string& text) {
  try {
    return parse_json(text, deepest_nesting);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw BadInput(fmt::format("not valid JSON in UTF-8:{}", what.substr(what.find(']') + 1)));
  }
}

std::vector<Entry> parse_file(const std::string& text, const std::string& name) {
  std::vector<Entry> entries;
  std::string place = name;
  try {
    for (const Json& json : list_of_entries(text)) {
      place = fmt::format("{}: entry {}", name, entries.size() + 1);
      if (json.contains("cases")) place += fmt::format(" ({})", json["cases"].dump());
      Entry& entry = entries.emplace_back(parse_entry(json));
      if (entry.cases.empty()) throw BadInput("key 'cases' is missing");
      if (entry.source.empty()) entry.source = name;
      entry.origin = place;
    }
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}", place, error.what()));
  }
  return entries;
}

std::string read_text(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(largest_file + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file && !file.eof()) {
    throw BadInput(
        fmt::format("{}: cannot be read: {}", path.string(), std::generic_category().message(errno)));
  }
  if (!file.eof()) throw BadInput(fmt::format("{}: the file may be 4 MiB at most", path.string()));
  text.resize(file.gcount());
  return text;
}

std::vector<Entry> read_file(const std::filesystem::path& path) {
  return parse_file(read_text(path), path.string());
}

std::vector<Entry> read_folder(const std::filesystem::path& folder) {
  std::set<std::filesystem::path> paths;
  for (const auto& item : std::filesystem::directory_iterator(folder)) {
    if (item.path().extension() == ".json") paths.insert(item.path());
  }
  if (paths.empty()) throw BadInput(fmt::format("{}: the shipped budgets are missing", folder.string()));
  std::vector<Entry> entries;
  for (const auto& path : paths) {
    const std::vector<Entry> more = read_file(path);
    entries.insert(entries.end(), more.begin(), more.end());
  }
  return entries;
}

}  // namespace ulpgate::budgets
