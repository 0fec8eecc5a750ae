// Complex functions of z = x + iy, by formulas for their two parts in Arb's real balls.
//
// A ball carries its own error, so a part that is given here is certain, and has the very bits that MPC
// gives. MPC takes tens of times as long, and far longer where the parts differ much in size. But a ball
// cannot tell that a value is exact, nor the sign of a zero, so x and y must be finite and not zero.
#pragma once

#include <array>
#include <optional>

#include "numbers/exact.hpp"

namespace ulpgate::references::complex_balls {

// No value means undecided.
using BothParts = std::optional<std::array<Exact, 2>>;

BothParts exp(double x, double y);
BothParts log(double x, double y);
BothParts sin(double x, double y);
BothParts cos(double x, double y);
BothParts tan(double x, double y);
BothParts sinh(double x, double y);
BothParts cosh(double x, double y);
BothParts tanh(double x, double y);
BothParts asin(double x, double y);
BothParts acos(double x, double y);
BothParts atan(double x, double y);
BothParts asinh(double x, double y);
BothParts acosh(double x, double y);
BothParts atanh(double x, double y);

// z^(u + iv), for finite u and v. Here one of x and y may be zero, and a zero y counts as above the cut. Many
// powers are exact, so it soon gives up.
BothParts pow(double x, double y, double u, double v);

}  // namespace ulpgate::references::complex_balls
