#include "harness/mutation/host_array.hpp"

#include <cstring>

#include "harness/backend/view_span.hpp"

namespace ulpgate::harness {
namespace {

std::optional<Format> format_in(ulpgate_type type) {
  switch (type) {
    case ULPGATE_F16:
      return format_of(Type::f16);
    case ULPGATE_BF16:
      return format_of(Type::bf16);
    case ULPGATE_F32:
    case ULPGATE_C64:
      return format_of(Type::f32);
    case ULPGATE_F64:
    case ULPGATE_C128:
      return format_of(Type::f64);
    default:
      return std::nullopt;
  }
}

std::size_t size_of_integer(ulpgate_type type) {
  if (type == ULPGATE_I64 || type == ULPGATE_U64) return 8;
  if (type == ULPGATE_I32 || type == ULPGATE_U32) return 4;
  return type == ULPGATE_I16 || type == ULPGATE_U16 ? 2 : 1;
}

std::size_t parts_of(ulpgate_type type) { return type == ULPGATE_C64 || type == ULPGATE_C128 ? 2 : 1; }

}  // namespace

HostArray::HostArray(const Backend& backend, const ulpgate_view& view)
    : backend_(backend),
      view_(view),
      format_(format_in(view.type)),
      element_size_(format_ ? format_->width() / 8 : size_of_integer(view.type)),
      bytes_(span_of(view) * parts_of(view.type) * element_size_) {
  if (!bytes_.empty()) backend.download(bytes_.data(), view.data, bytes_.size());
}

Bits HostArray::get(std::size_t i) const {
  Bits bits = 0;
  std::memcpy(&bits, &bytes_[i * element_size_], element_size_);
  return bits;
}

void HostArray::set(std::size_t i, Bits bits) {
  std::memcpy(&bytes_[i * element_size_], &bits, element_size_);
}

void HostArray::write_to(void* data) const {
  if (!bytes_.empty()) backend_.upload(data, bytes_.data(), bytes_.size());
}

}  // namespace ulpgate::harness
