// What a library may answer at the edge of its declared domain, in place of the limit. These are Eigen's
// conventions. None excuses a number where an argument is NaN.
#pragma once

#include "references/functions.hpp"

namespace ulpgate::references {

bool zeta_accepts(const Question& question, double got);
bool polygamma_accepts(const Question& question, double got);
bool incomplete_gamma_accepts(const Question& question, double got);
bool betainc_accepts(const Question& question, double got);

}  // namespace ulpgate::references
