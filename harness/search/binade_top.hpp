// Moves a place to where the result is just under a power of two.
//
// The same relative error is twice as many ulps there as just over the power. So the error in ulps is a
// sawtooth, and most functions have their worst input at the tip of a tooth. tgamma has thousands of teeth. A
// random move from one tip lands on the side of another tooth, where the errors are smaller even if that
// tooth is the higher, so a search would stay with the first tip that it met. These moves let it compare
// tips.
#pragma once

#include "harness/case.hpp"
#include "harness/inputs/random.hpp"

namespace ulpgate::harness {

// Both change one argument, and give `place` itself if they find no such input.

// For the power of two that is nearest to the result at `place`.
Point under_nearest_power(const Case& subject, const Point& place, Random& random);

// For a power anywhere in the range of the result's type, and most often near its ends. A result of that size
// may need its arguments to suit each other, as pow(1.4, 2000) does, which arguments drawn apart seldom do.
Point under_any_power(const Case& subject, const Point& place, Random& random);

}  // namespace ulpgate::harness
