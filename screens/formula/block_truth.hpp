// The enclosures of a whole block of inputs, where one run of the program (monomials.hpp) gives them nearly
// as tightly as a run for each input would.
#pragma once

#include "screens/evaluate.hpp"
#include "screens/formula/monomials.hpp"

namespace ulpgate::screen::formula {

// Relative to the value. It is 2^-20 of an f32's ulp at most, so such enclosures rank errors as well as any.
constexpr double widest_for_block = 0x1p-44;

// The truth at x lies between `scale * |x|^power` times each of `ends`. With the power 0, `ends` is itself
// the enclosure of every input.
struct BlockTruth {
  Ends ends;
  AnswerKind kind;
  int power = 0;
  double scale = 1;
  bool is_exact = false;

  // For the inputs first, first + 1, ...
  template <std::size_t count>
  ULPGATE_DEVICE void enclose(std::uint32_t first, std::array<double, count>& one,
                              std::array<double, count>& other) const {
    if (power == 0) {
      one.fill(ends.one);
      other.fill(ends.other);
      return;
    }
    const auto size_at = [&](std::uint32_t k) { return magnitude(widen<Type::f32>(first + k)); };
    std::array<double, count> terms;
    terms.fill(scale);
    for (int done = 0; done < power; ++done) {
      for (std::uint32_t k = 0; k < count; ++k) terms[k] *= size_at(k);
    }
    for (int done = 0; done > power; --done) {
      for (std::uint32_t k = 0; k < count; ++k) terms[k] /= size_at(k);
    }
    // The truth is strictly between the two products, so an even one may be replaced by the odd one above it.
    const Bits odd = is_exact ? 0 : 1;
    const Ends factors = ends;
    for (std::uint32_t k = 0; k < count; ++k) {
      one[k] = bit_cast<double>(bit_cast<Bits>(terms[k] * factors.one) | odd);
      other[k] = bit_cast<double>(bit_cast<Bits>(terms[k] * factors.other) | odd);
    }
  }

  ULPGATE_DEVICE Ends at(std::uint32_t index) const {
    std::array<double, 1> one;
    std::array<double, 1> other;
    enclose(index, one, other);
    return {one[0], other[0]};
  }
};

// Whether `scale * |x|^power` has at most 52 bits at every f32, and so is exactly an even double.
inline bool is_always_even(double scale, int power) {
  constexpr int bits_of_input = 24;
  if (power < 0 || power > 2) return false;
  return bit_cast<Bits>(scale) % (Bits{2} << (power * bits_of_input)) == 0;
}

// For a value whose power is not 0, and which is never near `tiny` or `huge`.
inline std::optional<BlockTruth> varying_truth(const Monomial& value, AnswerKind kind) {
  const int sign = sign_of(value.factor);
  const Number size = sign < 0 ? negative_of(value.factor) : value.factor;
  const double head = first_lane(size.head);
  const double low = first_lane(size.low);
  const double high = first_lane(size.high);
  const double scale = head != 0 ? head : low;
  if (sign == unknown_sign || !(high - low <= scale * widest_for_block)) return std::nullopt;

  const bool is_even = head != 0 && is_always_even(scale, value.power);
  if (is_even && low == high) return BlockTruth{{1, 1}, kind, value.power, scale * sign, true};
  // One rounding for each factor of |x|, five more here and in `enclose`, and room to spare.
  const double error = (std::abs(value.power) + 6) * 0x1p-52;
  Ends ends{(head + low) / scale * (1 - error), (head + high) / scale * (1 + error)};
  // Where it is known on which side of an even double the truth lies, the ends must show it (enclosure.hpp).
  if (is_even && low >= 0) ends.one = std::max(ends.one, 1.0);
  if (is_even && high <= 0) ends.other = std::min(ends.other, 1 - 0x1p-53);
  return BlockTruth{ends, kind, value.power, scale * sign};
}

// For the value with which the form that begins at `start` has ended.
inline std::optional<BlockTruth> truth_for_ending(const Program& program, int start, Instruction ending,
                                                  const BlockValues& values) {
  const Monomial value = values.at(ending.first);
  const Number range = values.factor_for(value, 0);
  const bool is_stated = ending.step == Step::stated_result;
  if (is_stated && !is_exact(range)) return std::nullopt;

  const ScalarAnswer whole = first_lane(concluded(
      program, start, is_stated ? ProgramAnswer{exact(range.head), AnswerKind::stated} : answer_for(range)));
  const Ends ends = whole.ends;
  const bool is_tight = magnitude(ends.other - ends.one) <= magnitude(ends.one) * widest_for_block;
  if (has_value(whole.kind) && (is_exact(range) || is_tight)) return BlockTruth{ends, whole.kind};

  const Interval hull = hull_of(range);
  if (value.power == 0 || !(least_in(hull) > 2 * tiny && largest_in(hull) < huge / 2)) return std::nullopt;
  return varying_truth(value, program.edges_are_known ? AnswerKind::stated : AnswerKind::value);
}

// For the block that holds the input `index`. Most formulas have none where |x| is between 2^-32 and 32.
ULPGATE_DEVICE_COLD inline std::optional<BlockTruth> block_truth_at(const Program& program,
                                                                    std::uint32_t index) {
  const std::uint32_t first = index - index % block_length;
  const double least = magnitude(widen<Type::f32>(first));
  if (program.argument != Type::f32 || !(least > 0 && least < inf)) return std::nullopt;
  // Only the written form knows where the formula has no value. If it reaches a result, however wide, then
  // the formula has a value throughout the block, and the restated form may be asked for it.
  for (int start = 0;; start = program.restated_start) {
    BlockValues values(program, first);
    const std::optional<Instruction> ending = follow_common_way(program, start, values);
    if (!ending || (ending->step != Step::result && ending->step != Step::stated_result)) return std::nullopt;
    const std::optional<BlockTruth> truth = truth_for_ending(program, start, *ending, values);
    if (truth || start == program.restated_start) return truth;
  }
}

// Keeps a block's truth from one batch to the next.
class LatestBlock {
 public:
  // Null if the batch's block has no truth, or if the batch reaches into the next block.
  const BlockTruth* truth_for_batch(const Program& program, std::uint32_t first) {
    if (first % block_length + platform::batch_size > block_length) return nullptr;
    if (number_ != first / block_length) truth_ = block_truth_at(program, first);
    number_ = first / block_length;
    return truth_ ? &*truth_ : nullptr;
  }

 private:
  std::optional<std::uint32_t> number_;
  std::optional<BlockTruth> truth_;
};

}  // namespace ulpgate::screen::formula
