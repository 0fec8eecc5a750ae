#include "screens/window.hpp"

#include <algorithm>
#include <type_traits>

#include "platform.hpp"

namespace ulpgate::screen {
namespace {

constexpr std::uint32_t window_lane_share = 4 * platform::batch_size;
constexpr std::uint32_t window_group_share = window_lane_share * platform::group_size;

template <class Value>
using WordOf = std::conditional_t<sizeof(Value) == 8, std::uint64_t, std::uint32_t>;

// Shares out slices of one length among the groups.
struct Slices {
  Slice* slices;
  std::int64_t count;
  std::uint32_t length;

  Slices(const ulpgate_view& table, const ulpgate_view& array)
      : slices(static_cast<Slice*>(table.data)),
        count(table.shape[0] / static_cast<std::int64_t>(sizeof(Slice))),
        length(static_cast<std::uint32_t>(array.shape[0] / count)) {}

  constexpr std::uint32_t groups_each() const {
    return (length + window_group_share - 1) / window_group_share;
  }
  constexpr std::uint32_t slice_of(std::int64_t group) const {
    return static_cast<std::uint32_t>(group) / groups_each();
  }

  // Calls visit(place in the arrays, index in the window). A short window repeats itself to fill its slice.
  template <class Visit>
  ULPGATE_DEVICE std::uint32_t for_each(std::int64_t group, int lane, const Visit& visit) const {
    const Slice& slice = slices[slice_of(group)];
    const std::uint32_t start = static_cast<std::uint32_t>(group) % groups_each() * window_group_share + lane;
    const std::size_t base = std::size_t{slice_of(group)} * length;
    const auto offset = static_cast<std::uint32_t>(slice.offset);
    const std::uint32_t mask = slice.window.count - 1;
    std::uint32_t visited = 0;
    if (length % window_group_share == 0) {
      ULPGATE_UNROLL
      for (std::uint32_t k = 0; k < window_group_share; k += platform::group_size)
        visit(base + start + k, (offset + start + k) & mask);
      return window_lane_share;
    }
    for (std::uint32_t i = start; i < length && visited < window_lane_share;
         i += platform::group_size, ++visited)
      visit(base + i, (offset + i) & mask);
    return visited;
  }
};

// Writes one argument of every input of the slices, so that no array of inputs has to be uploaded.
template <class Word>
struct WindowWriter {
  Slices all;
  int argument;
  Word* words;

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    const Window& window = all.slices[all.slice_of(group)].window;
    const Bits first = window.first[argument];
    const Bits stride = argument == window.argument ? window.stride : 0;
    Word* const to = words;
    all.for_each(group, lane, [=](std::size_t place, std::uint32_t index) {
      to[place] = static_cast<Word>(first + index * stride);
    });
  }
};

// Finds the worst input of each part of each slice.
template <class Value>
struct WindowScanner {
  Slices all;
  const Value* results;

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    Slice& slice = all.slices[all.slice_of(group)];
    const Window& window = slice.window;
    std::uint64_t worst = 0;
    const std::uint32_t visited = all.for_each(group, lane, [&](std::size_t place, std::uint32_t index) {
      worst = std::max(worst, bit_cast<Bits>(window.error_at(index, results[place])) >> 32 << 32 | index);
    });
    const std::uint32_t part = static_cast<std::uint32_t>(group) % all.groups_each() % parts_of_a_window;
    platform::raise_together(&slice.worst_of_parts[part], worst);
    // Whole groups are counted by one lane, since an atomic for each warp would hold up the scan.
    if (all.length % window_group_share != 0) {
      platform::add_together(&slice.compared, visited);
    } else if (lane == 0) {
      platform::add(&slice.compared, std::uint64_t{visited} * platform::group_size);
    }
  }
};

// Runs after WindowScanner, when the parts' worst inputs are final. It takes the worst of those, and fetches
// its output for the reference to judge.
template <class Value>
struct WindowOutputFetcher {
  Slices all;
  const Value* results;

  ULPGATE_DEVICE void operator()(std::int64_t /*group*/, int lane) const {
    for (std::int64_t i = lane; i < all.count; i += platform::group_size) {
      Slice& slice = all.slices[i];
      std::uint64_t worst = 0;
      for (std::uint32_t part = 0; part < parts_of_a_window; ++part)
        worst = std::max(worst, slice.worst_of_parts[part]);
      slice.worst = worst;
      const std::uint64_t place = (slice.worst_index() - slice.offset) & (slice.window.count - 1);
      slice.output = bit_cast<WordOf<Value>>(results[i * all.length + place]);
    }
  }
};

ulpgate_status prepare_windows(const ulpgate_call* call, ulpgate_message* message) {
  for (int argument = 0; argument < static_cast<int>(call->output_count); ++argument) {
    const ulpgate_view& array = call->outputs[argument];
    const Slices all(*call->inputs, array);
    const std::int64_t groups = all.count * all.groups_each();
    if (array.type == ULPGATE_F64) {
      platform::launch(groups,
                       WindowWriter<std::uint64_t>{all, argument, static_cast<std::uint64_t*>(array.data)});
    } else {
      platform::launch(groups,
                       WindowWriter<std::uint32_t>{all, argument, static_cast<std::uint32_t*>(array.data)});
    }
  }
  return platform::finish(message);
}

template <class Value>
ulpgate_status scan_windows(const ulpgate_call* call, ulpgate_message* message) {
  const Slices all(*call->outputs, *call->inputs);
  const auto* results = static_cast<const Value*>(call->inputs->data);
  platform::launch(all.count * all.groups_each(), WindowScanner<Value>{all, results});
  platform::launch(1, WindowOutputFetcher<Value>{all, results});
  return platform::finish(message);
}

const abi::KernelRegistration window_prepare("window/prepare", prepare_windows);
const abi::KernelRegistration window_scan_f32("window/scan/f32", scan_windows<float>);
const abi::KernelRegistration window_scan_f64("window/scan/f64", scan_windows<double>);

}  // namespace
}  // namespace ulpgate::screen
