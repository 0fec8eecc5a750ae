#include "harness/packet/bit_call.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "screens/poison.hpp"

namespace ulpgate::harness::packet {
namespace {

// Aligned rows with room for a whole packet on each side, in host memory. They start out as guards.
class GuardedRows {
 public:
  GuardedRows(const Element& element, std::size_t rows, std::size_t width, const Shape& shape, Bits guard)
      : element_(element),
        rows_(rows),
        width_(width),
        margin_(ulpgate::packet::row_alignment / element.size),
        start_(margin_ + shape.shift),
        pitch_(((start_ + width + margin_ - 1) / margin_ + 1) * margin_),
        guards_(pitch_ * element.size) {
    for (std::size_t i = 0; i < pitch_; ++i) std::memcpy(&guards_[i * element.size], &guard, element.size);
    bytes_.reserve(rows * guards_.size());
    for (std::size_t row = 0; row < rows; ++row) bytes_.insert(bytes_.end(), guards_.begin(), guards_.end());
  }

  void set(std::size_t row, std::size_t i, Bits bits) {
    std::memcpy(at(row, start_ + i), &bits, element_.size);
  }

  // Leaves a guard in the element's place.
  Bits take(std::size_t row, std::size_t i) {
    Bits bits = 0;
    std::memcpy(&bits, at(row, start_ + i), element_.size);
    std::memcpy(at(row, start_ + i), guards_.data(), element_.size);
    return bits;
  }

  std::uint64_t broken_guards(std::size_t row) {
    if (std::memcmp(at(row, 0), guards_.data(), guards_.size()) == 0) return 0;
    std::uint64_t broken = 0;
    for (std::size_t i = 0; i < pitch_; ++i)
      broken += std::memcmp(at(row, i), guards_.data(), element_.size) != 0 ? 1 : 0;
    return broken;
  }

  Buffer upload(const Backend& backend) const {
    Buffer buffer = backend.allocate(bytes_.size());
    backend.upload(buffer.get(), bytes_.data(), bytes_.size());
    return buffer;
  }

  void download(const Backend& backend, const Buffer& buffer) {
    backend.download(bytes_.data(), buffer.get(), bytes_.size());
  }

  ulpgate_view view(const Buffer& buffer) const {
    return {buffer.get() + start_ * element_.size,
            element_.code,
            2,
            {static_cast<std::int64_t>(rows_), static_cast<std::int64_t>(width_)},
            {static_cast<std::int64_t>(pitch_), 1}};
  }

 private:
  std::byte* at(std::size_t row, std::size_t i) { return &bytes_[(row * pitch_ + i) * element_.size]; }

  Element element_;
  std::size_t rows_;
  std::size_t width_;
  std::size_t margin_;
  std::size_t start_;
  std::size_t pitch_;
  std::vector<std::byte> guards_;  // one row of them
  std::vector<std::byte> bytes_;
};

std::vector<RowOutcome> call_once(const Backend& backend, const Kernel& kernel, const BitRule& rule,
                                  const Shape& shape, std::span<const PacketOperands> rows) {
  std::vector<RowOutcome> outcomes(rows.size());
  for (std::size_t r = 0; r < rows.size(); ++r) outcomes[r].wanted = rule.define(shape, rows[r]);

  const std::size_t width = outcomes.front().wanted.size();
  // The input's guards differ from the output's. Otherwise a copy that ran past the end of both would leave
  // the output's guards as they were.
  GuardedRows input(shape.from, rows.size(), rows.front().size(), shape, poison_for(shape.from, {}) + 2);
  GuardedRows output(shape.to, rows.size(), width, shape, poison_for(shape.to, {}));
  for (std::size_t r = 0; r < rows.size(); ++r) {
    for (std::size_t i = 0; i < rows[r].size(); ++i) input.set(r, i, rows[r][i]);
    for (std::size_t i = 0; i < width; ++i) output.set(r, i, poison_for(shape.to, outcomes[r].wanted.at(i)));
  }

  const Buffer from = input.upload(backend);
  const Buffer to = output.upload(backend);
  const ulpgate::packet::Setting& setting = shape;
  kernel({{input.view(from)}}, {{output.view(to)}},
         {{{ulpgate::packet::setting_attribute, ULPGATE_U8, sizeof setting, &setting}}});
  output.download(backend, to);

  for (std::size_t r = 0; r < rows.size(); ++r) {
    RowOutcome& outcome = outcomes[r];
    outcome.got.resize(width);
    for (std::size_t i = 0; i < width; ++i) {
      if (outcome.wanted[i].kind != ExpectedElement::Requirement::untouched)
        outcome.got[i] = output.take(r, i);
    }
    outcome.broken_guards = output.broken_guards(r);
  }
  return outcomes;
}

}  // namespace

Bits poison_for(const Element& element, const ExpectedElement& wanted) {
  // The usual guard is one of the special values, so a stray copy of it would not show.
  const Bits guard =
      element.real ? guard_value(*element.real) + 1 : 0xa5a5a5a5a5a5a5a5 >> (64 - 8 * element.size);
  return wanted.kind == ExpectedElement::Requirement::value && wanted.bits == guard ? guard + 1 : guard;
}

std::vector<RowOutcome> call_on_rows(const Backend& backend, const Kernel& kernel, const BitRule& rule,
                                     const Shape& shape, std::span<const PacketOperands> rows) {
  // With its guards, a row takes about as much memory as 64 elements.
  const std::size_t most_rows = backend.chunk_length() / 64;
  std::vector<RowOutcome> outcomes;
  for (std::size_t first = 0; first < rows.size(); first += most_rows) {
    const std::span<const PacketOperands> some =
        rows.subspan(first, std::min(most_rows, rows.size() - first));
    std::ranges::move(call_once(backend, kernel, rule, shape, some), std::back_inserter(outcomes));
  }
  return outcomes;
}

}  // namespace ulpgate::harness::packet
