// Reads the options of ulpgate_measure. docs/api.md lists them.
#pragma once

#include <string>

#include "gate/options.hpp"
#include "harness/check/keys.hpp"

namespace ulpgate::api {

struct MeasureOptions {
  harness::Check check;
  const harness::Platform* platform;
  gate::GateOptions gate;
  std::vector<std::string> input{};  // the only one to try
  std::map<std::string, std::string> facts{};
};

// Throws BadInput, naming the key.
MeasureOptions read_options(const std::string& text);
const harness::Platform& platform_at(const Json& object);
std::map<std::string, std::string> facts_at(const Json& object);

}  // namespace ulpgate::api
