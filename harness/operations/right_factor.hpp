// The right-hand matrix of a product, laid out so that one row after another can be multiplied by it quickly.
#pragma once

#include "harness/operations/expect.hpp"

namespace ulpgate::harness::operations {

class RightFactor {
 public:
  // at(term, column) gives the elements, whose type is `type`. Infinities and NaNs are counted in each
  // column's census, and are otherwise taken as 0.
  template <class At>
  RightFactor(std::int64_t terms, std::int64_t columns, Type type, const At& at)
      : terms_(terms),
        least_normal_(least_normal_of(type)),
        censuses_(columns),
        subnormals_(columns),
        panels_(terms * ((columns + panel - 1) / panel * panel)) {
    for (std::int64_t term = 0; term < terms; ++term) {
      for (std::int64_t column = 0; column < columns; ++column) {
        const double value = at(term, column);
        censuses_[column].add(value);
        subnormals_[column] += value != 0 && magnitude(value) < least_normal_ ? 1 : 0;
        if (is_finite(value)) panels_[(column / panel * terms + term) * panel + column % panel] = value;
      }
    }
  }

  static double least_normal_of(Type type) { return power_of_two(format_of(type).emin()); }

  const Census& census(std::int64_t column) const { return censuses_[column]; }
  // A tensor core aligns a subnormal factor as if it were the least normal number. This is the most that
  // doing so adds to a column's magnitudes.
  double lift(std::int64_t column) const { return static_cast<double>(subnormals_[column]) * least_normal_; }

  template <class Real>
  struct LeftTerm {
    std::int64_t index;
    Real value;
    double weight;  // for the second sum
  };

  // For each of the first `columns`, the sum of value * element, and the sum of weight * |element|.
  template <class Real>
  void multiply(const std::vector<LeftTerm<Real>>& left, std::int64_t columns, std::vector<Real>& products,
                std::vector<double>& sizes) const {
    products.resize(columns);
    sizes.resize(columns);
    for (std::int64_t first = 0; first < columns; first += panel) {
      std::array<Real, panel> sums{};
      std::array<double, panel> magnitudes{};
      for (const LeftTerm<Real>& term : left) {
        const double* elements = &panels_[first * terms_ + term.index * panel];
#pragma GCC unroll 8
        for (int i = 0; i < panel; ++i) {
          sums[i] = sums[i] + term.value * Real(elements[i]);
          magnitudes[i] += term.weight * magnitude(elements[i]);
        }
      }
      const std::int64_t count = std::min<std::int64_t>(panel, columns - first);
      std::copy_n(sums.begin(), count, products.begin() + first);
      std::copy_n(magnitudes.begin(), count, sizes.begin() + first);
    }
  }

 private:
  static constexpr int panel = 8;  // columns that lie side by side, and whose sums stay in registers

  std::int64_t terms_;
  double least_normal_;
  std::vector<Census> censuses_;
  std::vector<std::int64_t> subnormals_;
  std::vector<double> panels_;
};

// One row times a RightFactor, with the error that the declared arithmetic may make in each dot product.
template <class Real>
struct RowProduct {
  RowProduct(std::span<const double> row, Type type, const RightFactor& right, std::int64_t columns,
             const Precision& precision)
      : census(census_of(row)), errors(columns) {
    const double least = precision.truncating ? RightFactor::least_normal_of(type) : 0;
    std::vector<RightFactor::LeftTerm<Real>> left;
    left.reserve(census.live);
    double heaviest = 0;
    for (std::int64_t i = 0; i < std::ssize(row); ++i) {
      if (row[i] == 0 || !is_finite(row[i])) continue;
      left.push_back({i, Real(row[i]), std::max(magnitude(row[i]), least)});
      heaviest = std::max(heaviest, left.back().weight);
    }
    right.multiply(left, columns, values, sizes);
    for (std::int64_t j = 0; j < columns; ++j) {
      const Census& column = right.census(j);
      if (sizes[j] == 0) continue;
      if (precision.truncating) sizes[j] += heaviest * right.lift(j);
      const std::int64_t live = std::min(census.live, column.live);
      double units =
          precision.of_input(census.bits()) + precision.of_input(column.bits()) +
          (census.bits() + column.bits() > precision.intermediate_bits ? precision.intermediate : 0);
      const double grid = census.grid * column.grid;
      if (units != 0 || grid < precision.underflow || !precision.adds_exactly(sizes[j], grid)) {
        const double share = compounded(units + precision.of_additions(live));
        errors[j] = share * sizes[j] + static_cast<double>(live) * precision.underflow;
        keeps_a_digit = keeps_a_digit && share < 1;
      }
    }
  }

  bool may_overflow(std::int64_t column, const Precision& precision) const {
    return !(sizes[column] + std::min(sizes[column], errors[column]) < precision.largest);
  }

  Census census;
  std::vector<Real> values;
  std::vector<double> sizes;  // the sums of the terms' magnitudes
  std::vector<double> errors;
  bool keeps_a_digit = true;
};

}  // namespace ulpgate::harness::operations
