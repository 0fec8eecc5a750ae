// Runs a formula's Program once for a whole block of consecutive f32 inputs.
//
// Plain intervals would do that only where the formula is all but constant, since x itself varies by 2^-12
// over a block. So each value is kept as a monomial: a power of |x|, times a factor that is known to lie in
// an interval at every input of the block. At x near 2^-60, GELU then comes out as |x| times a factor just
// over 1/2, and at x near 100 as |x| times a factor just under 1. Six in seven f32 values are that small or
// that large.
#pragma once

#include <cstdlib>

#include "screens/domain.hpp"
#include "screens/formula/common_way.hpp"

namespace ulpgate::screen::formula {

// A block starts at a multiple of this, so its inputs have one sign and one exponent.
constexpr std::uint32_t block_length = 2048;

// factor * |x|^power. A factor that is exactly 0, or is not finite, has the power 0.
struct Monomial {
  Number factor = exactly(0);
  int power = 0;
};

// The registers for one block, which must hold neither zero nor anything that is not finite.
class BlockValues {
 public:
  BlockValues(const Program& program, std::uint32_t first) : program_(program) {
    const double least = magnitude(widen<Type::f32>(first));
    spacing_ = magnitude(widen<Type::f32>(first + 1)) - least;
    size_ = number_in(widened({least, magnitude(widen<Type::f32>(first + block_length - 1))}));
    registers_[0] = {exactly((first >> 31) != 0 ? -1 : 1), 1};
  }

  Monomial at(int place) const {
    return place < register_count ? registers_[place] : Monomial{constant_at(program_, place)};
  }

  // The factor that `value` has if it is written with another power. With 0, that is the value itself.
  Number factor_for(const Monomial& value, int power) const {
    Number factor = value.factor;
    for (int own = value.power; own > power; --own) factor = product(factor, size_);
    for (int own = value.power; own < power; ++own) factor = quotient(factor, size_);
    return factor;
  }

  bool compute(Instruction instruction) {
    const Monomial a = at(instruction.first);
    Monomial value =
        instruction.step == Step::convert
            ? Monomial{converted(program_.conversions[instruction.second - register_count], factor_for(a, 0))}
            : computed_for_block(instruction.step, a, at(instruction.second));
    if (!is_known(value.factor)) return false;
    if (std::abs(value.power) > highest_power) value = {factor_for(value, 0)};
    if (sign_of(value.factor) == 0) value.power = 0;
    registers_[instruction.to] = value;
    return is_known(value.factor);
  }

  std::optional<bool> holds(int place) const { return truth_of(at(place).factor); }

 private:
  static constexpr int highest_power = 16;

  // A power of |x| is positive, so most steps can be taken on the factors alone.
  Monomial computed_for_block(Step step, const Monomial& a, const Monomial& b) const {
    if (is_at_edge(step, a.factor, b.factor)) {
      const Edge edge = at_edge(step, a.factor, b.factor, false);
      return {edge.is_indeterminate || edge.took_sign ? unknown() : edge.value};
    }
    switch (step) {
      case Step::copy:
      case Step::negate:
      case Step::abs:
        return {computed(step, a.factor, b.factor), a.power};
      case Step::sign_bit:
      case Step::sign_bit_of_computed:
      case Step::is_nan:
        return {computed(step, a.factor, b.factor)};
      case Step::less:
      case Step::at_most:
      case Step::equal:
        if (!is_real(a.factor.head) || !is_real(b.factor.head)) return {compared(step, a.factor, b.factor)};
        return {computed_at_one_power(step, a, b).factor};
      case Step::add:
      case Step::subtract:
        return computed_at_one_power(step, a, b);
      case Step::multiply:
      case Step::multiply_damped:
        return {computed(step, a.factor, b.factor), a.power + b.power};
      case Step::divide:
      case Step::divide_by_computed:
        return {computed(step, a.factor, b.factor), a.power - b.power};
      default:
        return function_for_block(step, a);
    }
  }

  // Changing its power blurs a term, so the larger one keeps its own.
  Monomial computed_at_one_power(Step step, const Monomial& a, const Monomial& b) const {
    const int power = largest_value_of(a) >= largest_value_of(b) ? a.power : b.power;
    return {computed(step, factor_for(a, power), factor_for(b, power)), power};
  }

  Real largest_value_of(const Monomial& value) const { return largest_in(hull_of(factor_for(value, 0))); }

  Monomial function_for_block(Step function, const Monomial& operand) const {
    if (operand.power == 0) return {function_of(function, operand.factor)};
    if (function == Step::sqrt && operand.power % 2 == 0) return {sqrt_of(operand.factor), operand.power / 2};
    if (function == Step::floor && is_always_whole(operand)) return operand;
    const Number value = factor_for(operand, 0);
    const Interval hull = hull_of(value);
    const Series series = series_of(function);
    if (series.order == 0 || !(largest_in(hull) < series_reach(series.order)))
      return {function_of(function, value)};
    // The series, divided by its first term.
    const Interval power = series.order == 2 ? hull : times(hull, hull);
    const Number ratio = number_of(1, widened(times(power, series.coefficient), series_error));
    return {product(operand.factor, ratio), operand.power};
  }

  // Every input is a whole multiple of the spacing. That is a power of two, so this product is exact.
  bool is_always_whole(const Monomial& value) const {
    const Real increment = value.factor.head * spacing_;
    return value.power == 1 && is_exact(value.factor) && f64::floor(increment) == increment;
  }

  const Program& program_;
  Number size_ = exactly(0);  // holds |x|
  double spacing_ = 0;        // between neighbouring inputs
  std::array<Monomial, register_count> registers_;
};

}  // namespace ulpgate::screen::formula
