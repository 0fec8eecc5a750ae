// One plain loop for every reduction, contraction and convolution, with a thread for each output.
#pragma once

#include <array>
#include <cstdint>

#include "numbers/exact.hpp"
#include "platform.hpp"
#include "screens/digest.hpp"

namespace ulpgate::kernels {

enum class PlantedCombine : std::uint8_t { sum, mean, product, max_or_nan, max_of_numbers };
enum class SummationOrder : std::uint8_t { forward, reversed, pairwise, shuffled, bf16_blocks };

// Offsets into the arrays. In an image, also the row and column, which may lie in the padding.
struct Place {
  std::int64_t left = 0;
  std::int64_t right = 0;
  std::int64_t output = 0;
  std::int64_t row = 0;
  std::int64_t column = 0;
};

struct PlantedLoop {
  std::int64_t extent = 1;
  Place step;
};

// The first runs fastest.
struct PlantedLoops {
  std::array<PlantedLoop, ULPGATE_MAX_RANK> each{};
  int depth = 0;
  std::int64_t count = 1;

  void add(std::int64_t extent, const Place& step) {
    each.at(depth++) = {extent, step};
    count *= extent;
  }

  ULPGATE_DEVICE Place after(std::int64_t turns, Place place) const {
    for (int i = 0; i < depth; ++i) {
      const std::int64_t n = turns % each[i].extent;
      const Place& step = each[i].step;
      place = {place.left + n * step.left, place.right + n * step.right, place.output + n * step.output,
               place.row + n * step.row, place.column + n * step.column};
      turns /= each[i].extent;
    }
    return place;
  }
};

struct PlantedFold {
  PlantedCombine combine = PlantedCombine::sum;
  Format format{};
  const void* left = nullptr;
  const void* right = nullptr;  // a reduction has none
  void* output = nullptr;
  PlantedLoops outputs;
  PlantedLoops terms;
  Place start;
  std::int64_t rows = 1;
  std::int64_t columns = 1;

  // The rest is what a fault may change.
  Format input_format{};
  Format accumulator{};
  Rounding rounding = Rounding::nearest;
  SummationOrder order = SummationOrder::forward;
  Bits shuffle = 0;
  std::int64_t first_dropped = 0;
  std::int64_t dropped = 0;
  bool doubles_last_term = false;
  std::int64_t stray_read = -1;  // the offset of one more term
  bool starts_from_zero = false;
  bool loses_infinity = false;
  double excess = 0;
  std::int64_t first_unwritten_row = INT64_MAX;
  std::int64_t first_unwritten_column = 0;
  std::int64_t stray_write = -1;

  ULPGATE_DEVICE void operator()(std::int64_t item) const {
    if (item == 0 && stray_write >= 0) store(stray_write, 0);
    const std::int64_t height = outputs.each[0].extent;
    if (item % height >= first_unwritten_row && item / height >= first_unwritten_column) return;
    store(outputs.after(item, start).output, value_of(item) + excess);
  }

  ULPGATE_DEVICE double value_of(std::int64_t item) const {
    const Place origin = outputs.after(item, start);
    double total = identity();
    if (terms.count != 0) {
      total = order == SummationOrder::pairwise      ? in_pairs(origin)
              : order == SummationOrder::bf16_blocks ? in_bf16_blocks(origin)
                                                     : in_turn(origin, scramble(shuffle + item));
      if (doubles_last_term) total = combined(total, term(origin, terms.count - 1));
    }
    if (stray_read >= 0) total = combined(total, load(left, stray_read));
    if (loses_infinity && magnitude(total) == inf) total = 0;
    if (starts_from_zero) total = combined(total, 0);
    return combine == PlantedCombine::mean ? total / static_cast<double>(terms.count) : total;
  }

 private:
  static ULPGATE_DEVICE_COLD double rounded(Format to, double value, Rounding mode = Rounding::nearest) {
    if (to.precision == 24 && mode == Rounding::nearest) return static_cast<float>(value);
    return to.precision == 53 ? value : decode(to, round_to(to, value, mode));
  }

