// All that is needed to judge one output, beside the truth.
#pragma once

#include <cstdint>

#include "numbers/signature.hpp"
#include "numbers/verdict.hpp"

namespace ulpgate {

// Where no standard fixes the sign of an exact zero.
enum class OpenZero : std::uint8_t { never, for_opposite_zeros, for_nonzero_argument, always };

// Beside a zero of a function, an error that is tiny against the values around it is huge against the value
// itself. The floor and known failures therefore count ulps of the function's size nearby. A zero at x = 0 is
// not among these, since there the argument is as small as the result, and loses nothing.
struct Zeros {
  double from = inf;    // there are none where |x| is smaller
  double size = 1;      // between them
  bool decays = false;  // the size is that over the root of |x|, as a Bessel function's amplitude is
};

// What a function's definition adds to its values.
struct Conventions {
  double lowest = -inf;  // a result outside these is a `range` mismatch
  double highest = inf;
  OpenZero open_zero = OpenZero::never;
  bool nan_for_signalling = true;  // a signalling NaN may give NaN even where a quiet one does not
  Zeros zeros{};
  // Of a conversion to a narrow type. Its result may come as the equal value of a wider type, and the errors
  // are counted in this format all the same. Any other function has a precision of 0 here.
  Format narrow_format{};
};

struct Task {
  Signature signature;
  Rounding rounding = Rounding::nearest;
  Conventions conventions;
  Rule rule;

  // Under `bit_exact` an error has no size, so there the wider type serves as well.
  constexpr bool has_widened_result() const {
    return conventions.narrow_format.precision != 0 && !is_narrow(signature.result) &&
           !rule.promise.bit_exact;
  }
};

}  // namespace ulpgate
