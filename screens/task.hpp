// All that is needed to judge one output, beside the truth.
#pragma once

#include <cstdint>

#include "numbers/limit.hpp"
#include "numbers/signature.hpp"

namespace ulpgate {

// Where no standard fixes the sign of an exact zero.
enum class OpenZero : std::uint8_t { never, for_opposite_zeros, for_nonzero_argument, always };

// What a function's definition adds to its values.
struct Conventions {
  double lowest = -inf;  // a result outside these is a `range` mismatch
  double highest = inf;
  OpenZero open_zero = OpenZero::never;
  bool nan_for_signalling = true;  // a signalling NaN may give NaN even where a quiet one does not
};

// The budget for one region of the inputs.
struct Rule {
  Limit promise;
  Limit ceiling;  // of a known failure; where there is none, nothing meets it
};

struct Task {
  Signature signature;
  Rounding rounding = Rounding::nearest;
  Conventions conventions;
  Rule rule;
};

}  // namespace ulpgate
