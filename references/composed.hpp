// The functions that MPFR lacks, or has only from version 4.2, built from those that it has.
#pragma once

#include "references/big.hpp"

namespace ulpgate::references {

Truth rcbrt(double x);
Truth sinpi(double x);
Truth cospi(double x);

Truth erfcx(double x);
Truth normcdf(double x);
Truth erfinv(double p);
Truth erfcinv(double q);
Truth normcdfinv(double p);

Truth bessel_i0(double x);
Truth bessel_i1(double x);

// Below this a term of first order in x is beyond `exact_bits`, and `settle` would need thousands of bits to
// see it.
constexpr double negligible = 0x1p-110;

}  // namespace ulpgate::references
