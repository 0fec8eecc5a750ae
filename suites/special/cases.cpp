#include "suites/rows.hpp"

namespace ulpgate::suites {

void add_special(std::vector<harness::Case>& cases) {
  add_cases(cases, "special/libm", rows_of(references::special_functions()));
  add_eigen_special(cases);
  add_boost_special(cases);
}

}  // namespace ulpgate::suites
