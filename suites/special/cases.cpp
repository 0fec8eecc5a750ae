#include "suites/rows.hpp"

namespace ulpgate::suites {

void add_special(std::vector<harness::Case>& cases) {
  add_cases(cases, "special/libm",
            {
                {"erf", wide, {-6, 6}},
                {"erfc", wide, {-4, 28}},
                {"erfinv", wide, {-1, 1}},
                {"erfcinv", wide, {0, 2}},
                {"erfcx", wide, {-10, 22}},
                {"normcdf", wide, {-39, 9}},
                {"normcdfinv", wide, {0, 1}},
                {"lgamma", wide, {-24, 8}},
                {"tgamma", wide, {-44, 36}},
                {"j0", wide, {-8, 40}},
                {"j1", wide, {-8, 40}},
                {"y0", wide, {0, 40}},
                {"y1", wide, {0, 40}},
                {"bessel_i0", wide, {-8, 40}},
                {"bessel_i1", wide, {-8, 40}},
            });
  add_eigen_special(cases);
}

}  // namespace ulpgate::suites
