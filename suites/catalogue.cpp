#include "suites/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>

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

// HIP has two bfloat16 types. These ids are hip_bfloat16's, so __hip_bfloat16 has a variant of each, with the
// same inputs.
void add_hip_bf16_variants(std::vector<harness::Case>& cases) {
  for (const std::string name :
       {"add/bf16", "sub/bf16", "mul/bf16", "div/bf16", "to_bf16/f32", "to_f32/bf16"}) {
    harness::Case variant = *std::ranges::find(cases, "elementwise/libm/" + name, &harness::Case::id);
    variant.id += "/hip_bf16";
    variant.kernel = variant.id;
    variant.if_absent = " has no __hip_bfloat16, which needs HIP 6.3 or later";
    cases.push_back(std::move(variant));
  }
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
    add_approximate_instructions(cases);
    add_lane_variants(cases);
    add_hip_bf16_variants(cases);
    add_complex(cases);
    add_eigen_elementwise(cases);
    add_special(cases);
    add_packet(cases);
    add_reductions(cases);
    add_contractions(cases);
    add_convolutions(cases);
    add_frameworks(cases);
    add_operations(cases);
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
