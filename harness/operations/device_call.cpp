#include "harness/operations/device_call.hpp"

#include <xxhash.h>

#include <bit>
#include <cstring>

#include "harness/backend/view_span.hpp"
#include "harness/tensor/encoding.hpp"
#include "harness/tensor/guarded.hpp"
#include "references/vectors.hpp"

namespace ulpgate::harness::operations {
namespace {

ulpgate_view strided_view(void* data, Type type, const Shape& shape, Layout layout, Kind kind) {
  const int rank = static_cast<int>(shape.size());
  ulpgate_view view{data, type_code(type), rank, {}, {}};
  std::ranges::copy(shape, view.shape);
  std::vector<int> fastest_first;
  for (int axis = rank - 1; axis >= 0; --axis) fastest_first.push_back(axis);
  if (layout == Layout::transposed && rank > 1)
    std::swap(fastest_first[kind == Kind::attention ? 2 : 0], fastest_first[1]);
  for (std::int64_t stride = 1; const int axis : fastest_first) {
    view.strides[axis] = stride;
    // A gap of 16 elements keeps the rows as well aligned as they were.
    stride *= shape[axis] + (layout == Layout::padded && axis == rank - 1 ? 16 : 0);
  }
  return view;
}

// A kernel that forgets a mask overshoots by up to a row, or by a tile of rows. It should find poison there,
// and not the end of the memory.
std::int64_t guard_elements(const Problem& problem, const ulpgate_view& view) {
  const std::int64_t row =
      view.rank == 1 ? view.shape[0] : std::max(view.strides[view.rank - 2], view.strides[view.rank - 1]);
  return std::clamp<std::int64_t>(row * (problem.operation->multiplies_matrices() ? 128 : 1), 1024, 1 << 16);
}

std::size_t aligned_bytes(std::int64_t elements, Type type) {
  return (elements * size_of(type) + 255) / 256 * 256;
}

void fill_with(std::byte* first, std::size_t bytes, Type type, Bits element) {
  std::memcpy(first, &element, size_of(type));
  for (std::size_t done = size_of(type); done < bytes; done *= 2)
    std::memcpy(first + done, first, std::min(done, bytes - done));
}

// What a read outside an operand meets must show in the result.
Bits poison_of_inputs(const Problem& problem, Type type) {
  return problem.kind() == Kind::max ? format_of(type).infinity() : format_of(type).quiet_nan();
}

void scatter(const std::string& elements, const ulpgate_view& view, std::size_t size, std::byte* to) {
  const int last = view.rank - 1;
  const std::size_t row_bytes = view.shape[last] * size;
  for (std::size_t row = 0; row < elements.size() / row_bytes; ++row) {
    std::int64_t offset = 0;
    for (std::int64_t axis = last - 1, rest = static_cast<std::int64_t>(row); axis >= 0;
         rest /= view.shape[axis--])
      offset += rest % view.shape[axis] * view.strides[axis];
    const char* from = &elements[row * row_bytes];
    if (view.strides[last] == 1) {
      std::memcpy(to + offset * size, from, row_bytes);
      continue;
    }
    for (std::int64_t i = 0; i < view.shape[last]; ++i)
      std::memcpy(to + (offset + i * view.strides[last]) * size, from + i * size, size);
  }
}

// The scales of a matmul come after its factors, and have no layout to choose.
Layout layout_of_operand(const Problem& problem, std::size_t operand, Layout layout) {
  return operand < problem.operation->operands.size() ? layout : Layout::contiguous;
}

// Copies `elements`, which are in C's order, to a view of the device's memory that may be a small part of a
// huge array. `filler` is what that array holds between the view's rows.
void upload_to_view(const Backend& backend, const std::string& elements, const ulpgate_view& view, Type type,
                    Bits filler) {
  const std::size_t size = size_of(type);
  auto* const first = static_cast<std::byte*>(view.data);
  // One row of a transposed matrix is spread over the whole array, with the other rows in its gaps.
  if (view.rank == 2 && view.shape[0] == 1 && view.strides[1] != 1) {
    for (std::int64_t i = 0; i < view.shape[1]; ++i)
      backend.upload(first + i * view.strides[1] * size, &elements[i * size], size);
    return;
  }
  std::vector<std::byte> image(span_of(view) * size);
  fill_with(image.data(), image.size(), type, filler);
  scatter(elements, view, size, image.data());
  backend.upload(first, image.data(), image.size());
}

std::uint64_t elements_changed(const std::byte* now, const std::byte* before, std::size_t bytes,
                               std::size_t size) {
  std::uint64_t changed = 0;
  if (std::memcmp(now, before, bytes) == 0) return 0;
  for (std::size_t i = 0; i < bytes; i += size)
    changed += std::memcmp(now + i, before + i, size) == 0 ? 0 : 1;
  return changed;
}

}  // namespace

std::string encoded(Type type, std::span<const double> values) {
  std::string bytes(values.size() * size_of(type), '\0');
  if (!is_real(type)) {
    std::ranges::transform(values, bytes.begin(),
                           [&](double value) { return static_cast<char>(round_to(format_of(type), value)); });
    return bytes;
  }
  tensor::with_encoding(type, [&]<class Coder>(Coder) {
    references::with_vectors([values, elements = bytes.data()] {
      using references::either;
      for (std::size_t i = 0; i < values.size(); ++i) {
        const double value = values[i];
        const Bits infinity = Coder::format.infinity() | either<Bits>(value < 0, Coder::format.sign_bit(), 0);
        const auto word = static_cast<typename Coder::Word>(
            either<Bits>(is_finite(value), Coder::encode(either(is_finite(value), value, 0.0)),
                         either(is_nan(value), Coder::format.quiet_nan(), infinity)));
        std::memcpy(elements + i * sizeof word, &word, sizeof word);
      }
    });
  });
  return bytes;
}

void decode_into(Type type, const std::byte* elements, std::span<double> values) {
  tensor::with_encoding(type, [&]<class Coder>(Coder) {
    references::with_vectors([values, elements] {
      using references::either;
      for (std::size_t i = 0; i < values.size(); ++i) {
        typename Coder::Word word = 0;
        std::memcpy(&word, elements + i * sizeof word, sizeof word);
        const double value = Coder::decode(word);
        values[i] = either(word == Coder::guard, never_written, either(is_nan(value), not_a_number, value));
      }
    });
  });
}

OwnOutput DeviceCaller::run_kernel(std::span<const ulpgate_view> inputs, const ulpgate_view& output,
                                   std::shared_ptr<void> input_memory) const {
  const double scale = problem_.scale_for(inputs[0].shape[inputs[0].rank - 1]);
  const std::int64_t causal = problem_.causal ? 1 : 0;
  std::vector<ulpgate_attribute> attributes;
  if (problem_.operation->is_a_norm()) attributes = {{"eps", ULPGATE_F64, 1, &problem_.eps}};
  if (problem_.kind() == Kind::attention)
    attributes = {{"scale", ULPGATE_F64, 1, &scale}, {"causal", ULPGATE_I64, 1, &causal}};
  return kernel_(inputs, {{output}}, attributes, std::move(input_memory));
}

CallOutput DeviceCaller::call(const Operands& operands, Layout layout) {
  // All the arrays lie in one block, each between guards of its own, so that one copy takes them to the
  // device.
  struct Place {
    Type type;
    ulpgate_view view;
    std::size_t start;  // of its first guard
    std::size_t guard_bytes;
    std::size_t end;
  };
  std::vector<Place> places;
  const auto add_place = [&](Type type, const Shape& shape, Layout of_array) {
    const ulpgate_view view = strided_view(nullptr, type, shape, of_array, problem_.kind());
    const std::size_t start = places.empty() ? 0 : places.back().end;
    const std::size_t guard = aligned_bytes(guard_elements(problem_, view), type);
    places.push_back({type, view, start, guard, start + 2 * guard + aligned_bytes(span_of(view), type)});
  };
  for (std::size_t i = 0; i < operands.size(); ++i)
    add_place(problem_.types[i], operands[i].shape, layout_of_operand(problem_, i, layout));
  const Shape output_shape = problem_.output_shape(operands);
  add_place(problem_.result, output_shape, Layout::contiguous);

  const Place& result = places.back();
  const auto image = std::make_unique_for_overwrite<std::byte[]>(result.end);
  const std::shared_ptr<std::byte> memory = pool_.take(backend_, std::bit_ceil(result.end));
  CallOutput output{std::vector<double>(elements_in(output_shape))};
  std::vector<ulpgate_view> views;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto& [type, view, start, guard_bytes, end] = places[i];
    const bool is_input = i < operands.size();
    fill_with(&image[start], end - start, type,
              is_input ? poison_of_inputs(problem_, type) : guard_value(type));
    views.push_back(view);
    views.back().data = memory.get() + start + guard_bytes;
    if (!is_input) break;
    const std::string elements = encoded(type, operands[i].values);
    scatter(elements, view, size_of(type), &image[start + guard_bytes]);
    output.input_digest = XXH3_64bits_withSeed(elements.data(), elements.size(), output.input_digest);
  }
  backend_.upload(memory.get(), image.get(), result.end);

