#include "harness/tensor/device_operands.hpp"

#include <xxhash.h>

#include <atomic>
#include <bit>
#include <cstring>
#include <memory>

#include "harness/tensor/encoding.hpp"
#include "screens/poison.hpp"

namespace ulpgate::harness::tensor {
namespace {

// What a read outside the input meets must show in the result.
Bits input_poison(Format format, const Problem& problem) {
  if (!problem.compares()) return format.quiet_nan();
  return format.infinity() | (problem.fold.combine == Combine::min ? format.sign_bit() : 0);
}

// A matrix kernel that overshoots does so by a tile of columns. With that much poison it gives NaN, and no
// fault.
Guarded guarded_input(const Backend& backend, Type type, const Problem& problem, const Array& array) {
  const std::int64_t tile =
      problem.other && array.shape.size() != 1 ? 64 * std::ranges::max(array.strides) : 0;
  return {backend, size_of(type), array.size(), input_poison(format_of(type), problem),
          std::min<std::int64_t>(tile, 1 << 16)};
}

ulpgate_view view_of(const Guarded& memory, Type type, const Array& array) {
  ulpgate_view view{memory.at(0), type_code(type), static_cast<std::int32_t>(array.shape.size()), {}, {}};
  std::ranges::copy(array.shape, view.shape);
  std::ranges::copy(array.strides, view.strides);
  return view;
}

constexpr Bits special_word(Format format, std::int64_t count) {
  return count == ScaledIntegers::nan ? format.quiet_nan()
                                      : format.infinity() | (count < 0 ? format.sign_bit() : 0);
}

}  // namespace

DeviceOperands::DeviceOperands(const Backend& backend, const Kernel& kernel, Type type,
                               const Problem& problem)
    : backend_(backend),
      kernel_(kernel),
      type_(type),
      problem_(problem),
      lead_(guarded_input(backend, type, problem, problem.lead)),
      output_(backend, size_of(type), problem.output.size(), guard_value(type)) {
  if (problem.other) other_.emplace(guarded_input(backend, type, problem, problem.other->array));
}

DeviceOperands::Uploaded DeviceOperands::send(const Operands::OperandData& side, const Loops& places,
                                              std::int64_t start, const Guarded& to) const {
  std::atomic<Bits> used_bits = 0;
  std::atomic<Bits> digest = 0;
  with_encoding(type_, [&]<class Coder>(Coder) {
    using Word = typename Coder::Word;
    in_pieces(count_of(places), 1 << 17, [&](std::int64_t begin, std::int64_t end) {
      const auto words = std::make_unique_for_overwrite<Word[]>(end - begin);
      const std::int64_t* counts = side.counts + start;
      const double unit = power_of_two(side.exponent);
      Bits used = 0;
      walk(places, begin, end, [&](std::int64_t i, std::int64_t offset, std::int64_t) {
        const std::int64_t count = counts[offset];
        if (count <= -ScaledIntegers::infinity || count == ScaledIntegers::infinity) [[unlikely]] {
          words[i - begin] = static_cast<Word>(special_word(Coder::format, count));
          return;
        }
        used |= static_cast<Bits>(std::abs(count));
        words[i - begin] = Coder::encode(static_cast<double>(count) * unit);
      });
      const std::size_t bytes = (end - begin) * sizeof(Word);
      backend_.upload(to.at(begin), words.get(), bytes);
      used_bits |= used;
      digest += XXH3_64bits_withSeed(words.get(), bytes, begin);
    });
  });
  const ScaledIntegers grid{side.counts, side.exponent, static_cast<int>(std::bit_width(used_bits.load()))};
  return {grid, static_cast<double>(used_bits) * power_of_two(side.exponent), digest};
}

std::uint64_t DeviceOperands::run(Operands& operands) {
  std::vector<ulpgate_view> inputs;
  if (const std::optional<Other>& other = problem_.other) {
    if (std::exchange(operands.other.changed, false))
      sent_other_ = send(operands.other, other->into_copy, other->start_in_copy, *other_);
    inputs.push_back(view_of(*other_, type_, other->array));
  }
  if (std::exchange(operands.lead.changed, false))
    sent_lead_ = send(operands.lead, {{problem_.lead.size(), 1}}, 0, lead_);
  inputs.push_back(view_of(lead_, type_, problem_.lead));

  std::vector<ulpgate_attribute> attributes;
  for (const auto& [name, values] : problem_.attributes)
    attributes.push_back({name, ULPGATE_I64, std::ssize(values), values.data()});
  output_.poison();
  kernel_(inputs, {{view_of(output_, type_, problem_.output)}}, attributes);
  // A short copy costs only its wait for the device, so one is much cheaper than three.
  constexpr std::int64_t most_in_one_copy = 1 << 16;
  return output_.length() <= most_in_one_copy ? output_.download_with_guards(small_output_)
                                              : output_.broken_guards();
}

std::uint64_t DeviceOperands::broken_input_guards() const {
  return lead_.broken_guards() + (other_ ? other_->broken_guards() : 0);
}

void DeviceOperands::download(void* words, std::int64_t begin, std::int64_t end) const {
  const std::size_t bytes = (end - begin) * size_of(type_);
  if (small_output_.empty()) return backend_.download(words, output_.at(begin), bytes);
  std::memcpy(words, &small_output_[begin * size_of(type_)], bytes);
}

}  // namespace ulpgate::harness::tensor
