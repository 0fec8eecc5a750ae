#include "harness/procedures/fill.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "harness/compare/conclusion.hpp"
#include "harness/inputs/random.hpp"
#include "harness/runner.hpp"
#include "harness/tensor/pattern_result.hpp"
#include "numbers/names.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

using Bytes = std::vector<std::uint8_t>;

// As an f32, four of these are far outside [0, 1).
constexpr std::uint8_t poison = 0xdb;
constexpr std::size_t guard_size = 256;
constexpr std::size_t chunk_size = std::size_t{1} << 24;

// Runs the kernel, shows `inspect(offset, bytes)` the array a chunk at a time, and counts the broken guard
// bytes.
template <class Inspect>
std::uint64_t fill(const Backend& backend, const Kernel& kernel, FillElement element, std::size_t length,
                   const ulpgate_attribute& attribute, const Inspect& inspect, std::uint8_t filler = poison) {
  const std::size_t size = length * element.size;
  const std::size_t whole = size + 2 * guard_size;
  const Buffer buffer = backend.allocate(whole);
  Bytes chunk(std::min(whole, chunk_size), filler);
  for (std::size_t at = 0; at < whole; at += chunk.size()) {
    backend.upload(buffer.get() + at, chunk.data(), std::min(chunk.size(), whole - at));
  }
  kernel({}, {{vector_view(buffer.get() + guard_size, element.type, length)}}, {{attribute}});

  const auto fetch = [&](std::size_t at, std::size_t count) {
    backend.download(chunk.data(), buffer.get() + at, count);
    return std::span<const std::uint8_t>(chunk).first(count);
  };
  for (std::size_t at = 0; at < size; at += chunk_size)
    inspect(at, fetch(guard_size + at, std::min(chunk_size, size - at)));
  std::uint64_t broken = 0;
  for (const std::size_t at : {std::size_t{0}, guard_size + size})
    broken += guard_size - std::ranges::count(fetch(at, guard_size), filler);
  return (broken + element.size - 1) / element.size;
}

bool is_poison(std::span<const std::uint8_t> element) {
  return std::ranges::all_of(element, [](std::uint8_t byte) { return byte == poison; });
}

class FillResultBuilder {
 public:
  FillResultBuilder(const Case& subject, const budgets::Budget& budget)
      : subject_(subject), budget_(budget), region_(budget.region_of(subject.signature, {})) {}

  void add(std::span<const std::uint8_t> bytes, FillElement element) {
    elements_ += bytes.size() / element.size;
    digest_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), digest_);
  }

  void add_wrong(Mismatch kind, std::size_t index, std::size_t length) {
    if (wrong_.counts.inputs == 0)
      first_ = fmt::format("first element {} of {}, a {} mismatch", index, length, name_of(kind));
    add_mismatch(kind);
  }

  void add_broken_guards(std::uint64_t count) { broken_guards_ += count; }

  // It is a fault of the whole array, and counts as one `bits` mismatch.
  void add_departure(std::string departure) {
    if (departure.empty() || wrong_.counts.inputs != 0) return;
    departure_ = std::move(departure);
    add_mismatch(Mismatch::bits);
  }

  reports::CaseResult conclude() const {
    Tally tally = wrong_;
    tally.add(verdict_on(budget_.rule_for(region_), {}, {}), elements_ - wrong_.counts.inputs);
    reports::CaseResult result =
        conclusion(subject_.id, budget_, {.regions = {{region_, tally}}, .broken_guards = broken_guards_});
    result.digest = fmt::format("{:016x}", digest_);
    result.observations.non_uniformity = departure_;
    if (!first_.empty()) result.observations.locations.push_back(first_);
    return result;
  }

 private:
  void add_mismatch(Mismatch kind) {
    wrong_.add(verdict_on(budget_.rule_for(region_), {kind}, {0, not_a_number}));
  }

  const Case& subject_;
  const budgets::Budget& budget_;
  budgets::Region region_;
  std::uint64_t elements_ = 0;
  Tally wrong_;
  std::uint64_t broken_guards_ = 0;
  std::string first_;
  std::string departure_;
  std::uint64_t digest_ = 0;
};

// `right` is the constant, repeated for as much of the array as a chunk holds.
reports::CaseResult screen_on_device(const Backend& backend, const Kernel& kernel, const Case& subject,
                                     const budgets::Budget& budget, FillElement element, std::size_t length,
                                     const Bytes& right) {
  screen::Pattern pattern;
  std::memcpy(&pattern.constant, right.data(), element.size);
  const tensor::Guarded output(backend, element.size, static_cast<std::int64_t>(length),
                               poison * Bits{0x0101010101010101});
  kernel({}, {{vector_view(output.at(0), element.type, length)}},
         {{{"value", element.type, 1, right.data()}}});
  reports::CaseResult result = tensor::result_of_pattern(subject, budget, output, pattern);
  if (result.figures.misrounded != 0) return result;
  // The digest of a right array is the same wherever it was judged.
  FillResultBuilder builder(subject, budget);
  for (std::size_t at = 0; at < length * element.size; at += chunk_size)
    builder.add(std::span(right).first(std::min(chunk_size, length * element.size - at)), element);
  result.digest = builder.conclude().digest;
  return result;
}

// Any byte is a fair random i8. So an element is unwritten only if it keeps each of eight different fillers.
std::vector<std::size_t> unwritten_bytes(const Backend& backend, const Kernel& kernel, FillElement element,
                                         std::size_t length, const ulpgate_attribute& seed) {
  std::vector<std::size_t> suspects(length);
  std::iota(suspects.begin(), suspects.end(), 0);
  for (std::uint8_t filler = 0; filler < 8 && !suspects.empty(); ++filler) {
    const auto inspect = [&](std::size_t /*offset*/, std::span<const std::uint8_t> bytes) {
      std::erase_if(suspects, [&](std::size_t i) { return bytes[i] != filler; });
    };
    fill(backend, kernel, element, length, seed, inspect, filler);
  }
  return suspects;
}

