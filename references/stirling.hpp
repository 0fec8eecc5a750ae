// Bernoulli numbers and Stirling's series, at the precisions of `decide`. MPFR's own lngamma and digamma
// are several times slower, and cannot give a small difference of logarithms.
#pragma once

#include <vector>

#include "references/real.hpp"

namespace ulpgate::references {

// Each from k = 1.
struct Bernoulli {
  std::vector<BigReal> for_zeta;       // B(2k) / (2k)!
  std::vector<BigReal> for_digamma;    // B(2k) / 2k
  std::vector<BigReal> for_log_gamma;  // B(2k) / (2k (2k - 1))
};
const Bernoulli& bernoulli(mpfr_prec_t bits);

// log(gamma(z + h) / gamma(z)) for z > 0 and h >= 0. Its error shrinks with h.
BigReal log_rising(const BigReal& z, const BigReal& h);
// The same for z = 1, in less time.
BigReal log_factorial(const BigReal& h);

// For z >= 1. The error is absolute.
BigReal digamma_of(const BigReal& z);

}  // namespace ulpgate::references
