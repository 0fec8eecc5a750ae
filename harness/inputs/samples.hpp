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

// Each sign and exponent of each real argument, at the least, the greatest and a random significand.
std::vector<Point> every_exponent(const Case& subject, Random random);

}  // namespace ulpgate::harness
