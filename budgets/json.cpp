#include "budgets/json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "numbers/names.hpp"
#include "references/values.hpp"
#include "text/matching.hpp"

namespace ulpgate::budgets {
namespace {

void expect(bool holds, const char* what) {
  if (!holds) throw BadInput(fmt::format("must be {}", what));
}

std::string as_text(const Json& json) {
  expect(json.is_string() && !json.get<std::string>().empty(), "a string that is not empty");
  return json.get<std::string>();
}

std::vector<std::string> as_texts(const Json& json) {
  expect(json.is_string() || (json.is_array() && !json.empty()), "a string or a list of strings");
  std::vector<std::string> texts;
  for (const Json& item : json) texts.push_back(as_text(item));
  return texts;
}

bool as_flag(const Json& json) {
  expect(json.is_boolean(), "true or false");
  return json.get<bool>();
}

double as_bound(const Json& json) {
  expect(json.is_number() && json.get<double>() >= 0 && json.get<double>() < largest_figure,
         "a number, without quotes, from 0 to under 1e300");
  return json.get<double>();
}

double as_steps(const Json& json) {
  const double steps = as_bound(json);
  expect(steps == std::floor(steps), "a whole number; max_ulp takes fractions");
  return steps;
}

int as_bits(const Json& json) {
  expect(json.is_number_integer() && json.get<double>() >= 2 && json.get<double>() <= 53,
         "a whole number of significant bits, from 2 to 53");
  return json.get<int>();
}

double as_share(const Json& json) {
  expect(json.is_number() && json.get<double>() >= 0 && json.get<double>() <= 1,
         "a number from 0 to 1, such as 0.05 for one input in twenty");
  return json.get<double>();
}

Basis as_basis(const Json& json) {
  return static_cast<Basis>(choose("basis", as_text(json), as_strings(basis_names)));
}

Transform as_transform(const Json& json) {
  return static_cast<Transform>(choose("transform", as_text(json), as_strings(transform_names)));
}

double as_range_end(const Json& json) {
  expect(json.is_number() || json.is_string(), "a list of two numbers; hex floats and inf go in quotes");
  return json.is_number() ? json.get<double>()
                          : decode(Type::f64, parse_value(Type::f64, json.get<std::string>()));
}

std::vector<Range> as_ranges(const Json& json) {
  expect(json.is_object() && !json.empty(), R"(like {"x": [0, 1]} or {"|y|": [8, "inf"]})");
  std::vector<Range> ranges;
  for (const auto& [key, ends] : json.items()) {
    const auto choice =
        static_cast<int>(choose("argument", key, {"x", "|x|", "y", "|y|", "z", "|z|", "w", "|w|"}));
    expect(ends.is_array() && ends.size() == 2, "a list of two numbers for each argument");
    const Range range{choice / 2, choice % 2 == 1, as_range_end(ends[0]), as_range_end(ends[1])};
    const bool only_nan = is_nan(range.low) && is_nan(range.high);
    expect(only_nan || (range.low <= range.high && (!range.of_magnitude || range.high >= 0)),
           "an interval that holds a number, with its low end first");
    ranges.push_back(range);
  }
  return ranges;
}

void confine_outputs(const Json& json, Limit& limit) {
  expect(json.is_array() && json.size() == 2, "a list of two sizes, such as [0, 0]");
  limit.least_output = as_range_end(json[0]);
  limit.largest_output = as_range_end(json[1]);
  expect(0 <= limit.least_output && limit.least_output <= limit.largest_output,
         "two sizes from 0 up, with the smaller first");
}

bool confines_sizes(const Limit& limit) { return limit.least_output != 0 || limit.largest_output != inf; }
bool confines_outputs(const Limit& limit) { return confines_sizes(limit) || limit.output_sign != 0; }

std::int8_t as_sign(const Json& json) { return choose("sign", as_text(json), {"+", "-"}) == 0 ? 1 : -1; }

std::map<std::string, Versions> as_libraries(const Json& json) {
  const char* shape = R"(like {"glibc": {"from": "2.36", "before": "2.41"}})";
  expect(json.is_object(), shape);
  std::map<std::string, Versions> libraries;
  for (const auto& [name, ends] : json.items()) {
    expect(ends.is_object(), shape);
    Versions& versions = libraries[name];
    for (const auto& [end, version] : ends.items()) {
      std::string& text = choose("key", end, {"from", "before"}) == 0 ? versions.from : versions.before;
      text = as_text(version);
      expect(text.find_first_not_of("0123456789.") == std::string::npos, shape);
    }
  }
  return libraries;
}

std::vector<std::string> as_platforms(const Json& json) {
  std::vector<std::string> platforms = as_texts(json);
  for (const std::string& platform : platforms)
    choose("platform", platform, {ULPGATE_PLATFORMS, platform_of_files});
  return platforms;
}

// No budget can excuse a write outside the buffer. An output that was never written can only be a known
// failure of a tensor.
constexpr std::array allowable{Mismatch::nan,   Mismatch::infinity, Mismatch::zero_sign,
                               Mismatch::range, Mismatch::bits,     Mismatch::unwritten};

void allow_mismatches(const Json& json, Limit& limit) {
  std::vector<std::string> names;
  names.reserve(allowable.size());
  for (const Mismatch kind : allowable) names.emplace_back(name_of(kind));
  for (const std::string& name : as_texts(json)) limit.allow(allowable.at(choose("mismatch", name, names)));
}

using KeyReader = void (*)(const Json&, Entry&);

const std::vector<std::pair<std::string, KeyReader>> readers{
    {"cases", [](const Json& json, Entry& entry) { entry.cases = as_texts(json); }},
    {"platform", [](const Json& json, Entry& entry) { entry.platforms = as_platforms(json); }},
    {"compiler", [](const Json& json, Entry& entry) { entry.compiler = as_text(json); }},
    {"flags", [](const Json& json, Entry& entry) { entry.flags = as_text(json); }},
    {"libraries", [](const Json& json, Entry& entry) { entry.libraries = as_libraries(json); }},
    {"range", [](const Json& json, Entry& entry) { entry.ranges = as_ranges(json); }},
    {"forwards_to", [](const Json& json, Entry& entry) { entry.forwards_to = as_text(json); }},
    {"max_ulp", [](const Json& json, Entry& entry) { entry.limit.max_ulp = as_bound(json); }},
    {"max_steps", [](const Json& json, Entry& entry) { entry.limit.max_steps = as_steps(json); }},
    {"steps_per_abs_x", [](const Json& json, Entry& entry) { entry.limit.steps_per_abs_x = as_bound(json); }},
    {"max_abs", [](const Json& json, Entry& entry) { entry.limit.max_abs = as_bound(json); }},
    {"max_rel", [](const Json& json, Entry& entry) { entry.limit.max_rel = as_bound(json); }},
    {"max_nearby_ulp", [](const Json& json, Entry& entry) { entry.limit.max_nearby_ulp = as_bound(json); }},
    {"basis", [](const Json& json, Entry& entry) { entry.basis = as_basis(json); }},
    {"max_share", [](const Json& json, Entry& entry) { entry.max_share = as_share(json); }},
    {"gives", [](const Json& json, Entry& entry) { confine_outputs(json, entry.limit); }},
    {"gives_sign", [](const Json& json, Entry& entry) { entry.limit.output_sign = as_sign(json); }},
    {"wrong_sign", [](const Json& json, Entry& entry) { entry.limit.wrong_sign = as_flag(json); }},
    {"any_output", [](const Json& json, Entry& entry) { entry.limit.any_output = as_flag(json); }},
    {"bit_exact", [](const Json& json, Entry& entry) { entry.limit.bit_exact = as_flag(json); }},
    {"accumulator_bits",
     [](const Json& json, Entry& entry) { entry.arithmetic.accumulator_bits = as_bits(json); }},
    {"input_bits", [](const Json& json, Entry& entry) { entry.arithmetic.input_bits = as_bits(json); }},
    {"intermediate_bits",
     [](const Json& json, Entry& entry) { entry.arithmetic.intermediate_bits = as_bits(json); }},
    {"truncating", [](const Json& json, Entry& entry) { entry.arithmetic.truncating = as_flag(json); }},
    {"transform", [](const Json& json, Entry& entry) { entry.arithmetic.transform = as_transform(json); }},
    {"repeatable", [](const Json& json, Entry& entry) { entry.arithmetic.repeatable = as_flag(json); }},
    {"unbounded", [](const Json& json, Entry& /*entry*/) { as_flag(json); }},
    {"allow_ftz", [](const Json& json, Entry& entry) { entry.limit.allow_ftz = as_flag(json); }},
    {"allow_mismatches", [](const Json& json, Entry& entry) { allow_mismatches(json, entry.limit); }},
    {"known_failure", [](const Json& json, Entry& entry) { entry.known_failure = as_text(json); }},
    {"source", [](const Json& json, Entry& entry) { entry.source = as_text(json); }},
};

void check_consistency(const Entry& entry, bool unbounded) {
  const Limit& limit = entry.limit;
  if (limit.steps_per_abs_x > 0 && limit.max_steps < 0)
    throw BadInput("key 'steps_per_abs_x' needs max_steps");
  const Arithmetic& arithmetic = entry.arithmetic;
  if (!arithmetic.is_declared() && (arithmetic.input_bits != 0 || arithmetic.truncating ||
                                    arithmetic.transform != Transform::none || arithmetic.repeatable)) {
    throw BadInput("keys 'input_bits', 'truncating', 'transform' and 'repeatable' need accumulator_bits");
  }
  if (!arithmetic.is_declared() && arithmetic.intermediate_bits != 0)
    throw BadInput("key 'intermediate_bits' needs accumulator_bits");
  if (limit.allows(Mismatch::unwritten) && !(entry.is_known_failure() && arithmetic.is_declared())) {
    throw BadInput(
        "key 'allow_mismatches': 'unwritten' can only be in a tensor's known failure, with accumulator_bits");
  }
  if (unbounded && (entry.is_bounded() || entry.is_known_failure())) {
    throw BadInput("key 'unbounded' cannot go with a limit or a known failure");
  }
  if (entry.is_known_failure()) {
    if (limit.allow_ftz) throw BadInput("key 'allow_ftz' belongs on the promise, not on a known failure");
    if (entry.basis > Basis::user) throw BadInput("key 'basis' belongs on a limit, not on a known failure");
    const bool has_ceiling = entry.is_bounded() || limit.allowed_mismatches != 0 || limit.wrong_sign;
    if (limit.any_output && (has_ceiling || confines_outputs(limit)))
      throw BadInput("key 'any_output' cannot go with a ceiling");
    if (has_ceiling || limit.any_output) return;
    throw BadInput(
        "key 'known_failure' needs a ceiling: max_ulp, max_steps, max_abs, max_rel, max_nearby_ulp, "
        "allow_mismatches, wrong_sign or any_output");
  }
  if (entry.max_share || confines_outputs(limit) || limit.wrong_sign || limit.any_output)
    throw BadInput(
        "keys 'max_share', 'gives', 'gives_sign', 'wrong_sign' and 'any_output' belong on a known failure");
  if (unbounded && entry.stands_in_for_a_promise()) throw BadInput("key 'basis' needs a limit");
  if (!unbounded && !entry.is_bounded() && entry.forwards_to.empty()) {
    throw BadInput(
        "no limit; give max_ulp, max_steps, max_abs, max_rel, max_nearby_ulp, bit_exact or unbounded, or for "
        "a tensor "
        "accumulator_bits");
  }
}

Json range_end_to_json(double end) { return is_finite(end) ? Json(end) : Json(hex_text(end)); }

}  // namespace

Entry parse_entry(const Json& json) {
  expect(json.is_object(), "an object");
  std::vector<std::string> keys;
  keys.reserve(readers.size());
  for (const auto& reader : readers) keys.push_back(reader.first);
  Entry entry;
  for (const auto& [key, value] : json.items()) {
    const KeyReader read = readers[choose("key", key, keys)].second;
    try {
      read(value, entry);
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("key '{}': {}", key, error.what()));
    }
  }
  check_consistency(entry, json.value("unbounded", false));
  return entry;
}

