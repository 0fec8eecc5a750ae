// The tensor operations, for the frameworks and for a user's own backend.
#include <fmt/format.h>

#include "harness/operations/procedure.hpp"
#include "numbers/names.hpp"
#include "suites/rows.hpp"

namespace ulpgate::suites {
namespace {

void add_operation(std::vector<harness::Case>& cases, std::string_view library,
                   const harness::operations::Operation& operation, Type type,
                   harness::operations::Settings settings) {
  // Two of the frameworks compile a kernel for each shape, and all four must have the same inputs.
  if (library == "framework") settings["shapes"] = "few";
  const auto specification = specification_of(operation, std::string(name_of(type)), "", settings);
  cases.push_back(case_of_operation(
      fmt::format("{}/{}/{}/{}", operation.multiplies_matrices() ? "contraction" : "reduction", library,
                  operation.name, variant_of(specification.problem)),
      specification));
}

}  // namespace

void add_operations(std::vector<harness::Case>& cases) {
  for (const std::string_view library : {"framework", "user"}) {
    for (const harness::operations::Operation& operation : harness::operations::all_operations()) {
      for (const Type type : all_widths) {
        add_operation(cases, library, operation, type, {});
        if (operation.kind == harness::operations::Kind::attention)
          add_operation(cases, library, operation, type, {{"causal", "true"}});
      }
    }
  }
}

}  // namespace ulpgate::suites