  const std::size_t size = size_of(problem_.result);
  const std::size_t bytes = output.values.size() * size;
  const std::size_t with_guards = result.end - result.start;
  const auto fetched = std::make_unique_for_overwrite<std::byte[]>(with_guards);
  std::unique_lock lock(calling_);
  if (OwnOutput own = run_kernel(std::span(views).first(operands.size()), views.back(), memory)) {
    backend_.download(&fetched[result.guard_bytes], own.get(), bytes);
    own.reset();
    lock.unlock();
  } else {
    lock.unlock();
    backend_.download(fetched.get(), memory.get() + result.start, with_guards);
    const std::size_t after = result.guard_bytes + bytes;
    output.broken_guards =
        elements_changed(fetched.get(), &image[result.start], result.guard_bytes, size) +
        elements_changed(&fetched[after], &image[result.start + after], with_guards - after, size);
  }
  decode_into(problem_.result, &fetched[result.guard_bytes], output.values);
  return output;
}

CallOutput DeviceCaller::call_at_places(const Operands& operands, Layout layout, std::int64_t extent,
                                        const Shape& places, bool among_zeros) {
  const std::vector<OperandForm> forms = problem_.operands();
  const auto arrays = std::make_shared<std::vector<tensor::Guarded>>();
  arrays->reserve(operands.size() + 1);
  CallOutput output;
  std::vector<ulpgate_view> inputs;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Type type = problem_.types[i];
    const bool is_spread = forms[i].axes[0] == problem_.operation->extents[0];
    Shape shape = operands[i].shape;
    if (is_spread) shape[0] = extent;
    ulpgate_view view =
        strided_view(nullptr, type, shape, layout_of_operand(problem_, i, layout), problem_.kind());
    const Bits filler = among_zeros ? 0 : poison_of_inputs(problem_, type);
    const tensor::Guarded& array = arrays->emplace_back(backend_, size_of(type), span_of(view), filler);
    view.data = array.at(0);
    inputs.push_back(view);
    const std::string elements = encoded(type, operands[i].values);
    if (is_spread) {
      const std::size_t bytes = elements.size() / places.size();
      view.shape[0] = 1;
      for (std::size_t part = 0; part < places.size(); ++part) {
        view.data = array.at(places[part] * view.strides[0]);
        upload_to_view(backend_, elements.substr(part * bytes, bytes), view, type, filler);
      }
    } else {
      upload_to_view(backend_, elements, view, type, filler);
    }
    output.input_digest = XXH3_64bits_withSeed(elements.data(), elements.size(), output.input_digest);
  }

  Shape shape = problem_.output_shape(operands);
  output.values.resize(elements_in(shape));
  const std::int64_t length = elements_in(shape) / shape[0];
  shape[0] = extent;
  const std::size_t size = size_of(problem_.result);
  // A function that returns its own array needs the room for that.
  const tensor::Guarded& offered = arrays->emplace_back(
      backend_, size, backend_.returns_arrays() ? 0 : elements_in(shape), guard_value(problem_.result));
  const std::scoped_lock lock(calling_);
  const OwnOutput own = run_kernel(
      inputs, strided_view(offered.at(0), problem_.result, shape, Layout::contiguous, problem_.kind()),
      arrays);
  const std::byte* first = own ? static_cast<const std::byte*>(own.get()) : offered.at(0);
  std::vector<std::byte> fetched(length * size);
  for (std::int64_t part = 0; part < std::ssize(places); ++part) {
    backend_.download(fetched.data(), first + places[part] * length * size, fetched.size());
    decode_into(problem_.result, fetched.data(), std::span(output.values).subspan(part * length, length));
  }
  output.broken_guards = offered.broken_guards();
  return output;
}

}  // namespace ulpgate::harness::operations
