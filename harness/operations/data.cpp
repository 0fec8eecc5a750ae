#include "harness/operations/data.hpp"

#include "references/vectors.hpp"

namespace ulpgate::harness::operations {
namespace {

// The longest run in which the loss of one term still moves a result by several times its bound.
std::int64_t longest_run(const Problem& problem, const Precision& precision) {
  const int result_bits = format_of(problem.result).precision;
  const int accumulator_bits = precision.accumulator_bits - (precision.truncating ? 2 : 0);
  int bits = std::min({result_bits - 5, format_of(problem.types[0]).precision - 5,
                       precision.intermediate_bits - 7, accumulator_bits / 2 - 2});
  if (problem.kind() == Kind::sum || problem.kind() == Kind::cumsum)
    bits = std::min(result_bits, accumulator_bits) - 2;
  if (problem.kind() == Kind::mean || problem.operation->is_a_norm()) bits = std::min(bits, 6);
  // Its terms have random signs, so their sum is only about as large as the root of their number.
  if (problem.kind() == Kind::matmul)
    bits = std::min(2 * result_bits - 6,
                    problem.scales == Scales::none ? accumulator_bits - 1 : accumulator_bits / 2 - 2);
  if (problem.kind() == Kind::max || problem.kind() == Kind::attention) bits = 0;
  return std::int64_t{1} << std::clamp(bits, 0, 12);
}

}  // namespace

std::int64_t Runs::first_live(std::int64_t call, std::int64_t row) const {
  const std::int64_t turn = call * rows + row;
  const std::int64_t turns = rows * calls;
  if (turns >= count() || turn < 2) return (turn + count() - 1) % count() * length;
  // Each turn has a stretch of the inner runs, and takes a random one. Even steps could miss a whole lane.
  const auto first_of = [&](std::int64_t inner) { return 1 + inner * (count() - 2) / (turns - 2); };
  return (first_of(turn - 2) + noise.below(first_of(turn - 1) - first_of(turn - 2), turn)) * length;
}

Runs runs_for(const Problem& problem, const Precision& precision, const Shape& shape, bool of_one_term,
              std::int64_t affordable_calls, tensor::Noise noise) {
  const Operation& operation = *problem.operation;
  const Shape first = operation.shape_of(operation.operands[0].axes, shape);
  Runs runs{operation.terms_in(shape), of_one_term ? 1 : longest_run(problem, precision),
            elements_in(first) / first.back(), 0, noise};
  const std::int64_t needed = (runs.count() + runs.rows - 1) / runs.rows;
  runs.calls = std::min(needed, std::max<std::int64_t>(affordable_calls, 2));

  return runs;
}

DataWriter::DataWriter(const Problem& of_problem, const Precision& of_precision, const Shape& shape,
                       const Runs& of_runs, std::int64_t of_call, tensor::Noise noise)
    : problem(of_problem),
      precision(of_precision),
      terms(of_runs.terms),
      runs_(of_runs),
      call_(of_call),
      noise_(noise) {
  for (const OperandForm& form : problem.operands()) {
    const Shape extents = problem.operation->shape_of(form.axes, shape);
    operands.push_back({extents, std::vector<double>(elements_in(extents))});
  }
}

void DataWriter::round_to_type(std::size_t operand, std::span<double> values) const {
  using references::either;
  const Format format = format_of(problem.types[operand]);
  const double least_normal = decode(format, format.min_normal());
  const double largest = decode(format, format.max_finite());
  // Its last bit is the gap between subnormal numbers.
  const double gap_shifter = 0x1.8p52 * decode(format, 1);
  const double of_infinity = format.has_infinity() ? inf : not_a_number;
  references::with_vectors([=, bits = format.precision] {
    for (double& value : values) {
      const double size = magnitude(value);
      const double clamped = either(size > largest, std::copysign(largest, value), value);
      const double rounded =
          either(size < least_normal, (value + gap_shifter) - gap_shifter, rounded_to_bits(clamped, bits));
      value = either(size < inf, rounded, either(size == of_infinity, value, not_a_number));
    }
  });
}

void DataWriter::plant(std::size_t operand, double value) {
  Array& array = operands[operand];
  round_to_type(operand, {&value, 1});
  for (std::int64_t row = 0; row < array.rows(); row += 2) {
    const std::int64_t place = choice(3, row, 7);
    const std::int64_t column = place == 0   ? 0
                                : place == 1 ? array.width() - 1
                                             : choice(array.width(), row, 8);
    array.values[row * array.width() + column] = value;
  }
}

void DataWriter::enter_row(std::int64_t row) {
  row_ = row;
  first_in_run_ = runs_.first_live(call_, row);
  for (int i = 0; i < 3; ++i) scattered_[i] = choice(terms, row, 4 + i);
}

double DataWriter::room_for(double size) const {
  const Format result = format_of(problem.result);
  const double limit = std::min(precision.largest, decode(result, result.max_finite())) / 8;
  return power_of_two(std::min(0, std::ilogb(limit / (size * static_cast<double>(terms)))));
}

double DataWriter::largest_of(std::size_t operand) const {
  const Format format = format_of(problem.types[operand]);
  return decode(format, format.max_finite());
}

bool DataWriter::has_wide_range(std::size_t operand) const {
  return std::min(largest_of(operand), precision.largest) > 0x1p100;
}

std::span<const DataKind> data_kinds_for(Kind kind) {
  switch (kind) {
    case Kind::sum:
    case Kind::mean:
    case Kind::cumsum:
      return data_for_sums();
    case Kind::max:
      return data_for_maxima();
    case Kind::logsumexp:
    case Kind::softmax:
    case Kind::log_softmax:
      return data_for_softmax();
    case Kind::layer_norm:
    case Kind::rms_norm:
      return data_for_norms();
    case Kind::matmul:
      return data_for_matmul();
    case Kind::attention:
      return data_for_attention();
  }
  __builtin_unreachable();
}

}  // namespace ulpgate::harness::operations
