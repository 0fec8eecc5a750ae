#include "references/declared.hpp"

#include "references/estimate.hpp"

namespace ulpgate::references {

bool zeta_accepts(const Question& question, double got) {
  const double s = question.arguments[0];
  const double q = question.arguments[1];
  if (s == 1) return got == inf && !is_nan(q);
  // Only for even s has the pole at zero one sign.
  return is_nan(got) && q == 0 && !is_integer(s / 2);
}

bool polygamma_accepts(const Question& question, double got) {
  return is_nan(got) && question.arguments[1] == 0 && !is_odd(question.arguments[0]);
}

bool incomplete_gamma_accepts(const Question& question, double got) {
  return is_nan(got) && question.arguments[0] == 0;
}

bool betainc_accepts(const Question& question, double got) {
  const double a = question.arguments[0];
  const double b = question.arguments[1];
  const double x = question.arguments[2];
  const bool in_domain = a >= 0 && b >= 0 && x >= 0 && x <= 1;
  if (!in_domain || (a != 0 && b != 0)) return false;
  return is_nan(got) || (a != b && got == (a == 0 ? 1 : 0));
}

}  // namespace ulpgate::references
