#include "harness/check/keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "text/matching.hpp"

namespace ulpgate::harness {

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

void require_keys(const Json& object, const std::vector<std::string>& keys) {
  for (const std::string& key : keys) {
    if (object.value(key, Json()).empty()) throw BadInput(fmt::format("key '{}' is missing", key));
  }
}

bool flag_at(const Json& object, const char* key) {
  if (!object.value(key, Json(false)).is_boolean())
    throw BadInput(fmt::format("key '{}' must be true or false", key));
  return object.value(key, false);
}

std::optional<double> number_at(const Json& object, const char* key) {
  if (!object.contains(key)) return std::nullopt;
  return object[key].is_number() ? object[key].get<double>() : not_a_number;
}

operations::Settings settings_at(const Json& object) {
  operations::Settings settings;
  for (const operations::Setting& setting : operations::all_settings()) {
    const char* key = setting.key;
    if (!object.contains(key)) continue;
    if (setting.form == operations::SettingForm::number && !object[key].is_number())
      throw BadInput(fmt::format("key '{}' must be a number, without quotes", key));
    settings[key] = setting.form == operations::SettingForm::number
                        ? fmt::format("{}", object[key].get<double>())
                    : setting.form == operations::SettingForm::flag
                        ? fmt::format("{}", flag_at(object, key))
                        : fmt::format("{}", fmt::join(texts_at(object, key), ","));
  }
  return settings;
}

std::vector<std::string> with_keys_of_settings(std::vector<std::string> keys) {
  for (const operations::Setting& setting : operations::all_settings()) keys.emplace_back(setting.key);
  return keys;
}

GivenLimit limit_at(const Json& object) {
  const GivenLimit given{number_at(object, "max_ulp"), number_at(object, "max_steps"),
                         number_at(object, "max_abs"), number_at(object, "max_rel"),
                         flag_at(object, "allow_ftz")};
  checked_limit(given, LimitSource::file);
  return given;
}

}  // namespace ulpgate::harness
