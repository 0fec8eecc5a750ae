// Boost.Math's special functions.
#include "suites/rows.hpp"
#include "suites/special/samplers.hpp"

namespace ulpgate::suites {

void add_boost_special(std::vector<harness::Case>& cases) {
  const std::vector<Row> rows{
      {"erf", wide, {-6, 6}},
      {"erfc", wide, {-4, 28}},
      {"erfinv", wide, {-1, 1}},
      {"erfcinv", wide, {0, 2}},
      {"lgamma", wide, {-24, 8}},
      {"tgamma", wide, {-44, 36}},
      {"digamma", wide, {-24, 8}},
      {"j0", wide, {-8, 40}},
      {"j1", wide, {-8, 40}},
      {"y0", wide, {0, 40}},
      {"y1", wide, {0, 40}},
      {"bessel_i0", wide, {-8, 40}},
      {"bessel_i1", wide, {-8, 40}},
      {"igamma", wide, {}, incomplete_gamma_inputs},
      {"igammac", wide, {}, incomplete_gamma_inputs},
      {"betainc", wide, {}, betainc_inputs},
  };
  const std::size_t first = cases.size();
  add_cases(cases, "special/boost", rows);
  for (harness::Case& each : std::span(cases).subspan(first))
    each.if_absent = " has no Boost.Math, which ulpgate build --boost adds on the host and CUDA";
}

}  // namespace ulpgate::suites
