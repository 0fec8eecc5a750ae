// Functions that take a number apart, round it to an integer, or choose between two. All are exact.
#pragma once

#include "references/big.hpp"
#include "references/functions.hpp"

namespace ulpgate::references {

Truth frexp_fraction(double x);
Truth modf_fraction(double x);

// These give an integer, whose zero has no sign. Where C leaves it open, they give one answer, and the
// function of the same name with `_accepts` says which others are right.
Truth frexp_exponent(double x);
bool frexp_exponent_accepts(const Question& question, double got);
Truth ilogb(double x);
bool ilogb_accepts(const Question& question, double got);
Truth llogb(double x);
bool llogb_accepts(const Question& question, double got);
Truth lrint(double x);
Truth lround(double x);
bool long_result_accepts(const Question& question, double got);  // for both
// The lowest three bits of the quotient, with its sign. C promises no more.
Truth remquo_quotient(double x, double y);
bool remquo_quotient_accepts(const Question& question, double got);

// C23's fmaximum and fminimum, and their forms that end in _mag, _num and _mag_num.
struct Extremum {
  bool larger;
  bool by_magnitude = false;
  bool ignores_nan = false;
};
Truth extremum(Extremum kind, double x, double y);

}  // namespace ulpgate::references
