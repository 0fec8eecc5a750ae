// Runs a formula's Program at one input.
#pragma once

#include "screens/ends.hpp"
#include "screens/formula/conversions.hpp"
#include "screens/formula/edges.hpp"
#include "screens/formula/functions.hpp"

namespace ulpgate::screen::formula {

enum class AnswerKind : std::uint8_t {
  value,
  stated,  // a value, and if it is zero then its sign counts
  no_value,
  open_sign,  // it depends on the sign of a computed zero or NaN
  undecided,
};

ULPGATE_DEVICE bool has_value(AnswerKind kind) {
  return kind == AnswerKind::value || kind == AnswerKind::stated;
}

// What to take for the sign of a computed zero or NaN.
enum class Sign : std::uint8_t { open, positive, negative };

struct ProgramAnswer {
  Enclosure enclosure;
  AnswerKind kind;
};

// Of a Real whose lanes are all the same, or of which only the first is wanted.
ULPGATE_DEVICE double first_lane(Real x) {
#if ULPGATE_HAS_LANES
  return x.values()[0];
#else
  return x;
#endif
}

// The answer for one input.
struct ScalarAnswer {
  Ends ends;
  AnswerKind kind;
};

ULPGATE_DEVICE ScalarAnswer first_lane(const ProgramAnswer& answer) {
  return {{first_lane(answer.enclosure.one), first_lane(answer.enclosure.other)}, answer.kind};
}

// Member by member: GCC copies a structure in half vectors, and a whole one then stalls on reading it.
ULPGATE_DEVICE Number copy_of(const Number& x) { return {x.head, x.low, x.high}; }

ULPGATE_DEVICE ProgramAnswer no_value() { return {{inf, -inf}, AnswerKind::no_value}; }
ULPGATE_DEVICE ProgramAnswer for_the_reference() { return {{-inf, inf}, AnswerKind::undecided}; }
ULPGATE_DEVICE ProgramAnswer open_sign() { return {{-inf, inf}, AnswerKind::open_sign}; }

// An error under this is far under an ulp of any result, so even the sign of such a value need not be known.
constexpr double negligible_size = 0x1p-160;

// The odd double that stands for what lies just above `value`, or just below, by the sign of `side`.
ULPGATE_DEVICE Real odd_beside(Real value, Real side) {
  return f64::made_odd(f64::fma(value, (f64::copysign(1, side) - 1) * 0x1p-54, value));
}

// For a positive number that is not exact.
ULPGATE_DEVICE Enclosure size_enclosed(const Number& x) {
  const Real low = x.head + x.low;
  const Real high = x.head + x.high;
  if (high < tiny) return exact(tiny);
  if (low > huge) return exact(huge);
  // As in `within`, too wide an enclosure could not rank the errors.
  if (high - low > f64::fmax(low, 0x1p-126) * 0x1p-33) return {-inf, inf};
  // What the two sums lost is exact. Where it is nothing, the ends are open.
  return {odd_beside(f64::fmax(low, tiny / 2), (x.low - (low - x.head)) + 0),
          odd_beside(high, -(((high - x.head) - x.high) + 0))};
}

ULPGATE_DEVICE ProgramAnswer answer_for(const Number& x) {
  if (is_exact(x)) {
    const Real size = f64::abs(x.head);
    if (!(size > 0 && size < inf)) return {exact(x.head + 0), AnswerKind::value};
    return {exact(f64::copysign(f64::fmin(f64::fmax(size, tiny), huge), x.head)), AnswerKind::value};
  }
  const int sign = sign_of(x);
  if (sign == unknown_sign) {
    const Real reach = f64::fmax(largest_in(tail_of(x)), tiny);
    return reach < negligible_size ? ProgramAnswer{{-reach, reach}, AnswerKind::value} : for_the_reference();
  }
  const Enclosure size = size_enclosed(sign < 0 ? negative_of(x) : x);
  if (size.other == inf) return for_the_reference();
  return {{size.one * sign, size.other * sign}, AnswerKind::value};
}

ULPGATE_DEVICE Number compared(Step step, const Number& a, const Number& b) {
  Real left = a.head;
  Real right = b.head;
  if (!(is_exact(a) && is_exact(b)) && is_real(left) && is_real(right)) {
    const int sign = sign_of(difference(a, b));
    if (sign == unknown_sign) return unknown();
    left = sign;
    right = 0;
  }
  const bool holds = step == Step::less      ? left < right
                     : step == Step::at_most ? left <= right
                                             : left == right;
  return exactly(holds ? 1 : 0);
}

ULPGATE_DEVICE Number absolute(const Number& x) {
  if (is_exact(x)) return exactly(f64::abs(x.head));
  const int sign = sign_of(x);
  if (sign == unknown_sign) return {0, -least_bound, largest_in(tail_of(x))};
  return sign < 0 ? negative_of(x) : copy_of(x);
}

ULPGATE_DEVICE Number sign_bit_of(const Number& x) {
  if (is_exact(x)) return exactly(f64::copysign(1, x.head) < 0 ? 1 : 0);
  const int sign = sign_of(x);
  return sign == unknown_sign ? unknown() : exactly(sign < 0 ? 1 : 0);
}

ULPGATE_DEVICE Number computed(Step step, const Number& a, const Number& b) {
  switch (step) {
    case Step::copy:
      return copy_of(a);
    case Step::sign_bit:
    case Step::sign_bit_of_computed:
      return sign_bit_of(a);
    case Step::negate:
      return negative_of(a);
    case Step::abs:
      return absolute(a);
    case Step::is_nan:
      return exactly(f64::abs(a.head) <= inf ? 0 : 1);
    case Step::less:
    case Step::at_most:
    case Step::equal:
      return compared(step, a, b);
    case Step::add:
      return sum(a, b);
    case Step::subtract:
      return difference(a, b);
    case Step::multiply:
    case Step::multiply_damped:
      return product(a, b);
    case Step::divide:
    case Step::divide_by_computed:
      return sign_of(b) == unknown_sign ? unknown() : quotient(a, b);
    default:
      return function_of(step, a);
  }
}

// Whether `computed` cannot take these operands, or must first be told the sign of one.
ULPGATE_DEVICE bool is_at_edge(Step step, const Number& a, const Number& b) {
  if (step < Step::add) return step == Step::sign_bit_of_computed && is_exact(a) && !(f64::abs(a.head) > 0);
  return !is_real(f64::abs(a.head) + f64::abs(b.head)) || (is_division(step) && sign_of(b) == 0);
}

ULPGATE_DEVICE Number constant_at(const Program& program, int place) {
  const Bounded<double>& constant = program.constants[place - register_count];
  return {constant.head, constant.low, constant.high};
}

// Not an array of Number, which would have to be filled first.
union Register {
  ULPGATE_DEVICE Register() {}
  Number number;

