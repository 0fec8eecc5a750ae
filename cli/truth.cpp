#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "numbers/names.hpp"
#include "references/functions.hpp"
#include "references/values.hpp"
#include "reports/json.hpp"
#include "text/matching.hpp"

namespace ulpgate::cli {

ExitStatus truth(const Options& options) {
  const references::Function& function = references::function_named(options.subject);
  std::vector<std::string> real_types = as_strings(type_names);
  real_types.resize(static_cast<std::size_t>(Type::f64) + 1);
  const auto type = static_cast<Type>(choose("type", options.type, real_types));
  const Signature signature = function.signature(type);
  const Point point = parse_point(signature, options.arguments);
  const std::optional<Exact> exact = references::truth_at(function, signature, point);
  if (!exact) {
    fmt::print(stderr, "ulpgate: undecided: the reference reached its work limit\n");
    return gate_failed;
  }

  const Bits expected = round_to(format_of(type), *exact);
  if (!options.json) {
    fmt::print("expected  {}\nexact     {}\n", with_decimal(type, expected), decimal_text(*exact));
    return success;
  }
  Json json{{"function", function.name}, {"type", name_of(type)}};
  for (int i = 0; i < signature.arity; ++i)
    json["args"].push_back(value_text(signature.arguments[i], point[i]));
  json["expected"] = value_text(type, expected);
  json["exact"] = decimal_text(*exact);
  fmt::print("{}", reports::json_text(json, 1));
  return success;
}

}  // namespace ulpgate::cli
