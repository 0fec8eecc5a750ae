#include "harness/check/file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "budgets/file.hpp"
#include "budgets/json.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

constexpr const char* checks_schema = "ulpgate.checks/1";

// A string, or a list of them; none if the key is missing.
std::vector<std::string> texts_at(const Json& object, const char* key) {
  std::vector<std::string> texts;
  for (const Json& item : object.value(key, Json::array())) {
    if (!item.is_string() || item.get<std::string>().empty() || object[key].is_object())
      throw BadInput(fmt::format("key '{}' must be a string that is not empty, or a list of them", key));
    texts.push_back(item.get<std::string>());
  }
  return texts;
}

std::string text_at(const Json& object, const char* key) {
  if (object.contains(key) && (!object[key].is_string() || object[key].get<std::string>().empty()))
    throw BadInput(fmt::format("key '{}' must be a string that is not empty", key));
  return object.value(key, "");
}

void allow_only(const Json& object, const std::vector<std::string>& keys) {
  if (!object.is_object()) throw BadInput("must be an object");
  for (const auto& item : object.items()) choose("key", item.key(), keys);
}

// One for each of its types.
std::vector<ListedCheck> checks_in(const Json& entry) {
  allow_only(entry, {"name", "expr", "truth", "type", "result", "range", "max_ulp", "max_steps", "max_abs",
                     "max_rel", "allow_ftz"});
  for (const char* key : {"name", "expr", "truth", "type"}) {
    if (entry.value(key, Json()).empty()) throw BadInput(fmt::format("key '{}' is missing", key));
  }
  ListedCheck listed{{text_at(entry, "expr"), text_at(entry, "truth"), "", text_at(entry, "result"),
                      text_at(entry, "range"), text_at(entry, "name")}};
  // A NaN is refused in the same words as any other value that is not a number in range.
  const auto number_at = [&](const char* key) -> std::optional<double> {
    if (!entry.contains(key)) return std::nullopt;
    return entry[key].is_number() ? entry[key].get<double>() : not_a_number;
  };
  listed.limit = checked_limit(
      {number_at("max_ulp"), number_at("max_steps"), number_at("max_abs"), number_at("max_rel")},
      LimitSource::file);
  if (!entry.value("allow_ftz", Json(false)).is_boolean())
    throw BadInput("key 'allow_ftz' must be true or false");
  listed.limit.allow_ftz = entry.value("allow_ftz", false);
  std::vector<ListedCheck> checks;
  for (const std::string& type : texts_at(entry, "type")) checks.emplace_back(listed).check.type = type;
  return checks;
}

}  // namespace

Limit checked_limit(const GivenLimit& given, LimitSource source) {
  const bool in_file = source == LimitSource::file;
  const auto bound = [&](const char* measure, std::optional<double> value) {
    if (!value || (*value >= 0 && *value < largest_figure)) return value.value_or(Limit::unset);
    throw BadInput(
        in_file ? fmt::format("key 'max_{}' must be a number, without quotes, from 0 to under 1e300", measure)
                : fmt::format("--max-{} takes a number from 0 to under 1e300", measure));
  };
  const Limit limit{.max_ulp = bound("ulp", given.max_ulp),
                    .max_steps = bound("steps", given.max_steps),
                    .max_abs = bound("abs", given.max_abs),
                    .max_rel = bound("rel", given.max_rel),
                    .allow_ftz = given.allow_ftz};
  if (limit.max_steps == std::floor(limit.max_steps)) return limit;
  throw BadInput(in_file ? "key 'max_steps' must be a whole number; max_ulp takes fractions"
                         : "--max-steps takes a whole number; --max-ulp takes fractions");
}

CheckList read_checks(const std::filesystem::path& path) {
  const std::string text = budgets::read_text(path);
  std::string place = path.string();
  try {
    const Json document = budgets::parse_strictly(text);
    if (!document.is_object() || document.value("schema", Json()) != checks_schema ||
        !document.value("checks", Json()).is_array() || document["checks"].empty()) {
      throw BadInput(fmt::format(R"(must be like {{"schema": "{}", "checks": [{{...}}]}})", checks_schema));
    }
    allow_only(document, {"schema", "include", "include_dirs", "flags", "checks"});
    CheckList list{
        texts_at(document, "include"), texts_at(document, "include_dirs"), text_at(document, "flags"), {}};
    for (std::string& header : list.includes)
      header = header.starts_with('<') ? header : (path.parent_path() / header).string();
    for (std::string& folder : list.include_dirs) folder = path.parent_path() / folder;
    std::set<std::string> ids;
    int number = 0;
    for (const Json& entry : document["checks"]) {
      place = fmt::format("{}: entry {}", path.string(), ++number);
      for (ListedCheck& listed : checks_in(entry)) {
        const std::string id = case_of(listed.check).id;
        if (!ids.insert(id).second) throw BadInput(fmt::format("there is already a check {}", id));
        list.checks.push_back(std::move(listed));
      }
    }
    return list;
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}", place, error.what()));
  }
}

}  // namespace ulpgate::harness
