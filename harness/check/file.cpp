#include "harness/check/file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "budgets/file.hpp"
#include "harness/check/keys.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

constexpr const char* checks_schema = "ulpgate.checks/1";

// One for each of its types.
std::vector<ListedCheck> checks_in(const Json& entry) {
  allow_only(entry, with_keys_of_settings({"name", "expr", "truth", "type", "result", "range", "max_ulp",
                                           "max_steps", "max_abs", "max_rel", "allow_ftz"}));
  require_keys(entry, {"name", "expr", "truth", "type"});
  ListedCheck listed{{text_at(entry, "expr"), text_at(entry, "truth"), "", text_at(entry, "result"),
                      text_at(entry, "range"), text_at(entry, "name"), settings_at(entry)}};
  listed.limit = checked_limit(limit_at(entry), LimitSource::file);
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