  ULPGATE_DEVICE void set(const Number& value) {
    number.head = value.head;
    number.low = value.low;
    number.high = value.high;
  }
};

ULPGATE_DEVICE ProgramAnswer execute(const Program& program, int start, Sign given_sign, Real x, Real y) {
  Register registers[register_count];
  registers[0].set(exactly(x));
  registers[1].set(exactly(y));
  const auto operand = [&](int place) -> Number {
    return place < register_count ? copy_of(registers[place].number) : constant_at(program, place);
  };
  // Jumps only go forward, and the last instruction ends the program.
  for (int next = start;;) {
    const Instruction instruction = program.instructions[next++];
    const Step step = instruction.step;
    const Number a = operand(instruction.first);
    if (step >= Step::copy) {
      const Number b = operand(instruction.second);
      if (__builtin_expect(is_at_edge(step, a, b), false)) {
        const Edge edge = at_edge(step, copy_of(a), copy_of(b), given_sign == Sign::negative);
        if (edge.is_indeterminate) return no_value();
        if (edge.took_sign && given_sign == Sign::open) return open_sign();
        if (edge.took_sign) given_sign = Sign::open;  // a second zero may have the other sign
        if (!is_known(edge.value)) return for_the_reference();
        registers[instruction.to].set(edge.value);
        continue;
      }
      const Number value = step == Step::convert
                               ? converted(program.conversions[instruction.second - register_count], a)
                               : computed(step, a, b);
      if (!is_known(value)) return for_the_reference();
      registers[instruction.to].set(value);
    } else if (step == Step::result) {
      return answer_for(a);
    } else if (step == Step::jump_unless) {
      // As in C, a NaN counts as true.
      if (!(a.head == 0)) continue;
      const int sign = sign_of(a);
      if (sign == unknown_sign) return for_the_reference();
      if (sign == 0) next = instruction.target();
    } else if (step == Step::jump) {
      next = instruction.target();
    } else if (step == Step::stated_result) {
      return {exact(a.head), AnswerKind::stated};
    } else {
      return step == Step::no_value ? no_value() : for_the_reference();
    }
  }
}

// What may be concluded from the answer of the form that begins at `start`.
ULPGATE_DEVICE ProgramAnswer concluded(const Program& program, int start, const ProgramAnswer& answer) {
  // Only the form that was written can say where the formula has no value.
  if (!has_value(answer.kind) && (start != 0 || program.edges_are_known)) return for_the_reference();
  if (!program.edges_are_known) return {{answer.enclosure.one, answer.enclosure.other}, answer.kind};
  return answer.enclosure.one == 0 ? for_the_reference()
                                   : ProgramAnswer{answer.enclosure, AnswerKind::stated};
}

// Runs the form of the formula that begins at `start`.
ULPGATE_DEVICE_COLD inline ProgramAnswer run_form(const Program& program, int start, Sign given_sign, Real x,
                                                  Real y) {
  return concluded(program, start, execute(program, start, given_sign, x, y));
}

}  // namespace ulpgate::screen::formula
