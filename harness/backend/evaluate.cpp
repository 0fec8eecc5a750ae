#include "harness/backend/evaluate.hpp"

#include <bit>
#include <cstring>

#include "screens/poison.hpp"

namespace ulpgate::harness {
namespace {

static_assert(std::endian::native == std::endian::little,
              "a value is taken from the first bytes of its Bits");

Buffer to_device(const Backend& backend, Type type, const std::vector<Bits>& values) {
  const std::size_t size = size_of(type);
  std::vector<std::byte> packed(values.size() * size);
  for (std::size_t i = 0; i < values.size(); ++i) std::memcpy(&packed[i * size], &values[i], size);
  Buffer buffer = backend.allocate(packed.size());
  backend.upload(buffer.get(), packed.data(), packed.size());
  return buffer;
}

std::vector<Bits> from_device(const Backend& backend, Type type, const Buffer& buffer, std::size_t count) {
  const std::size_t size = size_of(type);
  std::vector<std::byte> packed(count * size);
  backend.download(packed.data(), buffer.get(), packed.size());
  std::vector<Bits> values(count);
  for (std::size_t i = 0; i < count; ++i) std::memcpy(&values[i], &packed[i * size], size);
  return values;
}

}  // namespace

Outputs evaluate(const Backend& backend, const Kernel& kernel, const Signature& signature,
                 std::span<const Point> points) {
  const std::size_t count = points.size();
  std::vector<Buffer> buffers;
  std::vector<ulpgate_view> inputs;
  for (int argument = 0; argument < signature.arity; ++argument) {
    // Padded, so that a kernel that runs past the end is caught by the guards and does not merely crash.
    std::vector<Bits> column(count + guard_length);
    for (std::size_t i = 0; i < count; ++i) column[i] = points[i][argument];
    const Type type = signature.arguments[argument];
    inputs.push_back(
        vector_view(buffers.emplace_back(to_device(backend, type, column)).get(), type_code(type), count));
  }

  const Type type = signature.result;
  const Bits guard = guard_value(format_of(type));
  std::vector<Bits> guarded(guard_length + count + guard_length, guard);
  for (std::size_t i = 0; i < count; ++i) guarded[guard_length + i] = poison_for(signature, points[i]);
  const Buffer results = to_device(backend, type, guarded);
  kernel(inputs, {{vector_view(results.get() + guard_length * size_of(type), type_code(type), count)}});
  guarded = from_device(backend, type, results, guarded.size());

  Outputs outputs{{guarded.begin() + guard_length, guarded.end() - guard_length}};
  for (std::size_t i = 0; i < guard_length; ++i) {
    outputs.broken_guards +=
        (guarded[i] != guard ? 1 : 0) + (guarded[guard_length + count + i] != guard ? 1 : 0);
  }
  return outputs;
}

}  // namespace ulpgate::harness