bool is_entry_key(const std::string& key) {
  return std::ranges::any_of(readers, [&](const auto& reader) { return reader.first == key; });
}

Json terms_to_json(const Entry& entry) {
  const Limit& limit = entry.limit;
  Json json = Json::object();
  for (const Range& range : entry.ranges) {
    json["range"][range.key()] = Json::array({range_end_to_json(range.low), range_end_to_json(range.high)});
  }
  if (limit.bit_exact) json["bit_exact"] = true;
  if (limit.max_ulp >= 0) json["max_ulp"] = limit.max_ulp;
  if (limit.max_steps >= 0) {
    json["max_steps"] =
        limit.max_steps < 0x1p63 ? Json(static_cast<std::int64_t>(limit.max_steps)) : Json(limit.max_steps);
  }
  if (limit.steps_per_abs_x > 0) json["steps_per_abs_x"] = limit.steps_per_abs_x;
  if (limit.max_abs >= 0) json["max_abs"] = limit.max_abs;
  if (limit.max_rel >= 0) json["max_rel"] = limit.max_rel;
  if (limit.max_nearby_ulp >= 0) json["max_nearby_ulp"] = limit.max_nearby_ulp;
  if (entry.basis != Basis::promised) json["basis"] = basis_names.at(static_cast<std::size_t>(entry.basis));
  const Arithmetic& arithmetic = entry.arithmetic;
  if (arithmetic.is_declared()) json["accumulator_bits"] = arithmetic.accumulator_bits;
  if (arithmetic.input_bits != 0) json["input_bits"] = arithmetic.input_bits;
  if (arithmetic.intermediate_bits != 0) json["intermediate_bits"] = arithmetic.intermediate_bits;
  if (arithmetic.truncating) json["truncating"] = true;
  if (arithmetic.transform != Transform::none)
    json["transform"] = transform_names.at(static_cast<std::size_t>(arithmetic.transform));
  if (arithmetic.repeatable) json["repeatable"] = true;
  if (!entry.is_bounded() && !entry.is_known_failure()) json["unbounded"] = true;
  if (limit.allow_ftz) json["allow_ftz"] = true;
  for (const Mismatch kind : allowable) {
    if (limit.allows(kind)) json["allow_mismatches"].push_back(name_of(kind));
  }
  if (confines_sizes(limit))
    json["gives"] =
        Json::array({range_end_to_json(limit.least_output), range_end_to_json(limit.largest_output)});
  if (limit.output_sign != 0) json["gives_sign"] = limit.output_sign > 0 ? "+" : "-";
  if (limit.wrong_sign) json["wrong_sign"] = true;
  if (limit.any_output) json["any_output"] = true;
  if (entry.max_share) json["max_share"] = *entry.max_share;
  if (entry.is_known_failure()) json["known_failure"] = entry.known_failure;
  if (!entry.source.empty()) json["source"] = entry.source;
  return json;
}

}  // namespace ulpgate::budgets
