#include "api/options.hpp"

#include "budgets/file.hpp"
#include "harness/check/keys.hpp"

namespace ulpgate::api {
namespace {

std::optional<std::uint64_t> count_at(const Json& object, const char* key) {
  if (!object.contains(key)) return std::nullopt;
  if (!object[key].is_number_unsigned())
    throw BadInput(fmt::format("key '{}' must be a whole number from 0 up", key));
  return object[key].get<std::uint64_t>();
}

}  // namespace

MeasureOptions read_options(const std::string& text) {
  using harness::flag_at, harness::text_at;
  const Json json = budgets::parse_strictly(text);
  harness::allow_only(json, {"truth", "type", "result", "range", "name", "max_ulp", "max_steps", "max_abs",
                             "max_rel", "allow_ftz", "platform", "effort", "seed", "search", "budgets",
                             "baseline", "slack", "regressions_only", "require"});
  harness::require_keys(json, {"truth", "type"});
  const auto choice_at = [&](const char* key, const char* usual, const std::vector<std::string>& names) {
    return choose(key, json.contains(key) ? text_at(json, key) : usual, names);
  };
  MeasureOptions options{{"", text_at(json, "truth"), text_at(json, "type"), text_at(json, "result"),
                          text_at(json, "range"), text_at(json, "name")},
                         &harness::platforms()[choice_at("platform", "host", harness::platform_names())],
                         {}};
  gate::GateOptions& gate = options.gate;
  gate.limit = harness::limit_at(json);
  gate.limit_source = "the call to ulpgate_measure";
  gate.budgets = harness::texts_at(json, "budgets");
  gate.effort.level =
      static_cast<harness::Effort>(choice_at("effort", "full", as_strings(harness::effort_names)));
  gate.effort.seed = count_at(json, "seed");
  gate.effort.search = count_at(json, "search");
  if (flag_at(json, "require")) gate.cases.require = {"*"};
  gate.baseline = {std::nullopt, harness::number_at(json, "slack").value_or(0),
                   flag_at(json, "regressions_only")};
  if (json.contains("baseline")) {
    gate.baseline.path = text_at(json, "baseline");
  } else if (json.contains("slack") || gate.baseline.regressions_only) {
    throw BadInput("keys 'slack' and 'regressions_only' need a baseline");
  }
  return options;
}

}  // namespace ulpgate::api
