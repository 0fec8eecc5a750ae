#include "harness/search/fused_scanner.hpp"

#include <algorithm>
#include <vector>

#include "backends/abi/fused_scan.hpp"

namespace ulpgate::harness {
namespace {

using abi::FusedWindow;

static_assert(FusedWindow::parts == screen::parts_of_a_window);

// Enough that a lane's start and its end cost little.
constexpr std::uint32_t most_visits = 256;
constexpr std::uint32_t most_steps = 1U << FusedWindow::step_bits;
// A millisecond on a fast GPU. Other cases' kernels wait for a call to end, and a GPU with a display ends one
// that takes seconds.
constexpr std::size_t inputs_of_a_call = 1 << 28;

// The errors that a scan aims at, as shares of the one to improve on. They begin a little under it, so that
// good places are hit often enough to be told from poor ones.
constexpr double aim_from = 0.995;
constexpr double aim_to = 1.01;

// Aiming is of no use if most inputs qualify, or if a lane's stretch has too few that do.
void aim(double ulp, FusedWindow& fused) {
  const double width = ulp * (aim_to - aim_from);
  const auto steps = static_cast<std::uint32_t>(std::min<std::uint64_t>(fused.per_lane, most_steps));
  if (width > 0.25 || steps * width < 1.5 * fused.visits) return;
  fused.aim = ulp * aim_from;
  fused.aim_width = width;
  fused.per_step = 1;
  fused.last_step = steps - 1;
}

FusedWindow as_fused(const Turn& turn) {
  const screen::Window& window = turn.fit->window;
  FusedWindow fused{};
  fused.first = window.first;
  fused.moves.at(window.argument) = 1;
  fused.lanes = std::max(window.count / most_visits, FusedWindow::parts);
  fused.visits = window.count / fused.lanes;
  fused.last_step = fused.visits - 1;
  fused.per_lane = fused.visits * window.stride;
  fused.per_step = window.stride;
  aim(turn.aim, fused);

  const Bits middle = window.count / 2 * window.stride;
  fused.middle = static_cast<double>(middle);
  fused.to_ulps = window.to_ulps;
  fused.head = window.head;
  fused.edges = window.edges;
  fused.factors = window.factors;
  double reach = 0;  // of the polynomial, on either side of zero
  double per_position = 1;
  double farthest = 1;
  for (std::size_t power = 0; power < fused.coefficients.size(); ++power) {
    fused.coefficients.at(power) = window.coefficients.at(power) * per_position;
    reach += magnitude(fused.coefficients.at(power)) * farthest;
    per_position *= window.per_index / static_cast<double>(window.stride);
    farthest *= fused.middle;
  }
  fused.crosses_an_edge = -reach <= window.edges[0] || reach >= window.edges[1] ? 1 : 0;
  return fused;
}

void take_answers(const FusedWindow& fused, Turn& turn) {
  const screen::Window& window = turn.fit->window;
  turn.slice = {window, 0, fused.compared, std::ranges::max(fused.worst_of_parts), fused.worst_of_parts};
  const std::uint32_t index = turn.slice.worst_index();
  turn.worst = window.first;
  turn.worst.at(window.argument) +=
      fused.position_of(index / most_steps % fused.lanes, std::min(index % most_steps, fused.last_step));
}

}  // namespace

const Kernel* fused_scan_of(const Backend& backend, const std::string& kernel) {
  return backend.find(ULPGATE_FUSED_SCAN_PREFIX + kernel);
}

void scan_fused(const Backend& backend, const Kernel& scan, std::span<Turn> turns) {
  std::vector<FusedWindow> windows;
  for (const Turn& turn : turns) {
    if (turn.fit) windows.push_back(as_fused(turn));
  }
  if (windows.empty()) return;
  const std::uint32_t lanes = std::ranges::max(windows, {}, &FusedWindow::lanes).lanes;
  const std::size_t bytes = std::span(windows).size_bytes();
  const Buffer table = backend.allocate(bytes);
  backend.upload(table.get(), windows.data(), bytes);
  {
    const std::unique_lock on_device = backend.take_turn_on_device();
    const std::size_t bytes_of_a_call = inputs_of_a_call / most_visits / lanes * sizeof(FusedWindow);
    for (std::size_t done = 0; done < bytes; done += bytes_of_a_call) {
      scan({}, {{vector_view(table.get() + done, ULPGATE_U8, std::min(bytes_of_a_call, bytes - done))}},
           {{{"lanes", ULPGATE_U32, 1, &lanes}}});
    }
  }
  backend.download(windows.data(), table.get(), bytes);
  for (auto window = windows.begin(); Turn & turn : turns) {
    if (turn.fit) take_answers(*window++, turn);
  }
}

bool output_bears_out_scan(const Turn& turn) {
  const screen::Window& window = turn.slice.window;
  const Bits position = turn.worst.at(window.argument) - window.first.at(window.argument);
  const double from_middle =
      static_cast<double>(position) / static_cast<double>(window.stride) - window.count / 2.0;
  const double error =
      window.error_where(from_middle * window.per_index, bit_cast<double>(turn.slice.output));
  const double found = turn.slice.worst_error();
  if (!is_finite(error) || !is_finite(found)) return is_finite(error) == is_finite(found);
  // The polynomial is rounded differently here, and the scan keeps 20 bits of an error.
  return magnitude(error - found) <= 0x1p-7 + error * 0x1p-19;
}

}  // namespace ulpgate::harness
