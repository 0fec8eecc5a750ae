#include "suites/standard_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <sstream>

#include "numbers/names.hpp"
#include "references/several_results.hpp"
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

// For a function whose type is not that of its cases, which have one real result and at most an int argument.
// Otherwise it is empty.
std::string unusual_c_type_of(const CaseIdParts& id) {
  static const std::map<std::string, std::string> types{{"sincos", "void({0},{0}*,{0}*)"},
                                                        {"sincospi", "void({0},{0}*,{0}*)"},
                                                        {"frexp", "{0}({0},i32*)"},
                                                        {"modf", "{0}({0},{0}*)"},
                                                        {"remquo", "{0}({0},{0},i32*)"},
                                                        {"ilogb", "i32({0})"},
                                                        {"lrint", "long({0})"},
                                                        {"lround", "long({0})"},
                                                        {"llrint", "i64({0})"},
                                                        {"llround", "i64({0})"},
                                                        {"scalbln", "{0}({0},long)"}};
  const auto found = types.find(id.operation);
  return found == types.end() ? "" : fmt::format(fmt::runtime(found->second), id.type);
}

}  // namespace

std::string c_name_of(const std::string& case_id) {
  static const std::vector<std::string> not_functions{"add", "sub", "mul", "div", "rcp", "to_*"};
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
    // CUDA's norm takes an array. Elsewhere that name is likely to be some other function's.
    if (id.library != "libm" || name.empty() || id.operation == "norm" || id.operation == "rnorm") continue;
    // A function with several results has one row, whose kernel's name lacks the variant.
    const references::SeveralResults* whole = references::find_several_results(id.operation);
    if (id.variant != (whole == nullptr ? "" : whole->results[0].name)) continue;
    const std::string type = unusual_c_type_of(id);
    functions.push_back({name, whole == nullptr ? each.kernel : each.kernel.substr(0, each.kernel.rfind('/')),
                         type.empty() ? c_type_of(id, each.signature) : type});
  }
  return functions;
}

}  // namespace ulpgate::suites
