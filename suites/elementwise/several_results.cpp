// The cases of functions with two results, such as elementwise/libm/frexp/f32/exponent.
#include "references/several_results.hpp"

#include <fmt/format.h>

#include "numbers/names.hpp"
#include "suites/rows.hpp"

namespace ulpgate::suites {
namespace {

void add_results(std::vector<harness::Case>& cases, std::string_view prefix,
                 const references::SeveralResults& whole, Type type, harness::Domain domain) {
  for (const references::NamedResult& result : whole.results) {
    const references::Function& function = references::function_named(result.function);
    cases.push_back({fmt::format("{}/{}/{}/{}", prefix, whole.name, name_of(type), result.name), &function,
                     function.signature(type), Rounding::nearest, domain});
  }
}

}  // namespace

void add_several_results(std::vector<harness::Case>& cases) {
  for (const references::SeveralResults& whole : references::functions_with_several_results) {
    for (const Type type : wide) add_results(cases, "elementwise/libm", whole, type, whole.domain);
    if (whole.name == "sincos") add_results(cases, "elementwise/intrinsic", whole, Type::f32, {-3.15, 3.15});
  }
}

}  // namespace ulpgate::suites
