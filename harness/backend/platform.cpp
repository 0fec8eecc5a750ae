#include "harness/backend/platform.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

namespace ulpgate::embedded {
extern const char* const platform_descriptions;
}

namespace ulpgate::harness {
namespace {

Platform platform_in(const nlohmann::json& json) {
  const auto list = [&](const char* key) { return json.value(key, std::vector<std::string>()); };
  return {json.at("name"),
          json.at("runs_in_process"),
          DeviceFacts().updated_with(json.at("facts")),
          list("runtime_libraries"),
          json.value("device_variable", ""),
          list("hiding_variables"),
          list("device_files"),
          json.value("pci_vendor", ""),
          list("pci_classes")};
}

}  // namespace

DeviceFacts DeviceFacts::updated_with(const std::map<std::string, std::string>& facts) const {
  DeviceFacts updated = *this;
  const auto read = [&](const char* key, auto& number) {
    if (facts.contains(key)) std::istringstream(facts.at(key)) >> number;
  };
  read("memory", updated.memory);
  read("speed", updated.speed);
  read("lanes", updated.lanes);
  read("capability", updated.capability);
  return updated;
}

const std::vector<Platform>& platforms() {
  static const std::vector<Platform> all = [] {
    std::vector<Platform> described;
    for (const auto& json : nlohmann::json::parse(embedded::platform_descriptions, nullptr, true, true))
      described.push_back(platform_in(json));
    std::ranges::stable_partition(described, [](const Platform& each) { return !each.runs_in_process; });
    return described;
  }();
  return all;
}

std::vector<std::string> platform_names() {
  std::vector<std::string> names;
  for (const Platform& platform : platforms()) names.push_back(platform.name);
  return names;
}

const Platform* find_platform(std::string_view name) {
  const auto found = std::ranges::find(platforms(), name, &Platform::name);
  return found == platforms().end() ? nullptr : &*found;
}

bool runs_in_process(std::string_view name) {
  const Platform* platform = find_platform(name);
  return platform != nullptr && platform->runs_in_process;
}

}  // namespace ulpgate::harness
