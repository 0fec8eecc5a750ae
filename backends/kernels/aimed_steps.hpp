// Steps through just those inputs at which an error of a chosen size is possible.
//
// An output is a whole number of ulps. So its error can be 1.40 to 1.41 ulp only where the truth lies 0.40 to
// 0.41 past a whole number, and that is known without calling the function. A search that has reached 1.40
// need try only that hundredth of the inputs.
//
// Over a few thousand neighbouring inputs the truth is a straight line, so its fraction goes round a circle
// by equal turns. By the three-gap theorem, such a point comes back to a given arc after one of just three
// numbers of turns: the first that leaves it a little ahead, the first that leaves it a little behind, or
// their sum. So each input costs a few additions to find.
#pragma once

#include <cmath>
#include <cstdint>

#include "platform.hpp"

namespace ulpgate::kernels {

class AimedSteps {
 public:
  // Every step in turn.
  AimedSteps() = default;

  // The steps k at which the fraction of start + k * slope is under `width`, which is less than 1.
  ULPGATE_DEVICE AimedSteps(double start, double slope, double width)
      : width_(fraction_of(width)),
        place_(fraction_of(start)),
        ahead_{1, fraction_of(slope)},
        behind_{1, 0 - ahead_.distance} {
    ULPGATE_NO_UNROLL
    for (const std::uint32_t turn = ahead_.distance; place_ >= width_ && step_ < most_tries; ++step_)
      place_ += turn;
    // Euclid's algorithm, by subtraction.
    ULPGATE_NO_UNROLL
    for (std::uint32_t tries = 0;
         tries < most_tries && (ahead_.distance >= width_ || behind_.distance >= width_); ++tries) {
      if (ahead_.distance > behind_.distance) {
        ahead_ = {ahead_.steps + behind_.steps, ahead_.distance - behind_.distance};
      } else {
        behind_ = {ahead_.steps + behind_.steps, behind_.distance - ahead_.distance};
      }
    }
    if (place_ >= width_ || ahead_.distance >= width_ || behind_.distance >= width_) *this = AimedSteps();
  }

  ULPGATE_DEVICE std::uint32_t step() const { return step_; }

  ULPGATE_DEVICE void advance() {
    const bool fits_ahead = ahead_.distance < width_ - place_;
    const bool fits_behind = place_ >= behind_.distance;
    if (fits_ahead || !fits_behind) {
      step_ += ahead_.steps;
      place_ += ahead_.distance;
    }
    if (!fits_ahead) {
      step_ += behind_.steps;
      place_ -= behind_.distance;
    }
  }

 private:
  // A slope that is close to a simple fraction may take millions of turns to reach the arc. Such a lane is
  // not aimed.
  static constexpr std::uint32_t most_tries = 512;

  // A number of turns, and how far from its start it leaves a point.
  struct Return {
    std::uint32_t steps;
    std::uint32_t distance;
  };

  // The whole circle is 2^32.
  static ULPGATE_DEVICE std::uint32_t fraction_of(double x) {
    return static_cast<std::uint32_t>(static_cast<std::uint64_t>((x - ::floor(x)) * 0x1p32));
  }

  std::uint32_t width_ = 1;
  std::uint32_t place_ = 0;
  Return ahead_{1, 0};
  Return behind_{1, 0};
  std::uint32_t step_ = 0;
};

}  // namespace ulpgate::kernels
