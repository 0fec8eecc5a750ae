// Reads the options of ulpgate_measure. docs/api.md lists them.
#pragma once

#include <string>

#include "gate/options.hpp"

namespace ulpgate::api {

struct MeasureOptions {
  harness::Check check;
  const harness::Platform* platform;
  gate::GateOptions gate;
};

// Throws BadInput, naming the key.
MeasureOptions read_options(const std::string& text);

}  // namespace ulpgate::api
