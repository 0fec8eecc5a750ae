// NVIDIA's approximate instructions. The variant is the instruction's modifiers, as `approx_ftz` for
// ex2.approx.ftz.f32.
#include "suites/rows.hpp"

namespace ulpgate::suites {

void add_approximate_instructions(std::vector<harness::Case>& cases) {
  const auto add = [&](const std::string& variant, const std::vector<Row>& rows) {
    std::vector<harness::Case> added;
    add_cases(added, "elementwise/intrinsic", rows);
    for (harness::Case& each : added) {
      each.id += "/" + variant;
      each.kernel = each.inputs_id = each.id;
      each.if_absent = " has no such PTX instruction";
      cases.push_back(std::move(each));
    }
  };
  using enum Type;
  constexpr harness::Domain exponents{-151, 129};
  // The bound of sine and cosine changes at 2 pi, and ends at 100 pi.
  constexpr harness::Domain turns{-8, 8};
  const std::vector<Row> in_both_forms{
      {"div", {f32}},        {"rcp", {f32}},        {"sqrt", {f32}, {0, 16}}, {"rsqrt", {f32, f64}, {0, 16}},
      {"sin", {f32}, turns}, {"cos", {f32}, turns}, {"log2", {f32}, {0, 4}},  {"exp2", {f32}, exponents},
  };
  add("approx", in_both_forms);
  add("approx", {{"exp2", {f16}, exponents}, {"tanh", {f16, bf16, f32}, {-10, 10}}});
  add("approx_ftz", in_both_forms);
  add("approx_ftz", {{"exp2", {bf16}, exponents}, {"rcp", {f64}}});
  add("full", {{"div", {f32}}});
  add("full_ftz", {{"div", {f32}}});
}

}  // namespace ulpgate::suites
