// Seeded inputs of several kinds, since each kind alone misses whole classes of faults.
#pragma once

#include <vector>

#include "harness/case.hpp"
#include "harness/inputs/random.hpp"

namespace ulpgate::harness {

enum class Spread : std::uint8_t {
  encodings,  // every encoding is as likely
  domain,     // uniform over the case's domain
  moderate,   // every binade from 2^-12 to 2^12 is as likely
  related,    // arguments of like size and few bits, which cancel and tie
};
constexpr int spread_count = 4;

Point sample(const Case& subject, Spread spread, Random& random);

// From one step to several binades away from one of the landmarks.
Point sample_near(const Case& subject, const std::vector<Point>& landmarks, Random& random);

// For several arguments: all within a few steps, or a few of their last digits, of one value or its negative.
// That is where a difference cancels, and where a comparison or a quotient is on the edge.
Point sample_nearly_equal(const Case& subject, Random& random);

// For two arguments: x is a whole or half multiple of y, small or huge, so that a remainder is zero or a tie.
// Half of them have a subnormal or barely normal y.
Point sample_multiple(const Case& subject, Random& random);

// For two arguments: multiples of a subnormal y, with quotients of every size. They do not depend on the
// seed, since a library that scales such a y first may be wrong for only a narrow band of quotients.
std::vector<Point> multiples_of_subnormals(Format format);

// Each sign and exponent of each real argument, at the least, the greatest and a random significand.
std::vector<Point> every_exponent(const Case& subject, Random random);

}  // namespace ulpgate::harness
