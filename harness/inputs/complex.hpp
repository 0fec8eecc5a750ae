// The fixed inputs of complex functions. Each is a Sampler, whose case has each part as an argument.
#pragma once

#include <vector>

#include "harness/case.hpp"

namespace ulpgate::harness {

// Special values, every exponent, and the samples of a real function of two or four arguments.
std::vector<Point> complex_inputs(const Case& subject, Effort effort, std::uint64_t seed);

// For one argument: on and beside the branch cuts and their ends, and where a square, a sum or an
// exponential that a library computes on its way overflows or underflows.
std::vector<Point> aimed_complex_inputs(const Case& subject, Effort effort, std::uint64_t seed);

// For z^w: such a z, and a w for which w log z is at most a few times the logarithm of the largest number.
// C allows exp(w log z), which loses as many bits as that product has before its point.
std::vector<Point> complex_power_inputs(const Case& subject, Effort effort, std::uint64_t seed);

}  // namespace ulpgate::harness
