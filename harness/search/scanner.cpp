#include "harness/search/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "harness/sweep/stream.hpp"
#include "numbers/names.hpp"

namespace ulpgate::harness {
namespace {

// Between the arrays, so that each is aligned and a write just past one harms no other.
constexpr std::size_t gap = 1024;
constexpr std::size_t table_size = 16 * gap;
static_assert(Scanner::most_windows * sizeof(screen::Slice) + gap <= table_size);

const Kernel* scan_kernel(const Backend& backend, const Signature& signature) {
  return backend.find(fmt::format("window/scan/{}", name_of(signature.result)));
}

}  // namespace

bool Scanner::serves(const Backend& backend, const Signature& signature) {
  const auto is_written = [](Type type) {
    return type == Type::f32 || type == Type::f64 || type == Type::i32;
  };
  return scan_kernel(backend, signature) != nullptr &&
         std::all_of(signature.arguments.begin(), signature.arguments.begin() + signature.arity, is_written);
}

Scanner::Scanner(const Backend& backend, const Kernel& kernel, const Signature& signature,
                 std::uint32_t longest)
    : backend_(backend),
      kernel_(kernel),
      signature_(signature),
      capacity_(std::min<std::size_t>(backend.span_length(), most_windows * longest)) {
  const std::size_t arrays = signature.arity + 1;
  while (buffers_.size() < stream_count(backend))
    idle_.push(buffers_.emplace_back(backend.allocate(table_size + arrays * (capacity_ * sizeof(Bits) + gap)))
                   .get());
}

std::size_t Scanner::windows_per_call(std::uint32_t length) const {
  return std::clamp<std::size_t>(capacity_ / length, 1, most_windows);
}

void Scanner::scan_piece(std::byte* memory, std::span<screen::Slice> slices, std::size_t length) const {
  const std::size_t arity = signature_.arity;
  std::array<ulpgate_view, max_arity + 1> storage{};
  for (std::size_t i = 0; i <= arity; ++i) {
    storage.at(i) = vector_view(memory + table_size + i * (capacity_ * sizeof(Bits) + gap),
                                type_code(i < arity ? signature_.arguments.at(i) : signature_.result),
                                slices.size() * length);
  }
  const std::span<const ulpgate_view> arguments = std::span(storage).first(arity);
  const std::span<const ulpgate_view> results = std::span(storage).subspan(arity, 1);
  const std::array table{vector_view(memory, ULPGATE_U8, slices.size_bytes())};

  // The results are not poisoned, which saves a fifth of the traffic: one that is left over is a gross error.
  backend_.upload(memory, slices.data(), slices.size_bytes());
  (*backend_.find("window/prepare"))(table, arguments);
  const OwnOutput own = kernel_(arguments, results);
  if (own) storage.at(arity).data = own.get();
  (*scan_kernel(backend_, signature_))(results, table);
  backend_.download(slices.data(), memory, slices.size_bytes());
}

void Scanner::scan(std::span<screen::Slice> slices) {
  if (slices.empty()) return;
  std::size_t longest = screen::granule;
  for (const screen::Slice& slice : slices) longest = std::max<std::size_t>(longest, slice.window.count);
  const std::size_t length = std::min(longest, capacity_);

  std::byte* memory = nullptr;
  idle_.pop(memory);
  const auto give_back = [this](std::byte* used) { idle_.push(used); };
  const std::unique_ptr<std::byte, decltype(give_back)> held(memory, give_back);

  std::vector<screen::Slice> pieces(slices.size());
  for (std::size_t offset = 0; offset < longest; offset += length) {
    std::ranges::transform(slices, pieces.begin(),
                           [&](const screen::Slice& whole) { return screen::Slice{whole.window, offset}; });
    scan_piece(memory, pieces, length);
    for (std::size_t i = 0; i < slices.size(); ++i) {
      slices[i].compared += pieces[i].compared;
      for (std::size_t k = 0; k < screen::parts_of_a_window; ++k)
        slices[i].worst_of_parts[k] = std::max(slices[i].worst_of_parts[k], pieces[i].worst_of_parts[k]);
      if (pieces[i].worst < slices[i].worst) continue;
      slices[i].worst = pieces[i].worst;
      slices[i].output = pieces[i].output;
    }
  }
}

}  // namespace ulpgate::harness
