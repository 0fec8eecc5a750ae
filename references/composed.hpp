// The functions that MPFR lacks, or has only from version 4.2, built from those that it has.
#pragma once

#include "references/big.hpp"

namespace ulpgate::references {

Truth rcbrt(double x);
Truth sinpi(double x);
Truth cospi(double x);
Truth sigmoid(double x);

Truth tanpi(double x);
Truth asinpi(double x);
Truth acospi(double x);
Truth atanpi(double x);
Truth atan2pi(double y, double x);

Truth exp2m1(double x);
Truth exp10m1(double x);
Truth log2p1(double x);
Truth log10p1(double x);
Truth powr(double x, double y);
Truth rootn(double x, double n);
Truth compoundn(double x, double n);

// MPFR has erf and erfc, but is slow for these sizes.
inline bool is_middling(double x) { return magnitude(x) >= 1 && magnitude(x) <= 64; }
Truth middling_erf(double x);
Truth middling_erfc(double x);
Truth erfcx(double x);
Truth normcdf(double x);
Truth erfinv(double p);
Truth erfcinv(double q);
Truth normcdfinv(double p);

Truth bessel_i0(double x);
Truth bessel_i1(double x);
Truth bessel_i0e(double x);
Truth bessel_i1e(double x);

Truth lgamma(double x);         // MPFR has it, but is several times slower
Truth inexact_gamma(double x);  // for a finite x that is no integer, or is past 2000
Truth digamma(double x);
Truth polygamma(double n, double x);
Truth zeta(double s, double q);

Truth igamma(double a, double x);
Truth igammac(double a, double x);
Truth igamma_der_a(double a, double x);
Truth gamma_sample_der_alpha(double a, double x);
Truth betainc(double a, double b, double x);

// Past this a shape is out of reach, except far in the tails. The work grows as its square root.
constexpr double largest_shape = 1e8;
bool igamma_is_out_of_reach(double a, double x);
bool gamma_sample_is_out_of_reach(double a, double x);
bool betainc_is_out_of_reach(double a, double b, double x);

// Below this a term of first order in x is beyond `exact_bits`, and `settle` would need thousands of bits to
// see it.
constexpr double negligible = 0x1p-110;

}  // namespace ulpgate::references
