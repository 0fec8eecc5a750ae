// Reads the keys of a JSON object that describes a check: an entry of a file of checks, or the options of
// libulpgate. Each function throws BadInput, naming the key.
#pragma once

#include <nlohmann/json.hpp>

#include "budgets/json.hpp"
#include "harness/check/file.hpp"

namespace ulpgate::harness {

void allow_only(const Json& object, const std::vector<std::string>& keys);
void require_keys(const Json& object, const std::vector<std::string>& keys);

// For a missing key, these give an empty value or false.
std::string text_at(const Json& object, const char* key);
std::vector<std::string> texts_at(const Json& object, const char* key);  // a string, or a list of them
bool flag_at(const Json& object, const char* key);
// What is not a number comes back as NaN, to be refused in the same words as a number that is out of range.
std::optional<double> number_at(const Json& object, const char* key);
GivenLimit limit_at(const Json& object);
// Those that the object has of a tensor operation's keys. A list becomes its items with commas between.
operations::Settings settings_at(const Json& object);
std::vector<std::string> with_keys_of_settings(std::vector<std::string> keys);

}  // namespace ulpgate::harness
