// For layer_norm and rms_norm.
#include "harness/operations/data.hpp"

namespace ulpgate::harness::operations {
namespace {

// With a bias of 0, the result's rounding hides no error in a small normalised value.
template <class Value>
bool write_norm(DataWriter& data, double bias, const Value& x) {
  data.fill(0, x);
  data.fill(1, [&](auto, auto) { return 2 * data.signed_full(); });
  if (data.operands.size() == 3) data.fill(2, [&](auto, auto) { return bias * data.signed_full(); });
  return true;
}

// Each row has a size and a mean of its own, so that one row's figures do not serve for another.
bool write_random_rows(DataWriter& data, double size, double bias) {
  return write_norm(data, bias, [&](auto row, auto) {
    return size * (data.uniform() * static_cast<double>(1 + row % 3) + static_cast<double>(row % 4) / 4);
  });
}

// An offset so far above the spread that E[x^2] - E[x]^2 keeps no digit in the accumulator. The spread is
// far above sqrt(eps), so that a variance of 0 or less shows.
bool write_far_rows(DataWriter& data) {
  if (data.problem.kind() != Kind::layer_norm || data.precision.largest < 0x1p100) return false;
  const int bits = std::min(data.bits_of(0), data.precision.accumulator_bits / 2 + 4);
  const double top = data.has_wide_range() ? 0x1p40 : 0x1p15;
  const double step = top * power_of_two(1 - bits);
  // A 16-bit type's step is too coarse for that, so all its terms but one are equal.
  const bool is_coarse = bits == data.bits_of(0);
  return write_norm(data, 1, [&](auto row, auto term) {
    const double offset =
        2 * top - step * static_cast<double>(6 + data.choice(std::int64_t{1} << (bits - 3), row));
    return offset + step * (!is_coarse ? data.whole(2) : term == data.choice(data.terms, row, 1) ? 1 : 0);
  });
}

}  // namespace

std::span<const DataKind> data_for_norms() {
  constexpr const char* cancels = "it takes the variance as E[x^2] - E[x]^2, which cancels";
  constexpr const char* squares_overflow = "it keeps its squares, or their sum, in f16, where they overflow";
  static const std::vector<DataKind> kinds{
      {"one run of equal numbers in each row, and zeros elsewhere", DataRole::runs,
       [](DataWriter& data) {
         return write_norm(data, 0, [&](auto row, auto term) { return data.is_in_run(row, term) ? 8 : 0; });
       },
       "it skips a term, takes one twice, or divides by another count than the width"},
      {"random numbers", DataRole::plain, [](DataWriter& data) { return write_random_rows(data, 1, 1); }},
      {"random numbers, and any bias far from 0", DataRole::positive,
       [](DataWriter& data) { return write_random_rows(data, 0.5, 16); }},
      {"three random numbers in each row, and zeros elsewhere", DataRole::aimed,
       [](DataWriter& data) {
         return write_norm(data, 0, [&](auto row, auto term) {
           return data.is_scattered(row, term) ? 16 * data.uniform() : 0;
         });
       }},
      {"means from 4 to 100 times the spread", DataRole::aimed,
       [](DataWriter& data) {
         return write_norm(data, 0, [&, first = data.choice(4, 0)](auto row, auto) {
           return (std::array{2.5, 6.0, 18.0, 57.0}[(first + row) % 4] + data.uniform()) / 8;
         });
       },
       "it subtracts the mean from padding too, keeps the mean in too few bits, or takes the variance as "
       "E[x^2] - E[x]^2"},
      {"numbers whose squares are near eps", DataRole::aimed,
       [](DataWriter& data) {
         return write_random_rows(data, std::sqrt(std::max(data.problem.eps, 1e-12)), 0);
       },
       "it has another eps, or adds it outside the root"},
      {"every other row all zeros", DataRole::aimed,
       [](DataWriter& data) {
         return write_norm(data, 1, [&](auto row, auto) { return row % 2 == 0 ? 0 : data.uniform(); });
       },
       "it does not add eps"},
      {"1 and -1", DataRole::aimed,
       [](DataWriter& data) { return write_norm(data, 0, [&](auto, auto) { return data.sign(); }); },
       "it keeps a sum in too few bits"},
      {"numbers from 256 to 512 in size", DataRole::aimed,
       [](DataWriter& data) {
         return data.precision.largest > 0x1p100 &&
                write_norm(data, 1, [&](auto, auto) { return 512 * data.signed_full(); });
       },
       squares_overflow},
      {"numbers near 2^40", DataRole::aimed,
       [](DataWriter& data) { return data.has_wide_range() && write_random_rows(data, 0x1p40, 1); },
       squares_overflow},
      {"40000, 40001, 40002 and 40003 in turn, as the type rounds them", DataRole::aimed,
       [](DataWriter& data) {
         return data.precision.largest > 0x1p100 && write_norm(data, 1, [](auto row, auto term) {
                  return 40000 + static_cast<double>((row + term) % 4);
                });
       },
       cancels},
      {"a mean far above the spread", DataRole::aimed, write_far_rows, cancels},
      {"a NaN in every other row", DataRole::aimed, [](DataWriter& data) {
         write_random_rows(data, 1, 1);
         data.plant(0, not_a_number);
         return true;
       }}};
  return kinds;
}

}  // namespace ulpgate::harness::operations
