// The data on which an operation is tried.
//
// A bound that holds for every order of summation grows with the number of terms, so dense random data
// check a long row only roughly. Most kinds of data here therefore leave few terms *live*: the others are
// zeros, or logits so low that they add nothing. The other kinds aim at one known way to go wrong.
#pragma once

#include "harness/operations/precision.hpp"
#include "harness/tensor/data.hpp"

namespace ulpgate::harness::operations {

// Which terms are live in each row of the data that visit every position. A row has one run of them.
struct Runs {
  std::int64_t terms;
  std::int64_t length;
  std::int64_t rows;    // in one call
  std::int64_t calls;   // that can be afforded, or fewer if those suffice
  tensor::Noise noise;  // chooses among the runs, if there are more than rows for them

  std::int64_t count() const { return (terms + length - 1) / length; }
  double covered() const {
    return std::min(1.0, static_cast<double>(rows * calls) / static_cast<double>(count()));
  }
  // The first row has the last run, and the second the first.
  std::int64_t first_live(std::int64_t call, std::int64_t row) const;
};

Runs runs_for(const Problem& problem, const Precision& precision, const Shape& shape, bool of_one_term,
              std::int64_t affordable_calls, tensor::Noise noise);

// Makes the operands of one call.
class DataWriter {
 public:
  DataWriter(const Problem& of_problem, const Precision& of_precision, const Shape& shape,
             const Runs& of_runs, std::int64_t of_call, tensor::Noise noise);

  // value(row, column), rounded to the operand's type. What is too large becomes its largest number.
  template <class Value>
  void fill(std::size_t operand, const Value& value) {
    Array& array = operands[operand];
    const std::int64_t width = array.width();
    const std::int64_t rows = array.rows();
    double* next = array.values.data();
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t column = 0; column < width; ++column) *next++ = value(row, column);
    }
    round_to_type(operand, array.values);
  }
  // Puts a special value at one place in every other row.
  void plant(std::size_t operand, double value);

  // From -1 to 1, another at each call. An expression may draw only one, since compilers differ in its order.
  double uniform() { return static_cast<double>(static_cast<std::int64_t>(noise_.at(++drawn_))) * 0x1p-63; }
  double sign() { return uniform() < 0 ? -1 : 1; }
  // From 1/2 to 1.
  double full() { return 0.75 + uniform() / 4; }
  // The same, with either sign.
  double signed_full() {
    const double value = uniform();
    return value / 2 + (value < 0 ? -0.5 : 0.5);
  }
  // From -most to most.
  double whole(double most) { return std::floor((uniform() + 1) * (most + 0.5)) - most; }
  // From 0 to under the limit, and the same whenever it is asked for the same row and purpose.
  std::int64_t choice(std::int64_t limit, std::int64_t row, int purpose = 0) const {
    return noise_.split(purpose).below(limit, row);
  }
  // Whether a term is one of the three, at most, that are scattered over its row.
  bool is_scattered(std::int64_t row, std::int64_t term) {
    if (row != row_) enter_row(row);
    return term == scattered_[0] || term == scattered_[1] || term == scattered_[2];
  }
  bool is_in_run(std::int64_t row, std::int64_t term) {
    if (row != row_) enter_row(row);
    return first_in_run_ <= term && term < first_in_run_ + runs_.length;
  }
  // A power of two, at most 1, by which numbers up to `size` can be scaled so that a row of them neither
  // overflows the result nor a partial sum.
  double room_for(double size) const;
  // Whether the operand's type and the arithmetic both have the range of an f32.
  bool has_wide_range(std::size_t operand = 0) const;
  double largest_of(std::size_t operand) const;
  int bits_of(std::size_t operand) const { return format_of(problem.types[operand]).precision; }

  const Problem& problem;
  const Precision& precision;
  const std::int64_t terms;
  Operands operands;

 private:
  void round_to_type(std::size_t operand, std::span<double> values) const;
  void enter_row(std::int64_t row);

  const Runs& runs_;
  std::int64_t call_;
  tensor::Noise noise_;
  std::int64_t drawn_ = 0;
  // What is live in the row that was last asked about.
  std::int64_t row_ = -1;
  std::int64_t first_in_run_ = 0;
  std::array<std::int64_t, 3> scattered_{};
};

enum class DataRole : std::uint8_t {
  runs,        // visits every position, over as many calls as that takes
  peaks,       // the same, with runs of one term
  plain,       // random; it is also repeated, and tried in each layout
  positive,    // nothing cancels, so its errors in ulps mean something
  cancelling,  // the truth is 0, so the outputs show how the kernel rounds
  aimed,
};

struct DataKind {
  const char* text;  // follows "with"
  DataRole role;
  // Returns false if it does not suit the types or the arithmetic.
  bool (*write)(DataWriter&);
  const char* likely_cause = nullptr;  // of failing on these data, and not on plain ones
};

// The first has the role `runs`, and that at `plain_data` the role `plain`.
constexpr std::size_t plain_data = 1;
std::span<const DataKind> data_kinds_for(Kind kind);

std::span<const DataKind> data_for_sums();
std::span<const DataKind> data_for_maxima();
std::span<const DataKind> data_for_softmax();
std::span<const DataKind> data_for_norms();
std::span<const DataKind> data_for_matmul();
std::span<const DataKind> data_for_attention();

}  // namespace ulpgate::harness::operations
