#include "suites/standard_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "numbers/names.hpp"
#include "suites/catalogue.hpp"
#include "text/matching.hpp"

namespace ulpgate::suites {
namespace {

struct CaseIdParts {
  std::string suite, library, operation, type, variant;

  explicit CaseIdParts(const std::string& id) {
    std::istringstream text(id);
    for (std::string* part : {&suite, &library, &operation, &type, &variant}) std::getline(text, *part, '/');
  }

  bool is_complex() const { return type == "c64" || type == "c128"; }
};

// As in "f32(f32,i32)". A complex case's signature counts each argument as two real ones.
std::string c_type_of(const CaseIdParts& id, const Signature& signature) {
  std::vector<std::string> arguments;
  for (int i = 0; i < signature.arity; i += id.is_complex() ? 2 : 1)
    arguments.emplace_back(id.is_complex() ? id.type : name_of(signature.arguments.at(i)));
  const bool gives_complex = id.is_complex() && id.operation != "abs" && id.operation != "arg";
  return fmt::format("{}({})", gives_complex ? id.type : name_of(signature.result),
                     fmt::join(arguments, ","));
}

}  // namespace

std::string c_name_of(const std::string& case_id) {
  static const std::vector<std::string> not_functions{"add", "sub", "mul", "div", "to_*"};
  const CaseIdParts id(case_id);
  if (matches_any(not_functions, id.operation) || !(id.is_complex() || id.type == "f32" || id.type == "f64"))
    return "";
  const char* prefix = id.is_complex() ? "c" : id.operation.starts_with("bessel_") ? "cyl_" : "";
  return prefix + id.operation + (id.type == "f32" || id.type == "c64" ? "f" : "");
}

std::vector<harness::StandardFunction> standard_functions() {
  std::vector<harness::StandardFunction> functions;
  for (const harness::Case& each : catalogue()) {
    const CaseIdParts id(each.id);
    const std::string name = c_name_of(each.id);
    if (id.library == "libm" && id.variant.empty() && !name.empty())
      functions.push_back({name, each.kernel, c_type_of(id, each.signature)});
  }
  return functions;
}

}  // namespace ulpgate::suites
