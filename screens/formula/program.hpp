// A formula, compiled for the screen. The screen module has these kernels for it:
//
//   screen/formula/RESULT  as screen/FUNCTION/SHAPE; RESULT is f32, f16, bf16 or narrow
//   enclose/formula        as enclose/FUNCTION/SHAPE; where the formula has no value, the ends are inf, -inf
//
// Both take the Program as the attribute `program_attribute`.
#pragma once

#include <array>
#include <cstdint>

#include "numbers/type.hpp"

namespace ulpgate::screen {

// Renamed whenever a structure here changes.
constexpr const char* program_attribute = "formula.3";

// Sizes are kept between these, so that no product of two overflows or underflows.
constexpr double least_kept = 0x1p-460;
constexpr double most_kept = 0x1p460;
// The end of an interval may be smaller, since its product with a size still does not underflow. So x^3 times
// an exponential that has vanished is known to round to zero, at any f32.
constexpr double least_bound = 0x1p-560;

// The number head + t. Either low = t = high = 0, or low < t < high. So an end at 0 gives the side of `head`,
// however close the number comes. A head that is not 0 is at least twice the size of t.
template <class Number>
struct Bounded {
  Number head;
  Number low;
  Number high;
};

enum class Step : std::uint8_t {
  // These end the program.
  no_value,
  give_up,
  result,
  stated_result,
  // To the instruction's target; the second if its operand is zero.
  jump,
  jump_unless,
  // These treat what is not finite like any other value. A computed zero or NaN may have either sign.
  copy,
  convert,  // the second operand is not a value, but says which of the program's `conversions`
  sign_bit,
  sign_bit_of_computed,
  negate,
  abs,
  is_nan,
  less,
  at_most,
  equal,
  // For these it is a case of its own, in edges.hpp.
  add,
  subtract,
  multiply,
  multiply_damped,  // for which inf * 0 is 0
  divide,
  divide_by_computed,
  // Functions of one operand.
  floor,
  sqrt,
  cbrt,
  exp,
  expm1,
  log,
  log1p,
  sin,
  cos,
  asin,
  atan,
  sinh,
  tanh,
  asinh,
  acosh,
  atanh,
  erf,
  erfc,
  far_erfcx,  // of more than 16
};

// The arguments start in the first two. An operand past the last is a constant.
constexpr int register_count = 16;

struct Instruction {
  Step step;
  std::uint8_t to;
  std::uint8_t first;
  std::uint8_t second;

  // A jump has no second operand, and keeps the high byte of its target there.
  constexpr int target() const { return to + 256 * second; }
  constexpr void aim_at(int place) {
    to = static_cast<std::uint8_t>(place % 256);
    second = static_cast<std::uint8_t>(place / 256);
  }
};

// Rounds to a format, as `to_e4m3` does.
struct Conversion {
  Format format{};
  Rounding rounding = Rounding::nearest;
  double largest = 0;  // of the format's numbers
  double beyond = 0;   // what a larger size becomes: that number, infinity or NaN
};

// It is a kernel's parameter, and all of those must fit in 4 KB.
struct Program {
  std::array<Instruction, 512> instructions{};
  std::array<Bounded<double>, 48> constants{};
  std::array<Conversion, 4> conversions{};
  Type argument = Type::f32;  // one f32, or two of 16 bits
  // The formula as it was written starts at 0. If this is not 0, another form of it starts here, for the
  // inputs that the first cannot decide.
  std::uint16_t restated_start = 0;
  // The formula stands for a reference function, which alone knows its zeros' signs and has a value
  // everywhere.
  bool edges_are_known = false;
};

}  // namespace ulpgate::screen
