// For sum, mean, cumsum and max.
#include "harness/operations/data.hpp"

namespace ulpgate::harness::operations {
namespace {

bool write_random_terms(DataWriter& data) {
  data.fill(0, [&, scale = data.room_for(1)](auto, auto) { return data.uniform() * scale; });
  return true;
}

bool write_terms_with(DataWriter& data, double special) {
  write_random_terms(data);
  data.plant(0, special);
  return true;
}

// As large as the accumulator still adds exactly.
bool write_whole_terms(DataWriter& data, bool positive) {
  const double room = data.precision.exact_multiples / static_cast<double>(data.terms + 1);
  const double most = std::clamp(std::floor(room), 1.0, power_of_two(data.bits_of(0)) - 1);
  data.fill(0, [&, scale = data.room_for(most)](auto, auto) {
    return (positive ? magnitude(data.whole(most)) : data.whole(most)) * scale;
  });
  return true;
}

bool write_scaled_terms(DataWriter& data, double scale) {
  data.fill(0,
            [&](auto row, auto term) { return data.is_scattered(row, term) ? data.uniform() * scale : 0; });
  return true;
}

constexpr const char* loses_a_term = "it skips a term, or takes one twice";
constexpr const char* narrow_partial_sums = "it keeps a partial sum, or a carry, in too few bits";
constexpr const char* narrow_range = "it holds a value in a type with too small a range, such as f16";

}  // namespace

std::span<const DataKind> data_for_sums() {
  constexpr const char* spreads_a_special =
      "an infinity or a NaN is lost, or reaches outputs that it is no part of; range=finite leaves such data "
      "out";
  static const std::vector<DataKind> kinds{
      {"one run of ones in each row, and zeros elsewhere", DataRole::runs,
       [](DataWriter& data) {
         data.fill(0, [&](auto row, auto term) { return data.is_in_run(row, term) ? 1 : 0; });
         return true;
       },
       loses_a_term},
      {"random numbers of both signs", DataRole::plain, write_random_terms},
      {"random positive numbers", DataRole::positive,
       [](DataWriter& data) {
         data.fill(0, [&, scale = data.room_for(1)](auto, auto) { return data.full() * scale; });
         return true;
       },
       narrow_partial_sums},
      {"three random numbers in each row, and zeros elsewhere", DataRole::aimed,
       [](DataWriter& data) { return write_scaled_terms(data, 1); }},
      {"equal terms, such as ones", DataRole::aimed,
       [](DataWriter& data) {
         data.fill(0, [scale = data.room_for(1)](auto, auto) { return scale; });
         return true;
       },
       narrow_partial_sums},
      {"positive whole numbers, scaled by a power of two, which add exactly", DataRole::aimed,
       [](DataWriter& data) { return write_whole_terms(data, true); }, narrow_partial_sums},
      {"whole numbers of both signs, scaled by a power of two, which add exactly", DataRole::aimed,
       [](DataWriter& data) { return write_whole_terms(data, false); }, narrow_partial_sums},
      {"a first half near 50000, and a second half that cancels it", DataRole::aimed,
       [](DataWriter& data) {
         if (data.problem.kind() == Kind::cumsum || data.precision.largest < 0x1p100) return false;
         const std::int64_t half = data.terms / 2;
         data.fill(0, [&](auto, auto term) { return term < half ? 49152 : term < 2 * half ? -49152 : 4096; });
         return true;
       },
       narrow_range},
      {"numbers near 40000, whose sum is far past f16's range", DataRole::aimed,
       [](DataWriter& data) {
         if (data.precision.largest < 0x1p100) return false;
         data.fill(0, [&](auto, auto) { return 50000 * data.full(); });
         return data.problem.kind() == Kind::mean || data.problem.result != Type::f16;
       },
       narrow_range},
      {"three very small numbers in each row", DataRole::aimed,
       [](DataWriter& data) { return write_scaled_terms(data, data.has_wide_range() ? 0x1p-60 : 0x1p-14); },
       "it flushes subnormal numbers, or holds a value in a type with too small a range"},
      {"three numbers near 2^60 in each row", DataRole::aimed,
       [](DataWriter& data) {
         return data.has_wide_range() && data.problem.result != Type::f16 && write_scaled_terms(data, 0x1p60);
       },
       narrow_range},
      {"an infinity in every other row", DataRole::aimed,
       [](DataWriter& data) { return write_terms_with(data, inf); }, spreads_a_special},
      {"minus infinity in every other row", DataRole::aimed,
       [](DataWriter& data) { return write_terms_with(data, -inf); }, spreads_a_special},
      {"a NaN in every other row", DataRole::aimed,
       [](DataWriter& data) { return write_terms_with(data, not_a_number); }, spreads_a_special}};
  return kinds;
}

std::span<const DataKind> data_for_maxima() {
  constexpr const char* starts_too_high =
      "it starts from a finite number, or pads with one, and not with -inf";
  static const std::vector<DataKind> kinds{
      {"one positive number in each row, and zeros elsewhere", DataRole::runs,
       [](DataWriter& data) {
         data.fill(0, [&](auto row, auto term) { return data.is_in_run(row, term) ? data.full() : 0; });
         return true;
       },
       loses_a_term},
      {"random positive numbers", DataRole::plain,
       [](DataWriter& data) {
         data.fill(0, [&](auto, auto) { return data.full(); });
         return true;
       }},
      {"random numbers of both signs", DataRole::positive, write_random_terms, starts_too_high},
      {"negative numbers", DataRole::aimed,
       [](DataWriter& data) {
         data.fill(0, [&](auto, auto) { return -data.full(); });
         return true;
       },
       starts_too_high},
      {"the type's most negative numbers", DataRole::aimed,
       [](DataWriter& data) {
         data.fill(0, [&, largest = data.largest_of(0)](auto, auto) { return -data.full() * largest; });
         return true;
       },
       starts_too_high},
      {"nothing but minus infinity in every other row", DataRole::aimed,
       [](DataWriter& data) {
         data.fill(0, [&](auto row, auto) { return row % 2 == 0 ? -inf : data.uniform(); });
         return true;
       },
       starts_too_high},
      {"an infinity in every other row", DataRole::aimed,
       [](DataWriter& data) { return write_terms_with(data, inf); }},
      {"a NaN in every other row", DataRole::aimed,
       [](DataWriter& data) { return write_terms_with(data, not_a_number); },
       "a NaN makes its comparisons lose the largest number"}};
  return kinds;
}

}  // namespace ulpgate::harness::operations
