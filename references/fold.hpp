// The truth of reductions, contractions and convolutions. Their data lie on a grid, so sums are exact in
// integers.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "numbers/exact.hpp"
#include "references/loops.hpp"

namespace ulpgate::references {

enum class Combine : std::uint8_t { sum, mean, product, min, max };
enum class NanRule : std::uint8_t { kept, dropped, free };

// Element i is counts[i] * 2^exponent. A count has at most 53 significant bits.
struct ScaledIntegers {
  // Only where there is no second operand; the infinities only under min and max.
  static constexpr std::int64_t nan = std::numeric_limits<std::int64_t>::min();
  static constexpr std::int64_t infinity = std::numeric_limits<std::int64_t>::max();

  const std::int64_t* counts = nullptr;
  int exponent = 0;
  int width = 0;  // every finite count is under 2^width
};

// Each output combines its terms. A term is an element of the first operand, times one of the second if there
// is one.
struct Fold {
  Combine combine = Combine::sum;
  NanRule nan_rule = NanRule::kept;
  Loops outputs;
  Loops terms;
};

// head + tail is within 2^-100 of the value, relatively; in a product, for each factor other than 1 and -1.
// It is the value itself wherever that is a double.
struct Folded {
  double head = 0;
  double tail = 0;
  double size = 0;  // the same fold of the terms' magnitudes, to 2^-52; of min and max, the result's

  Exact exact() const;
};

// The outputs from `begin` on. The widths and that of the number of terms may add up to 126.
void fold(const Fold& what, const ScaledIntegers& first, const ScaledIntegers& second, std::int64_t begin,
          std::span<Folded> results);

}  // namespace ulpgate::references
