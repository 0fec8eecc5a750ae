#include "api/options.hpp"

#include "budgets/file.hpp"
#include "harness/check/keys.hpp"
#include "references/complex.hpp"

namespace ulpgate::api {
namespace {

std::optional<std::uint64_t> count_at(const Json& object, const char* key) {
  if (!object.contains(key)) return std::nullopt;
  if (!object[key].is_number_unsigned())
    throw BadInput(fmt::format("key '{}' must be a whole number from 0 up", key));
  return object[key].get<std::uint64_t>();
}

}  // namespace

const harness::Platform& platform_at(const Json& object) {
  const std::string name = object.contains("platform") ? harness::text_at(object, "platform") : "host";
  return harness::platforms()[choose("platform", name, harness::platform_names())];
}

std::map<std::string, std::string> facts_at(const Json& object) {
  std::map<std::string, std::string> facts;
  if (!object.contains("facts")) return facts;
  const Json& given = object["facts"];
  if (!given.is_object()) throw BadInput("key 'facts' must be an object of strings");
  for (const auto& fact : given.items()) facts[fact.key()] = harness::text_at(given, fact.key().c_str());
  return facts;
}

MeasureOptions read_options(const std::string& text) {
  using harness::flag_at, harness::text_at;
  const Json json = budgets::parse_strictly(text);
  harness::allow_only(json,
                      harness::with_keys_of_settings(
                          {"truth",     "type",    "result",  "range",     "name",     "max_ulp",
                           "max_steps", "max_abs", "max_rel", "allow_ftz", "platform", "effort",
                           "seed",      "search",  "budgets", "baseline",  "slack",    "regressions_only",
                           "require",   "facts"}));
  harness::require_keys(json, {"truth", "type"});
  // One by one, since GCC 12 frees a nested aggregate twice if a later member's initialiser throws.
  MeasureOptions options{};
  options.check = {"",
                   text_at(json, "truth"),
                   text_at(json, "type"),
                   text_at(json, "result"),
                   text_at(json, "range"),
                   text_at(json, "name")};
  options.platform = &platform_at(json);
  // For a function, `at` holds its arguments. For a tensor operation it is a setting, and names a folder.
  const bool is_operation = harness::operations::operation_named(options.check.truth) != nullptr;
  options.check.settings = harness::settings_at(json);
  if (!is_operation) {
    options.check.settings.erase("at");
    options.input = harness::texts_at(json, "at");
  }
  options.facts = facts_at(json);
  gate::GateOptions& gate = options.gate;
  gate.limit = harness::limit_at(json);
  gate.limit_source = "the call to ulpgate_measure";
  gate.budgets = harness::texts_at(json, "budgets");
  gate.effort.level = static_cast<harness::Effort>(
      choose("effort", json.contains("effort") ? text_at(json, "effort") : "full",
             as_strings(harness::effort_names)));
  gate.effort.seed = count_at(json, "seed");
  gate.effort.search = count_at(json, "search");
  if (flag_at(json, "require")) gate.cases.require = {"*"};
  gate.baseline = {std::nullopt, harness::number_at(json, "slack").value_or(0),
                   flag_at(json, "regressions_only")};
  if (references::is_complex_type(options.check.type))
    throw BadInput("complex types need the ulpgate program: its check, or its inputs and judge");
  if (json.contains("at") && !is_operation) {
    const harness::Case subject = case_of(options.check);
    if (!subject.admits(parse_point(subject.signature, options.input)))
      throw BadInput("the input of key 'at' is outside the range");
    if (json.contains("baseline")) throw BadInput("the one input of key 'at' cannot be held to a baseline");
  }
  if (json.contains("baseline")) {
    gate.baseline.path = text_at(json, "baseline");
  } else if (json.contains("slack") || gate.baseline.regressions_only) {
    throw BadInput("keys 'slack' and 'regressions_only' need a baseline");
  }
  return options;
}

}  // namespace ulpgate::api
