#include "harness/backend/evaluate.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "screens/poison.hpp"
#include "screens/protocol.hpp"

namespace ulpgate::harness {
namespace {

static_assert(std::endian::native == std::endian::little,
              "a value is taken from the first bytes of its Bits");

// With a size that the compiler knows, copying a value is one move and not a call.
template <class Body>
void with_size_of(Type type, const Body& body) {
  switch (size_of(type)) {
    case 1:
      return body(std::integral_constant<std::size_t, 1>());
    case 2:
      return body(std::integral_constant<std::size_t, 2>());
    case 4:
      return body(std::integral_constant<std::size_t, 4>());
    default:
      return body(std::integral_constant<std::size_t, 8>());
  }
}

template <class Body>
void for_each_element(std::size_t count, const Body& body) {
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, 1 << 13), [&](const auto& range) {
    for (std::size_t i = range.begin(); i != range.end(); ++i) body(i);
  });
}

Buffer to_device(const Backend& backend, Type type, const std::vector<Bits>& values) {
  std::vector<std::byte> packed(values.size() * size_of(type));
  with_size_of(type, [&](auto size) {
    for (std::size_t i = 0; i < values.size(); ++i) std::memcpy(&packed[i * size], &values[i], size);
  });
  Buffer buffer = backend.allocate(packed.size());
  backend.upload(buffer.get(), packed.data(), packed.size());
  return buffer;
}

std::vector<Bits> from_device(const Backend& backend, Type type, const void* data, std::size_t count) {
  std::vector<std::byte> packed(count * size_of(type));
  backend.download(packed.data(), data, packed.size());
  std::vector<Bits> values(count);
  with_size_of(type, [&](auto size) {
    for (std::size_t i = 0; i < count; ++i) std::memcpy(&values[i], &packed[i * size], size);
  });
  return values;
}

ulpgate_view view_of(const Buffer& buffer, std::size_t first, Type type, int parts, std::size_t count,
                     const Placement& placement) {
  const ulpgate_type complex = type == Type::f32 ? ULPGATE_C64 : ULPGATE_C128;
  ulpgate_view view =
      vector_view(buffer.get() + first * size_of(type), parts == 1 ? type_code(type) : complex, count);
  const auto [rows, columns, layers] = placement.shape;
  if (rows != 0) view = {view.data, view.type, 3, {rows, columns, layers}, {1, rows, rows * columns}};
  return view;
}

Outputs evaluate_at_once(const Backend& backend, const Kernel& kernel, const Signature& signature,
                         std::span<const Point> points, const Placement& placement) {
  const std::size_t granule = placement.whole_packets ? screen::granule : 1;
  const std::size_t count = (points.size() + granule - 1) / granule * granule;
  const auto point = [&](std::size_t i) -> const Point& {
    return points[std::min(i < count ? i : i % count, points.size() - 1)];
  };

  std::vector<Buffer> buffers;
  std::vector<ulpgate_view> inputs;
  for (int argument = 0, parts = placement.argument_parts; argument < signature.arity; argument += parts) {
    const std::size_t first = placement.misalignment * parts;
    // Padded, so that a kernel that runs past the end is caught by the guards and does not merely crash.
    std::vector<Bits> column(first + (count + guard_length) * parts);
    for (int part = 0; part < parts; ++part)
      for_each_element(count,
                       [&](std::size_t i) { column[first + i * parts + part] = point(i)[argument + part]; });
    const Type type = signature.arguments[argument];
    inputs.push_back(view_of(buffers.emplace_back(to_device(backend, type, column)), first, type, parts,
                             count, placement));
  }

  const Type type = signature.result;
  const int parts = placement.result_parts;
  const Bits guard = guard_value(type);
  const std::size_t results_count = count * placement.repeats;
  const std::size_t first = guard_length + placement.misalignment * parts;
  const std::size_t end = first + results_count * parts;
  std::vector<Bits> guarded(end + guard_length, guard);
  for_each_element(results_count, [&](std::size_t i) {
    std::fill_n(&guarded[first + i * parts], parts, poison_for(signature, point(i)));
  });
  const Buffer results = to_device(backend, type, guarded);
  const OwnOutput own = kernel(inputs, {{view_of(results, first, type, parts, results_count, placement)}});
  guarded = from_device(backend, type, results.get(), guarded.size());
  if (own) std::ranges::copy(from_device(backend, type, own.get(), end - first), &guarded[first]);

  const std::span<const Bits> all(guarded);
  const std::span<const Bits> wanted = all.subspan(first, points.size() * placement.repeats * parts);
  const auto broken = [&](std::span<const Bits> guards) {
    return guards.size() - std::ranges::count(guards, guard);
  };
  return {{wanted.begin(), wanted.end()}, broken(all.first(first)) + broken(all.subspan(end))};
}

}  // namespace

Outputs evaluate(const Backend& backend, const Kernel& kernel, const Signature& signature,
                 std::span<const Point> points, const Placement& placement) {
  const std::size_t chunk = backend.chunk_length();
  if (placement.shape[0] != 0 || placement.repeats != 1 || points.empty())
    return evaluate_at_once(backend, kernel, signature, points, placement);
  Outputs outputs;
  for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
    end = std::min(first + chunk, points.size());
    Outputs some =
        evaluate_at_once(backend, kernel, signature, points.subspan(first, end - first), placement);
    if (end - first == points.size()) return some;
    outputs.values.insert(outputs.values.end(), some.values.begin(), some.values.end());
    outputs.broken_guards += some.broken_guards;
  }
  return outputs;
}

}  // namespace ulpgate::harness
