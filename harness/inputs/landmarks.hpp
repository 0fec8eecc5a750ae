// Finds a function's zeros and poles, and where it overflows, underflows, saturates or leaves its domain, by
// bisection on the reference. No table has to list them.
#pragma once

#include <vector>

#include "harness/case.hpp"

namespace ulpgate::harness {

// The argument along which landmarks are sought: the last real one.
int moving_argument(const Signature& signature);

// The first input past each change in the kind of result, as `moving_argument` of `line` runs over all
// values.
std::vector<Point> landmarks_along(const Case& subject, const Point& line);

// `point`, with its moving argument some representable values further on; it stops at the infinities.
Point stepped(const Signature& signature, Point point, std::int64_t steps);

}  // namespace ulpgate::harness
