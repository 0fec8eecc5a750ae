// The few functions that the truth of a tensor operation needs, hundreds of times faster than MPFR's. None
// of them relies on the accuracy of a math library, since the host's is under test too.
#pragma once

#include "references/double_double.hpp"

namespace ulpgate::references {

// For z from -700 to 700, the relative errors are under 2^-50 and 2^-78. Below that range the absolute error
// is under 2^-1070, and the result is 0 from -746 down.
double exponential(double z);
DoubleDouble exponential(const DoubleDouble& z);

// For s from 2^-900 to 2^900, the absolute error is under 2^-77, before any rounding to a double.
DoubleDouble logarithm(const DoubleDouble& s);
inline double logarithm(double s) { return logarithm(DoubleDouble(s)).head; }

// IEEE 754 has a double's square root correctly rounded. The other is within 2^-99.
inline double square_root(double s) { return std::sqrt(s); }
DoubleDouble square_root(const DoubleDouble& s);

}  // namespace ulpgate::references
