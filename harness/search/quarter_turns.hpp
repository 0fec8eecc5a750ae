// The inputs at which reducing an angle is hardest.
//
// A kernel computes sin(x) from r = x - k pi / 2, for the nearest whole k. Where x is very close to a
// multiple of pi / 2, the subtraction cancels some 60 bits in f64, and a kernel that carries too few bits of
// pi is wrong there and nowhere else. Random inputs never come that close, and a search cannot climb to
// these, since the neighbours of a large x have unrelated results. So they are computed.
#pragma once

#include <vector>

#include "harness/case.hpp"

namespace ulpgate::harness {

// Up to six values of the binade from 2^exponent, for an exponent from 0. Among them is the one that is
// nearest of all to a multiple of pi / 2. The others are nearly as close, to both odd and even multiples.
std::vector<Bits> nearest_to_quarter_turns(Format format, int exponent);

// Those of every binade, with both signs, if the case is of sin, cos or tan. Otherwise there are none.
std::vector<Point> hard_angles(const Case& subject);

}  // namespace ulpgate::harness
