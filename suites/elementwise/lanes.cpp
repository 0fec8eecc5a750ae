// The GPUs' functions of pairs of 16-bit values, such as h2exp. Each has a case for either lane.
#include "suites/rows.hpp"
#include "text/matching.hpp"

namespace ulpgate::suites {

void add_lane_variants(std::vector<harness::Case>& cases) {
  const std::vector<std::string> narrowing{"elementwise/libm/to_f16/f32", "elementwise/libm/to_bf16/f32"};
  const std::vector<std::string> of_16_bits{"elementwise/libm/*f16", "elementwise/intrinsic/*f16",
                                            "elementwise/intrinsic/*f16/approx*"};
  const auto has_paired_form = [&](const std::string& id) {
    if (matches_any(narrowing, id)) return true;
    return matches_any(of_16_bits, id) && (!matches("*/to_*", id) || matches("*/to_f32/*", id));
  };
  std::vector<harness::Case> all;
  for (const harness::Case& single : cases) {
    all.push_back(single);
    if (!has_paired_form(single.id)) continue;
    // They have the inputs of the case for one value, and follow it, so that its truths serve all three.
    for (const char* lane : {"/low", "/high"}) {
      harness::Case& variant = all.emplace_back(single);
      variant.kernel = variant.id += lane;
    }
  }
  cases = std::move(all);
}

}  // namespace ulpgate::suites
