#include "harness/search/fused_scanner.hpp"

#include <algorithm>
#include <vector>

#include "backends/abi/fused_scan.hpp"

namespace ulpgate::harness {
namespace {

static_assert(abi::FusedWindow::parts == screen::parts_of_a_window);

// A few milliseconds on a fast GPU. Other cases' kernels wait for a call to end, and a GPU with a display
// ends one that takes seconds.
constexpr std::int64_t inputs_of_a_call = 1 << 30;

abi::FusedWindow as_fused(const screen::Window& window) {
  abi::FusedWindow fused{};
  fused.first = window.first;
  fused.strides.at(window.argument) = window.stride;
  fused.count = window.count;
  fused.to_ulps = window.to_ulps;
  fused.head = window.head;
  fused.edges = window.edges;
  fused.factors = window.factors;
  double reach = 0;  // of the polynomial, on either side of zero
  double per_index = 1;
  double farthest = 1;
  for (std::size_t power = 0; power < fused.coefficients.size(); ++power) {
    fused.coefficients.at(power) = window.coefficients.at(power) * per_index;
    reach += magnitude(fused.coefficients.at(power)) * farthest;
    per_index *= window.per_index;
    farthest *= window.count / 2.0;
  }
  fused.crosses_an_edge = -reach <= window.edges[0] || reach >= window.edges[1] ? 1 : 0;
  return fused;
}

}  // namespace

const Kernel* fused_scan_of(const Backend& backend, const std::string& kernel) {
  return backend.find(ULPGATE_FUSED_SCAN_PREFIX + kernel);
}

void scan_fused(const Backend& backend, const Kernel& scan, std::span<screen::Slice> slices) {
  if (slices.empty()) return;
  std::vector<abi::FusedWindow> windows;
  std::int64_t longest = 0;
  for (const screen::Slice& slice : slices) {
    windows.push_back(as_fused(slice.window));
    longest = std::max<std::int64_t>(longest, slice.window.count);
  }
  const std::size_t bytes = std::span(windows).size_bytes();
  const Buffer table = backend.allocate(bytes);
  backend.upload(table.get(), windows.data(), bytes);
  {
    const std::unique_lock turn = backend.take_turn_on_device();
    const std::size_t bytes_of_a_call =
        std::max<std::int64_t>(1, inputs_of_a_call / longest) * sizeof(abi::FusedWindow);
    for (std::size_t done = 0; done < bytes; done += bytes_of_a_call) {
      scan({}, {{vector_view(table.get() + done, ULPGATE_U8, std::min(bytes_of_a_call, bytes - done))}},
           {{{"longest", ULPGATE_I64, 1, &longest}}});
    }
  }
  backend.download(windows.data(), table.get(), bytes);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    slices[i].compared = windows[i].compared;
    slices[i].worst_of_parts = windows[i].worst_of_parts;
    slices[i].worst = std::ranges::max(windows[i].worst_of_parts);
  }
}

bool output_bears_out_scan(const screen::Slice& slice) {
  const double error = slice.window.error_at(slice.worst_index(), bit_cast<double>(slice.output));
  if (!is_finite(error) || !is_finite(slice.worst_error()))
    return is_finite(error) == is_finite(slice.worst_error());
  // The polynomial is rounded differently here, and the scan keeps 20 bits of an error.
  return magnitude(error - slice.worst_error()) <= 0x1p-7 + error * 0x1p-19;
}

}  // namespace ulpgate::harness
