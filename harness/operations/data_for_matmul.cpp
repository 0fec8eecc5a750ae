#include "harness/operations/data.hpp"

namespace ulpgate::harness::operations {
namespace {

template <class A, class B>
bool write_factors(DataWriter& data, const A& a, const B& b) {
  data.fill(0, a);
  data.fill(1, b);
  for (std::size_t scale = 2; scale < data.operands.size(); ++scale)
    data.fill(scale, [&](auto, auto) { return data.full(); });
  return true;
}

bool write_random_factors(DataWriter& data) {
  return write_factors(
      data, [&](auto, auto) { return data.uniform(); },
      [&, scale = data.room_for(1)](auto, auto) { return data.uniform() * scale; });
}

bool write_few_products(DataWriter& data, double size_of_a, double size_of_b) {
  return write_factors(
      data,
      [&](auto row, auto term) { return data.is_scattered(row, term) ? size_of_a * data.signed_full() : 0; },
      [&](auto, auto) { return size_of_b * data.signed_full(); });
}

// The factors have so few bits that even their products fit the type, so only the sums need more.
bool write_whole_factors(DataWriter& data, bool positive) {
  const double room = std::sqrt(data.precision.exact_multiples / static_cast<double>(data.terms + 1));
  const int bits = std::max(std::min(data.bits_of(0), data.bits_of(1)) / 2, 3);
  const double most = std::clamp(std::floor(room), 1.0, power_of_two(bits) - 1);
  const auto factor = [&](double scale) {
    return [&, scale](auto, auto) {
      return (positive ? magnitude(data.whole(most)) : data.whole(most)) * scale;
    };
  };
  const double scale = data.room_for(most * most);
  const double first = power_of_two(std::ilogb(scale) / 2);
  return write_factors(data, factor(first), factor(scale / first));
}

// The second half of the terms are the first half's negatives, in reverse order.
bool write_cancelling_factors(DataWriter& data) {
  const auto factor = [&](auto, auto) {
    const double size = power_of_two(static_cast<int>(data.whole(3)));
    return size * data.signed_full();
  };
  write_factors(data, factor, factor);
  Array& a = data.operands[0];
  Array& b = data.operands[1];
  for (std::int64_t term = 0, mirror = data.terms - 1; term <= mirror; ++term, --mirror) {
    for (std::int64_t row = 0; row < a.rows(); ++row)
      a.values[row * data.terms + mirror] = term == mirror ? 0 : -a.values[row * data.terms + term];
    std::ranges::copy(b.row(term), b.values.begin() + mirror * b.width());
  }
  return data.precision.largest > 0x1p100;
}

// Their products are past f16's range. Scales bring the result back into it, or else the terms cancel.
bool write_large_factors(DataWriter& data) {
  if (data.problem.result == Type::f16 && data.problem.scales == Scales::none) {
    const std::int64_t half = data.terms / 2;
    write_factors(
        data, [&](auto, auto term) { return term < half       ? 256
                                            : term < 2 * half ? -256
                                                              : 0; },
        [](auto, auto) { return 384; });
  } else {
    const auto factor = [&](auto, auto) { return 448 * data.signed_full(); };
    write_factors(data, factor, factor);
    for (std::size_t scale = 2; scale < data.operands.size(); ++scale)
      data.fill(scale, [&, room = data.room_for(1)](auto, auto) { return data.full() * room / 448; });
  }
  return data.precision.largest > 0x1p100;
}

// One in each factor. It must reach its own row or column of the result, and no other.
bool write_factors_with(DataWriter& data, double special) {
  write_random_factors(data);
  for (const int operand : {0, 1}) {
    std::vector<double>& values = data.operands[operand].values;
    values[data.choice(std::ssize(values), operand)] =
        format_of(data.problem.types[operand]).has_infinity() ? special : not_a_number;
  }
  return true;
}

}  // namespace

std::span<const DataKind> data_for_matmul() {
  constexpr const char* narrow_sums =
      "it keeps a partial sum in too few bits, as when the parts of a split sum are added in 16";
  constexpr const char* narrow_factors =
      "it holds a factor in a type with too small a range, or flushes subnormal ones";
  static const std::vector<DataKind> kinds{
      {"one run of 1 and -1 in each row of a, and 1 and -1 in b", DataRole::runs,
       [](DataWriter& data) {
         return write_factors(
             data, [&](auto row, auto term) { return data.is_in_run(row, term) ? data.sign() : 0; },
             [&](auto, auto) { return data.sign(); });
       },
       "it skips a term, takes one twice, or pairs the wrong factors"},
      {"random numbers of both signs", DataRole::plain, write_random_factors},
      {"three random numbers in each row of a, and zeros elsewhere", DataRole::aimed,
       [](DataWriter& data) { return write_few_products(data, 1, 1); }},
      {"random positive numbers", DataRole::positive,
       [](DataWriter& data) {
         return write_factors(
             data, [&](auto, auto) { return data.full(); },
             [&, scale = data.room_for(1)](auto, auto) { return data.full() * scale; });
       }},
      {"positive whole numbers, scaled by a power of two, which add exactly", DataRole::aimed,
       [](DataWriter& data) { return write_whole_factors(data, true); }, narrow_sums},
      {"whole numbers of both signs, scaled by a power of two, which add exactly", DataRole::aimed,
       [](DataWriter& data) { return write_whole_factors(data, false); }, narrow_sums},
      {"terms that cancel in pairs", DataRole::cancelling, write_cancelling_factors, narrow_sums},
      {"very small numbers in a, and large ones in b", DataRole::aimed,
       [](DataWriter& data) {
         const double size = data.has_wide_range(0) && data.has_wide_range(1)
                                 ? 0x1p40
                                 : std::min({data.largest_of(0), data.largest_of(1), 0x1p15}) / 2;
         return write_few_products(data, 1 / size, size);
       },
       narrow_factors},
      {"factors of some hundreds", DataRole::aimed, write_large_factors,
       "it holds a product or a sum in f16, where that overflows"},
      {"an infinity in a and one in b", DataRole::aimed,
       [](DataWriter& data) { return write_factors_with(data, inf); },
       "it pads a tile with other data than zeros, or loses an infinity"},
      {"a NaN in a and one in b", DataRole::aimed,
       [](DataWriter& data) { return write_factors_with(data, not_a_number); },
       "it pads a tile with other data than zeros, or loses a NaN"}};
  return kinds;
}

}  // namespace ulpgate::harness::operations
