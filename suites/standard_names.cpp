#include "suites/standard_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "numbers/names.hpp"
#include "references/several_results.hpp"
#include "reports/table/names.hpp"
#include "suites/catalogue.hpp"
#include "text/matching.hpp"

namespace ulpgate::suites {
namespace {

using reports::table::IdParts;
using reports::table::parts_of;

bool has_complex_type(const IdParts& id) { return id.type == "c64" || id.type == "c128"; }

// As in "f32(f32,i32)". A complex case's signature counts each argument as two real ones.
std::string c_type_of(const IdParts& id, const Signature& signature) {
  std::vector<std::string> arguments;
  for (int i = 0; i < signature.arity; i += has_complex_type(id) ? 2 : 1)
    arguments.emplace_back(has_complex_type(id) ? id.type : name_of(signature.arguments.at(i)));
  const bool gives_complex = has_complex_type(id) && id.operation != "abs" && id.operation != "arg";
  return fmt::format("{}({})", gives_complex ? id.type : name_of(signature.result),
                     fmt::join(arguments, ","));
}

// For a function whose type is not that of its cases, which have one real result and at most an int argument.
// Otherwise it is empty.
std::string unusual_c_type_of(const IdParts& id) {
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
                                                        {"llogb", "LongExponent({0})"},
                                                        {"scalbln", "{0}({0},long)"},
                                                        {"pown", "{0}({0},i64)"},
                                                        {"rootn", "{0}({0},i64)"},
                                                        {"compoundn", "{0}({0},i64)"}};
  const auto found = types.find(id.operation);
  return found == types.end() ? "" : fmt::format(fmt::runtime(found->second), id.type);
}

}  // namespace

std::string c_name_of(const std::string& case_id) {
  static const std::vector<std::string> not_functions{"add", "sub", "mul", "div", "rcp", "to_*"};
  const IdParts id = parts_of(case_id);
  if (matches_any(not_functions, id.operation) ||
      !(has_complex_type(id) || id.type == "f32" || id.type == "f64"))
    return "";
  const char* prefix = has_complex_type(id) && id.operation != "conj" ? "c"
                       : id.operation.starts_with("bessel_")          ? "cyl_"
                                                                      : "";
  return prefix + id.operation + (id.type == "f32" || id.type == "c64" ? "f" : "");
}

std::vector<harness::StandardFunction> standard_functions() {
  std::vector<harness::StandardFunction> functions;
  for (const harness::Case& each : catalogue()) {
    const IdParts id = parts_of(each.id);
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