  ULPGATE_DEVICE_COLD double load(const void* array, std::int64_t offset) const {
    const Bits bits = format.width() == 16   ? static_cast<const std::uint16_t*>(array)[offset]
                      : format.width() == 32 ? static_cast<const std::uint32_t*>(array)[offset]
                                             : static_cast<const std::uint64_t*>(array)[offset];
    const double value = decode(format, bits);
    return input_format.precision < format.precision ? rounded(input_format, value) : value;
  }

  ULPGATE_DEVICE_COLD void store(std::int64_t offset, double value) const {
    const Bits bits = round_to(format, value);
    if (format.width() == 16) static_cast<std::uint16_t*>(output)[offset] = static_cast<std::uint16_t>(bits);
    if (format.width() == 32) static_cast<std::uint32_t*>(output)[offset] = static_cast<std::uint32_t>(bits);
    if (format.width() == 64) static_cast<std::uint64_t*>(output)[offset] = bits;
  }

  ULPGATE_DEVICE bool compares() const { return combine >= PlantedCombine::max_or_nan; }
  ULPGATE_DEVICE double identity() const {
    return compares() ? -inf : combine == PlantedCombine::product ? 1 : 0;
  }

  ULPGATE_DEVICE_COLD double term(const Place& origin, std::int64_t index) const {
    const Place at = terms.after(index, origin);
    const bool is_padding = at.row < 0 || at.row >= rows || at.column < 0 || at.column >= columns;
    if (is_padding || (index >= first_dropped && index < first_dropped + dropped)) return identity();
    return load(left, at.left) * (right == nullptr ? 1 : load(right, at.right));
  }

  ULPGATE_DEVICE_COLD double combined(double a, double b) const {
    if (!compares())
      return rounded(accumulator, combine == PlantedCombine::product ? a * b : a + b, rounding);
    if (combine == PlantedCombine::max_or_nan && (is_nan(a) || is_nan(b))) return not_a_number;
    return is_nan(a) || b > a ? b : a;
  }

  // A stride that shares no factor with the count visits every term. One of count + 1 would, at the latest.
  ULPGATE_DEVICE std::int64_t stride_from(std::int64_t stride) const {
    for (;; ++stride) {
      std::int64_t divisor = terms.count;
      for (std::int64_t rest = stride; rest != 0;) {
        const std::int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
      }
      if (divisor == 1) return stride;
    }
  }

  ULPGATE_DEVICE double in_turn(const Place& origin, Bits noise) const {
    const std::int64_t count = terms.count;
    std::int64_t index = order == SummationOrder::reversed ? count - 1 : 0;
    std::int64_t stride = order == SummationOrder::reversed ? count - 1 : 1;
    if (order == SummationOrder::shuffled) {
      index = static_cast<std::int64_t>(noise >> 32) % count;
      stride = stride_from(static_cast<std::uint32_t>(noise) % count);
    }
    double total = term(origin, index);
    for (std::int64_t i = 1; i < count; ++i) {
      index = (index + stride) % count;
      total = combined(total, term(origin, index));
    }
    return total;
  }

  // Partial results of equal size are combined as a binary counter carries.
  ULPGATE_DEVICE double in_pairs(const Place& origin) const {
    std::array<double, 32> pending{};
    int depth = 0;
    for (std::int64_t i = 0; i < terms.count; ++i) {
      double value = term(origin, i);
      for (std::int64_t carry = i; carry % 2 == 1; carry /= 2) value = combined(pending[--depth], value);
      pending[depth++] = value;
    }
    double total = pending[--depth];
    while (depth > 0) total = combined(pending[--depth], total);
    return total;
  }

  ULPGATE_DEVICE double in_bf16_blocks(const Place& origin) const {
    constexpr std::int64_t length = 32;
    double total = identity();
    for (std::int64_t first = 0; first < terms.count; first += length) {
      double block = identity();
      for (std::int64_t i = first; i < first + length && i < terms.count; ++i)
        block = combined(block, term(origin, i));
      total = combined(total, rounded(format_of(Type::bf16), block));
    }
    return total;
  }
};

}  // namespace ulpgate::kernels
