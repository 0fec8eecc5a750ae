#include "harness/operations/data.hpp"

namespace ulpgate::harness::operations {
namespace {

// What a dot product of q and k must be, to give a score of 1.
double unit_score(const DataWriter& data) {
  const auto d = static_cast<double>(data.operands[0].width());
  return data.problem.scale ? 1 / *data.problem.scale : std::sqrt(d);
}

// Of a uniform number, it is seldom near 1, so few keys score high.
double cube(double x) { return x * x * x; }

void write_values(DataWriter& data) {
  data.fill(2, [&](auto, auto) { return data.signed_full(); });
}

// Each key spells its number in binary, with one column for each value of each bit. A query puts a penalty on
// the columns that its own key lacks. So that key's score is exactly 0, and every other key is dead. With too
// few columns for all the bits, the keys that agree in the low ones are live together.
template <class KeyOf>
bool write_one_live_key(DataWriter& data, const KeyOf& key_of_query) {
  const std::int64_t n = data.terms;
  const std::int64_t d = data.operands[0].width();
  const std::int64_t columns = 2 * std::min<std::int64_t>(std::bit_width<std::uint64_t>(n), d / 2);
  const auto spells = [&](std::int64_t key, std::int64_t column) {
    return (key >> (column / 2) & 1) == column % 2;
  };
  const double penalty = -128 * unit_score(data);
  data.fill(0, [&](auto row, auto column) {
    return column < columns && !spells(key_of_query(row), column) ? penalty : 0;
  });
  data.fill(1, [&](auto row, auto column) { return column < columns && spells(row % n, column) ? 1 : 0; });
  write_values(data);
  return true;
}

// The scores have about this standard deviation, and the first column adds `offset(key)` to each.
template <class Offset>
bool write_scores(DataWriter& data, double deviation, const Offset& offset) {
  const double unit = unit_score(data);
  const double size = 3 * deviation * unit / std::sqrt(static_cast<double>(data.operands[0].width()));
  data.fill(0, [&](auto, auto column) { return column == 0 ? unit : size * data.uniform(); });
  data.fill(1,
            [&](auto row, auto column) { return column == 0 ? offset(row % data.terms) : data.uniform(); });
  write_values(data);
  return true;
}

// A query has only two numbers that are not zero, so its scores have a tight bound. One gives it a share of
// the offset, which for every other query is `farther` times as large.
bool write_short_scores(DataWriter& data, double spread, double offset, double farther) {
  const double unit = unit_score(data);
  const std::int64_t d = data.operands[0].width();
  if (data.precision.largest < 0x1p100) farther = 1;
  data.fill(0, [&](auto row, auto column) {
    if (column == 0) return unit * (row % 2 == 0 ? 1 : farther);
    return column == 1 + data.choice(d - 1, row) ? spread * unit * data.full() : 0;
  });
  data.fill(1, [&](auto, auto column) { return column == 0 ? offset : cube(data.uniform()); });
  write_values(data);
  return true;
}

// The first half of the queries would score over 20000 with the second half of the keys, which they must not
// see.
bool write_high_masked_scores(DataWriter& data) {
  if (!data.problem.causal || data.precision.largest < 0x1p100) return false;
  write_scores(data, 1, [&](std::int64_t key) { return 2 * key < data.terms ? 0 : 24576; });
  Array& q = data.operands[0];
  for (std::int64_t row = 0; row < q.rows(); ++row) {
    if (2 * (row % data.terms) >= data.terms) q.values[row * q.width()] = 0;
  }
  return true;
}

// The scores are ordinary ones.
bool write_large_operands(DataWriter& data) {
  if (data.precision.largest < 0x1p100) return false;
  write_scores(data, 0.25, [](auto) { return 0; });
  const bool is_wide = data.has_wide_range(0) && data.has_wide_range(1);
  for (double& value : data.operands[0].values) value *= is_wide ? 0x1p-30 : 1;
  for (double& value : data.operands[1].values) value *= is_wide ? 0x1p30 : 1;
  const double size = data.has_wide_range(2) && data.problem.result != Type::f16 ? 0x1p40 : 0x1p15;
  data.fill(2, [&](auto, auto) { return size * data.full(); });
  return true;
}

bool write_random_scores(DataWriter& data) {
  return write_scores(data, 1, [&](auto) { return data.uniform() / 4; });
}

}  // namespace

std::span<const DataKind> data_for_attention() {
  constexpr const char* skips_a_key =
      "it skips a key, or does not rescale what it has summed when the maximum grows";
  static const std::vector<DataKind> kinds{
      {"one live key for each query, at the query's own place", DataRole::runs,
       [](DataWriter& data) {
         return write_one_live_key(data, [&](std::int64_t row) { return row % data.terms; });
       },
       skips_a_key},
      {"random scores", DataRole::plain, write_random_scores},
      {"one live key for each query, at a random place", DataRole::aimed,
       [](DataWriter& data) {
         return write_one_live_key(data, [&](std::int64_t row) {
           return data.choice(data.problem.causal ? row % data.terms + 1 : data.terms, row);
         });
       },
       skips_a_key},
      {"the highest score at the key just after the query", DataRole::aimed,
       [](DataWriter& data) {
         return data.problem.causal &&
                write_one_live_key(data, [&](std::int64_t row) { return row % data.terms + 1; });
       },
       "a query sees the key after it, or takes its maximum before the mask"},
      {"equal scores, and positive values", DataRole::positive,
       [](DataWriter& data) {
         data.fill(1, [&](auto, auto) { return data.uniform(); });
         data.fill(2, [&](auto, auto) { return data.full(); });
         return true;
       },
       "it keeps a sum in too few bits, or counts keys that are not there"},
      {"random scores that are widely spread", DataRole::aimed,
       [](DataWriter& data) { return write_scores(data, 8, [&](auto) { return data.uniform(); }); }},
      {"random scores, of which a few are far the highest", DataRole::aimed,
       [](DataWriter& data) { return write_short_scores(data, 24, 0, 1); }},
      {"scores that rise from -20 to 20", DataRole::aimed,
       [](DataWriter& data) {
         return write_scores(data, 0.5, [&](std::int64_t key) {
           return 40 * static_cast<double>(key) / static_cast<double>(data.terms) - 20;
         });
       },
       "it does not rescale what it has summed when the maximum grows"},
      {"scores near 128 or 20000", DataRole::aimed,
       [](DataWriter& data) { return write_short_scores(data, 8, 128, 160); },
       "it does not subtract the row's maximum, or it rounds its scores"},
      {"scores near -128 or -20000", DataRole::aimed,
       [](DataWriter& data) { return write_short_scores(data, 8, -128, 160); },
       "its maximum starts from a finite number, or keys past the end get a score of 0"},
      {"very high scores under the causal mask", DataRole::aimed, write_high_masked_scores,
       "its mask adds a finite number that is too small, or it takes its maximum before the mask"},
      {"large values, and large keys where the type has the range", DataRole::aimed, write_large_operands,
       "it holds an operand, or its sum of values, in a type with too small a range, such as f16"},
      {"a NaN in every other query", DataRole::aimed, [](DataWriter& data) {
         write_random_scores(data);
         data.plant(0, not_a_number);
         return true;
       }}};
  return kinds;
}

}  // namespace ulpgate::harness::operations
