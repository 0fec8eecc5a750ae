// For softmax, log_softmax and logsumexp.
#include "harness/operations/data.hpp"

namespace ulpgate::harness::operations {
namespace {

// Its exponential is 0 even in f64.
constexpr double dead_logit = -1000;

bool write_random_logits(DataWriter& data) {
  data.fill(0, [&](auto, auto) { return 4 * data.uniform(); });
  return true;
}

// Rows take the offsets in turn. Every other round of them leaves only three logits live, for a tight bound.
bool write_offset_logits(DataWriter& data, double sign) {
  const double farthest = std::min(data.largest_of(0), data.precision.largest) / 2;
  const std::array offsets{100.0, 1000.0, 20000.0, std::min(1e6, farthest)};
  const std::int64_t first = data.choice(8, 0);
  data.fill(0, [&](auto row, auto term) {
    const bool is_live = (first + row) / 4 % 2 == 0 || data.is_scattered(row, term);
    return sign * offsets[(first + row) % 4] + (is_live ? 4 * data.uniform() : dead_logit);
  });
  return true;
}

// The first row keeps only its last logit, so that its first block is masked whatever a block's size is.
bool write_masked_start(DataWriter& data, double mask) {
  std::vector<std::int64_t> masked(data.operands[0].rows(), data.terms - 1);
  for (std::int64_t row = 1; row < std::ssize(masked); ++row) masked[row] = data.choice(data.terms, row);
  data.fill(0, [&](auto row, auto term) { return term < masked[row] ? mask : 4 * data.uniform(); });
  return true;
}

bool write_logits_with(DataWriter& data, double special) {
  write_random_logits(data);
  data.plant(0, special);
  return true;
}

}  // namespace

std::span<const DataKind> data_for_softmax() {
  static const std::vector<DataKind> kinds{
      {"one run of equal logits in each row, and -1000 elsewhere", DataRole::runs,
       [](DataWriter& data) {
         // This keeps a logsumexp small, so that its rounding hides little.
         data.fill(0, [&](auto row, auto term) { return data.is_in_run(row, term) ? -2 : dead_logit; });
         return true;
       },
       "it skips a term, or takes one twice"},
      {"random logits from -4 to 4", DataRole::plain, write_random_logits},
      {"three random logits in each row, and -1000 elsewhere", DataRole::positive,
       [](DataWriter& data) {
         data.fill(0, [&](auto row, auto term) {
           return data.is_scattered(row, term) ? 4 + data.uniform() : dead_logit;
         });
         return true;
       }},
      {"one logit of 200 in each row, and zeros elsewhere", DataRole::peaks,
       [](DataWriter& data) {
         data.fill(0, [&](auto row, auto term) { return data.is_in_run(row, term) ? 200 : 0; });
         return true;
       },
       "it does not subtract the row's maximum, or its maximum skips a term"},
      {"equal logits", DataRole::aimed,
       [](DataWriter& data) {
         data.fill(0, [](auto, auto) { return 1; });
         return true;
       },
       "it keeps its sum in too few bits"},
      {"three logits from -40 to 40 in each row, and -1000 elsewhere", DataRole::aimed,
       [](DataWriter& data) {
         data.fill(0, [&](auto row, auto term) {
           return data.is_scattered(row, term) ? 40 * data.uniform() : dead_logit;
         });
         return true;
       },
       "it loses small probabilities, or does not subtract the row's maximum"},
      {"logits that rise from -20 to 20", DataRole::aimed,
       [](DataWriter& data) {
         data.fill(0, [&](auto, auto term) {
           return 40 * static_cast<double>(term) / static_cast<double>(data.terms) - 20 + data.uniform() / 8;
         });
         return true;
       },
       "it does not rescale its sum when the maximum grows"},
      {"logits near 100, 1000 or more", DataRole::aimed,
       [](DataWriter& data) { return write_offset_logits(data, 1); },
       "it does not subtract the row's maximum before it does anything else with a logit"},
      {"logits near -100, -1000 or less", DataRole::aimed,
       [](DataWriter& data) { return write_offset_logits(data, -1); },
       "its maximum starts from a finite number, or it pads with one, and not with -inf"},
      {"a mask of -inf on the start of each row", DataRole::aimed,
       [](DataWriter& data) { return write_masked_start(data, -inf); },
       "it forms -inf - -inf while its maximum is still -inf"},
      {"a mask of the type's most negative number on the start of each row", DataRole::aimed,
       [](DataWriter& data) { return write_masked_start(data, -data.largest_of(0)); },
       "it scales a logit before it subtracts the maximum, and overflows"},
      {"a mask of -inf on all but three logits in each row", DataRole::aimed,
       [](DataWriter& data) {
         data.fill(0, [&](auto row, auto term) {
           return data.is_scattered(row, term) ? 4 * data.uniform() : -inf;
         });
         return true;
       },
       "it forms -inf - -inf for a part of the row that is wholly masked"},
      {"every other row wholly masked by -inf", DataRole::aimed,
       [](DataWriter& data) {
         data.fill(0, [&](auto row, auto) { return row % 2 == 0 ? -inf : 4 * data.uniform(); });
         return true;
       }},
      {"an infinity in every other row", DataRole::aimed,
       [](DataWriter& data) { return write_logits_with(data, inf); }},
      {"a NaN in every other row", DataRole::aimed,
       [](DataWriter& data) { return write_logits_with(data, not_a_number); }}};
  return kinds;
}

}  // namespace ulpgate::harness::operations
