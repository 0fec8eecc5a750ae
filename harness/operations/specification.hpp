// All that a user says of a tensor operation: what to compute, in which arithmetic, and at which shapes.
#pragma once

#include <map>

#include "budgets/entry.hpp"
#include "harness/operations/device_call.hpp"
#include "harness/operations/shapes.hpp"

namespace ulpgate::harness::operations {

enum class SettingForm : std::uint8_t { number, flag, text };
struct Setting {
  const char* key;  // in a file of checks and in Python; the command line has dashes for its underscores
  SettingForm form;
  const char* value_name;
  const char* help;
  bool chooses_inputs = false;  // so it means nothing to `judge`
};
std::span<const Setting> all_settings();

// By their keys. A flag's value is "true" or "false".
using Settings = std::map<std::string, std::string>;

struct Specification {
  Problem problem;
  // What it is held to, unless a budget file says otherwise.
  budgets::Arithmetic arithmetic;
  bool arithmetic_is_given = false;
  ShapeChoice shapes{};
  std::vector<Layout> layouts{};
  bool only_finite = false;   // it is given no infinity and no NaN
  std::string saved_input{};  // a folder, which holds the only input to try
};

// `types` has one for all the operands, or one for each, with commas between. `result` may be empty. Throws
// BadInput.
Specification specification_of(const Operation& operation, const std::string& types,
                               const std::string& result, const Settings& settings);

// The end of its id, such as "f16", "e4m3_e5m2/to_bf16" or "bf16/causal".
std::string variant_of(const Problem& problem);

}  // namespace ulpgate::harness::operations
