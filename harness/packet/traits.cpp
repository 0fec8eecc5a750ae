#include "harness/packet/traits.hpp"

#include <fmt/format.h>

namespace ulpgate::harness::packet {

Traits read_traits(const Backend& backend, const Kernel& kernel) {
  Traits traits;
  traits.flags.fill('?');
  const Buffer buffer = backend.allocate(sizeof traits);
  backend.upload(buffer.get(), &traits, sizeof traits);
  kernel({}, {{vector_view(buffer.get(), ULPGATE_U8, sizeof traits)}});
  backend.download(&traits, buffer.get(), sizeof traits);
  if (traits.flags.back() != '\0' || traits.bytes <= 0 || traits.bytes > ulpgate::packet::row_alignment)
    throw Refusal("no usable packet traits", ULPGATE_FAULT);
  return traits;
}

int lanes_of(const Backend& backend, const Element& element, Packing packing) {
  if (packing != Packing::widest) return packing == Packing::pair ? 2 : 1;
  const Kernel* kernel = backend.find(fmt::format("{}{}", ulpgate::packet::traits_kernel, element.name));
  const int lanes = kernel == nullptr ? 0 : read_traits(backend, *kernel).bytes / element.size;
  if (lanes == 0) throw Refusal(fmt::format("no packet traits for {}", element.name), ULPGATE_FAULT);
  return lanes;
}

}  // namespace ulpgate::harness::packet
