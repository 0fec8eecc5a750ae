#include "harness/operations/data.hpp"

namespace ulpgate::harness::operations {
namespace {

// What a dot product of q and k must be, to give a score of 1.
double unit_score(const DataWriter& data) {
  const auto d = static_cast<double>(data.operands[0].width());
  return data.problem.scale ? 1 / *data.problem.scale : std::sqrt(d);
}

void write_values(DataWriter& data) {
  data.fill(2, [&](auto, auto) { return data.sign() * data.full(); });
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
      {"random scores, of which a few are far the highest", DataRole::aimed,
       [](DataWriter& data) { return write_scores(data, 8, [&](auto) { return data.uniform(); }); }},
      {"scores that rise from -20 to 20", DataRole::aimed,
       [](DataWriter& data) {
         return write_scores(data, 0.5, [&](std::int64_t key) {
           return 40 * static_cast<double>(key) / static_cast<double>(data.terms) - 20;
         });
       },
       "it does not rescale what it has summed when the maximum grows"},
      {"scores near 128", DataRole::aimed,
       [](DataWriter& data) { return write_scores(data, 1, [](auto) { return 128; }); },
       "it does not subtract the row's maximum, or it rounds its scores"},
      {"scores near -128", DataRole::aimed,
       [](DataWriter& data) { return write_scores(data, 1, [](auto) { return -128; }); },
       "its maximum starts from a finite number, or keys past the end get a score of 0"},
      {"a NaN in every other query", DataRole::aimed, [](DataWriter& data) {
         write_random_scores(data);
         data.plant(0, not_a_number);
         return true;
       }}};
  return kinds;
}

}  // namespace ulpgate::harness::operations
