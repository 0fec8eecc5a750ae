#include "suites/catalogue.hpp"

#include <fmt/format.h>

#include "numbers/names.hpp"
#include "suites/rows.hpp"
#include "text/matching.hpp"

namespace ulpgate::suites {
namespace {

const std::vector<std::string>& ids() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> names;
    for (const harness::Case& each : catalogue()) names.push_back(each.id);
    return names;
  }();
  return all;
}

}  // namespace

std::vector<Row> rows_of(std::span<const references::MathFunction> functions) {
  std::vector<Row> rows;
  for (const auto& [function, in_16_bits, domain] : functions)
    rows.push_back({function.name, in_16_bits ? all_widths : wide, domain});
  return rows;
}

void add_cases(std::vector<harness::Case>& cases, std::string_view prefix, const std::vector<Row>& rows,
               std::optional<Rounding> rounding) {
  const std::string variant = rounding ? fmt::format("/{}", name_of(*rounding)) : "";
  for (const Row& row : rows) {
    const references::Function& function = references::function_named(row.operation);
    for (const Type type : row.types) {
      cases.push_back({fmt::format("{}/{}/{}{}", prefix, row.operation, name_of(type), variant), &function,
                       function.signature(type), rounding.value_or(Rounding::nearest), row.domain,
                       row.sampler});
      cases.back().off_limits = row.off_limits;
    }
  }
}

const std::vector<harness::Case>& catalogue() {
  static const std::vector<harness::Case> all = [] {
    std::vector<harness::Case> cases;
    add_elementwise(cases);
    add_conversions(cases);
    add_complex(cases);
    add_eigen_elementwise(cases);
    add_special(cases);
    add_packet(cases);
    add_reductions(cases);
    add_contractions(cases);
    add_convolutions(cases);
    return cases;
  }();
  return all;
}

std::vector<const harness::Case*> select(const std::vector<std::string>& globs) {
  require_matches("case", globs, ids());
  std::vector<const harness::Case*> selected;
  for (const harness::Case& each : catalogue()) {
    if (globs.empty() || matches_any(globs, each.id)) selected.push_back(&each);
  }
  return selected;
}

const harness::Case& case_named(std::string_view id) { return catalogue()[choose("case", id, ids())]; }

}  // namespace ulpgate::suites