// Empty if the first four moments, and the correlation of neighbours, are those of a uniform variable with
// this spacing on [0, 1), within seven standard errors.
std::string departure_from_uniform(const std::vector<double>& values, double spacing) {
  const auto check = [&](const char* what, double expected, double deviation, const auto& term) {
    double sum = 0;
    for (std::size_t i = 1; i < values.size(); ++i)
      sum += term(values[i] + spacing / 2 - 0.5, values[i - 1] + spacing / 2 - 0.5);
    const auto count = static_cast<double>(values.size() - 1);
    const bool sane = std::abs(sum / count - expected) <= 7 * deviation / std::sqrt(count);
    return sane ? "" : fmt::format("the centred {} is {:.4g}, not {:.4g}; ", what, sum / count, expected);
  };
  return check("mean", 0, 0.29, [](double x, double) { return x; }) +
         check("variance", 1.0 / 12, 0.075, [](double x, double) { return x * x; }) +
         check("third moment", 0, 0.048, [](double x, double) { return x * x * x; }) +
         check("fourth moment", 1.0 / 80, 0.017, [](double x, double) { return x * x * x * x; }) +
         check("product of neighbours", 0, 1.0 / 12, [](double x, double before) { return x * before; });
}

}  // namespace

void Fill::check_arguments(const Case& subject, const std::vector<std::string>& /*arguments*/) const {
  throw BadInput(fmt::format("{} has no input to evaluate; use ulpgate run", subject.id));
}

reports::CaseResult ConstantFill::run(Runner& runner, const Case& subject, const Kernel& kernel,
                                      const Request& request) const {
  const std::size_t longest = std::ranges::max(lengths_);
  if (runner.backend().emulator() != nullptr && longest > chunk_size)
    return tensor::too_large_to_emulate(subject.id);
  if (request.effort == Effort::quick && longest > chunk_size) return tensor::for_full_effort(subject.id);
  // A backend may bring a screen of its own that has no patterns.
  const bool on_device = lengths_.size() == 1 && runner.backend().find("pattern/compare") != nullptr;
  Random random(request.seed, subject.inputs_id, Purpose::samples);
  FillResultBuilder builder(subject, request.budget);
  for (const std::size_t length : lengths_) {
    // Bytes under 0x70 make finite numbers of every type, and are never the poison.
    Bytes right(std::min(length * element_.size, chunk_size));
    for (std::size_t i = 0; i < right.size(); ++i)
      right[i] = i < element_.size ? random.between(1, 0x6f) : right[i - element_.size];
    const auto inspect = [&](std::size_t offset, std::span<const std::uint8_t> bytes) {
      builder.add(bytes, element_);
      if (std::memcmp(bytes.data(), right.data(), bytes.size()) == 0) return;
      for (std::size_t at = 0; at < bytes.size(); at += element_.size) {
        if (std::memcmp(&bytes[at], right.data(), element_.size) == 0) continue;
        builder.add_wrong(is_poison(bytes.subspan(at, element_.size)) ? Mismatch::unwritten : Mismatch::bits,
                          (offset + at) / element_.size, length);
      }
    };
    try {
      if (on_device)
        return screen_on_device(runner.backend(), kernel, subject, request.budget, element_, length, right);
      builder.add_broken_guards(fill(runner.backend(), kernel, element_, length,
                                     {"value", element_.type, 1, right.data()}, inspect));
    } catch (const Refusal& refusal) {
      if (refusal.status != ULPGATE_OUT_OF_MEMORY) throw;
      return cut_short(builder.conclude(),
                       tensor::short_of_memory(runner.backend(), subject.id,
                                               static_cast<std::int64_t>(length * element_.size)));
    }
  }
  return builder.conclude();
}

reports::CaseResult RandomFill::run(Runner& runner, const Case& subject, const Kernel& kernel,
                                    const Request& request) const {
  constexpr std::size_t length = 72 * 53 * 97;
  const std::uint64_t seed = Random(request.seed, subject.inputs_id, Purpose::samples).bits() | 1;
  const bool real = element_.type == ULPGATE_F32;
  FillResultBuilder builder(subject, request.budget);
  std::vector<double> values;
  const auto inspect = [&](std::size_t /*offset*/, std::span<const std::uint8_t> bytes) {
    builder.add(bytes, element_);
    for (std::size_t at = 0; at < bytes.size(); at += element_.size) {
      float value = static_cast<float>(bytes[at] ^ 0x80) / 256;
      if (real) std::memcpy(&value, &bytes[at], sizeof value);
      if (!(value >= 0 && value < 1))
        builder.add_wrong(is_poison(bytes.subspan(at, element_.size)) ? Mismatch::unwritten : Mismatch::range,
                          values.size(), length);
      values.push_back(value);
    }
  };
  const ulpgate_attribute attribute{"seed", ULPGATE_U64, 1, &seed};
  builder.add_broken_guards(fill(runner.backend(), kernel, element_, length, attribute, inspect));
  if (!real) {
    for (const std::size_t index : unwritten_bytes(runner.backend(), kernel, element_, length, attribute))
      builder.add_wrong(Mismatch::unwritten, index, length);
  }
  builder.add_departure(departure_from_uniform(values, real ? 0 : 1.0 / 256));
  return builder.conclude();
}

}  // namespace ulpgate::harness
