#include "references/fold.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <bit>
#include <cmath>
#include <stdexcept>

#include "references/double_double.hpp"

namespace ulpgate::references {
namespace {

__extension__ using Int128 = __int128;

struct Offsets {
  std::int64_t first;
  std::int64_t second;
};

Folded sum_of_two(double a, double b) {
  const DoubleDouble sum(a, b);
  return {sum.head, sum.tail};
}

Folded in_two_doubles(std::int64_t count) {
  const auto head = static_cast<double>(count);
  return {head, static_cast<double>(count - static_cast<std::int64_t>(head))};
}

// Three pieces, each exact as a double and all of one sign.
Folded in_two_doubles(Int128 count) {
  const Int128 size = count < 0 ? -count : count;
  const auto piece = [&](int shift) {
    return static_cast<double>(static_cast<std::int64_t>(size >> shift) & ((std::int64_t{1} << 43) - 1)) *
           (count < 0 ? -power_of_two(shift) : power_of_two(shift));
  };
  const Folded high = sum_of_two(piece(86), piece(43));
  return sum_of_two(high.head, high.tail + piece(0));
}

Folded multiplied(const Folded& a, const Folded& b) {
  const double head = a.head * b.head;
  return sum_of_two(head, std::fma(a.head, b.head, -head) + (a.head * b.tail + a.tail * b.head));
}

Folded averaged(const Folded& sum, double count) {
  const double head = sum.head / count;
  Folded mean = sum_of_two(head, (std::fma(-head, count, sum.head) + sum.tail) / count);
  mean.size = sum.size / count;
  return mean;
}

struct FoldOperands {
  const Fold& what;
  const ScaledIntegers& first;
  const ScaledIntegers& second;
};

// Each of these accumulators takes terms, merges with another, and gives a result.
template <class Integer, bool two_operands>
struct SumOf {
  Integer sum = 0;
  Integer size = 0;
  double special = 0;  // the sum of the terms that are not finite

  void take(const FoldOperands& from, Offsets at) {
    const std::int64_t count = from.first.counts[at.first];
    if (!two_operands && (count <= -ScaledIntegers::infinity || count == ScaledIntegers::infinity)) {
      special += count == ScaledIntegers::nan ? not_a_number : count < 0 ? -inf : inf;
      return;
    }
    Integer term = count;
    if constexpr (two_operands) term *= from.second.counts[at.second];
    const Integer negative = term >> (8 * sizeof(Integer) - 1);  // all ones or none: no branch to mispredict
    sum += term;
    size += (term ^ negative) - negative;
  }
  void merge(const SumOf& other) { *this = {sum + other.sum, size + other.size, special + other.special}; }
  Folded result(const FoldOperands& from) const {
    if (special != 0) return {special};
    const double scale = power_of_two(from.first.exponent + from.second.exponent);
    const Folded counted = in_two_doubles(sum);
    const Folded total{counted.head * scale, counted.tail * scale,
                       (sizeof size == 8 ? static_cast<double>(size) : in_two_doubles(size).head) * scale};
    return from.what.combine == Combine::mean
               ? averaged(total, static_cast<double>(count_of(from.what.terms)))
               : total;
  }
};

struct ProductOf {
  Folded product{1};
  bool negated = false;

  void take(const FoldOperands& from, Offsets at) {
    const std::int64_t count = from.first.counts[at.first];
    const double factor = count == ScaledIntegers::nan
                              ? not_a_number
                              : static_cast<double>(count) * power_of_two(from.first.exponent);
    negated ^= factor < 0;
    if (magnitude(factor) != 1) product = multiplied(product, {magnitude(factor)});
  }
  void merge(const ProductOf& other) {
    *this = {multiplied(product, other.product), negated != other.negated};
  }
  Folded result(const FoldOperands& /*from*/) const {
    const double sign = negated ? -1 : 1;
    return {sign * product.head, sign * product.tail, product.head};
  }
};

struct ExtremeOf {
  std::int64_t least = ScaledIntegers::infinity;
  std::int64_t greatest = -ScaledIntegers::infinity;
  bool nan = false;

  void take(const FoldOperands& from, Offsets at) {
    const std::int64_t count = from.first.counts[at.first];
    merge(count == ScaledIntegers::nan ? ExtremeOf{.nan = true} : ExtremeOf{count, count});
  }
  void merge(const ExtremeOf& other) {
    *this = {std::min(least, other.least), std::max(greatest, other.greatest), nan || other.nan};
  }
  Folded result(const FoldOperands& from) const {
    if (nan && (from.what.nan_rule != NanRule::dropped || least > greatest)) return {not_a_number};
    const std::int64_t count = from.what.combine == Combine::min ? least : greatest;
    const double value =
        static_cast<double>(count) *
        (std::abs(count) == ScaledIntegers::infinity ? inf : power_of_two(from.first.exponent));
    return {value, 0, magnitude(value)};
  }
};

// A tile of terms at a time, so that neighbouring outputs find its elements in the cache.
template <class Accumulator>
void take_terms(const FoldOperands& from, std::span<const Offsets> bases, std::int64_t begin,
                std::int64_t end, std::vector<Accumulator>& accumulators) {
  constexpr std::int64_t tile_length = 128;
  std::array<Offsets, tile_length> tile;
  // Where the outputs share the first operand's elements, as a convolution's do, its zeros are passed over.
  const std::int64_t* shared = from.first.counts + bases.front().first;
  const bool skips_zeros =
      from.second.counts != nullptr &&
      std::ranges::all_of(bases, [&](const Offsets& base) { return base.first == bases.front().first; });
  for (; begin < end; begin += tile_length) {
    std::size_t length = 0;
    walk(from.what.terms, begin, std::min(end, begin + tile_length),
         [&](std::int64_t, std::int64_t first, std::int64_t second) {
           if (!skips_zeros || shared[first] != 0) tile[length++] = {first, second};
         });
    for (std::size_t i = 0; i < bases.size(); ++i) {
      Accumulator accumulator = accumulators[i];
      for (const Offsets& term : std::span(tile).first(length))
        accumulator.take(from, {bases[i].first + term.first, bases[i].second + term.second});
      accumulators[i] = accumulator;
    }
  }
}

template <class Accumulator>
void fold_with(const FoldOperands& from, std::int64_t begin, std::span<Folded> results) {
  const auto count = std::ssize(results);
  std::vector<Offsets> bases(count);
  walk(from.what.outputs, begin, begin + count,
       [&](std::int64_t output, std::int64_t first, std::int64_t second) {
         bases[output - begin] = {first, second};
       });
  using Accumulators = std::vector<Accumulator>;
  const std::int64_t terms_a_task = std::max<std::int64_t>(128, (1 << 15) / count);
  const auto take = [&](const auto& terms, Accumulators part) {
    take_terms(from, bases, terms.begin(), terms.end(), part);
    return part;
  };
  const auto merge = [](Accumulators left, const Accumulators& right) {
    for (std::size_t i = 0; i < left.size(); ++i) left[i].merge(right[i]);
    return left;
  };
  const tbb::blocked_range<std::int64_t> terms(0, count_of(from.what.terms), terms_a_task);
  const Accumulators all = terms.is_divisible()
                               ? tbb::parallel_deterministic_reduce(terms, Accumulators(count), take, merge)
                               : take(terms, Accumulators(count));
  for (std::int64_t i = 0; i < count; ++i) results[i] = all[i].result(from);
}

template <class Integer>
void fold_sums(const FoldOperands& from, std::int64_t begin, std::span<Folded> results) {
  (from.second.counts == nullptr ? fold_with<SumOf<Integer, false>>
                                 : fold_with<SumOf<Integer, true>>)(from, begin, results);
}

}  // namespace

Exact Folded::exact() const {
  if (tail == 0 || !is_finite(head)) return exactly(head);
  const bool head_is_too_large = is_negative(tail) != is_negative(head);
  const double cut = head_is_too_large ? bit_cast<double>(bit_cast<Bits>(head) - 1) : head;
  Exact value = exactly(cut);
  // The sum may round up to a whole step of `cut`, which the tail must stay under.
  value.tail =
      std::clamp(scaled((head - cut) + tail, -value.exponent), -0x1.fffffffffffffp-53, 0x1.fffffffffffffp-53);
  return value;
}

void fold(const Fold& what, const ScaledIntegers& first, const ScaledIntegers& second, std::int64_t begin,
          std::span<Folded> results) {
  if (results.empty()) return;
  const FoldOperands from{what, first, second};
  if (what.combine == Combine::product) return fold_with<ProductOf>(from, begin, results);
  if (what.combine == Combine::min || what.combine == Combine::max)
    return fold_with<ExtremeOf>(from, begin, results);
  const int width =
      first.width + second.width + static_cast<int>(std::bit_width(static_cast<Bits>(count_of(what.terms))));
  if (width > 126) throw std::logic_error("a sum's data are too wide for its reference");
  (width <= 62 ? fold_sums<std::int64_t> : fold_sums<Int128>)(from, begin, results);
}

}  // namespace ulpgate::references
