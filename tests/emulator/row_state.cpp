#include "tests/emulator/row_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "tests/emulator/formats.hpp"

namespace ulpgate::emulator {
namespace {

// What a row finds where it has put nothing.
constexpr u8 filler = 0xcd;

using Names = std::map<std::string, u64>;

struct Item {
  u64 bits = 0;
  u64 step = 0;  // from each lane to the next
  std::size_t size = 4;
};

std::vector<std::string> pieces(const std::string& text, char separator) {
  std::vector<std::string> all;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) {
    if (!piece.empty()) all.push_back(piece);
  }
  return all;
}

Item parse_item(const std::string& text, const Names& names) {
  if (text.find('.') != std::string::npos || text.find("inf") != std::string::npos) {
    const Format format = text.back() == 'h' ? f16 : text.back() == 'f' ? f32 : f64;
    return {format.encode(std::strtod(text.substr(0, text.size() - 1).c_str(), nullptr)), 0,
            static_cast<std::size_t>(format.exponent_bits + format.fraction_bits + 1) / 8};
  }
  Item item;
  for (const std::string& term : pieces(text, '+')) {
    const auto named = names.find(term);
    if (term.starts_with("lane*")) {
      item.step = std::stoull(term.substr(5), nullptr, 0);
    } else {
      item.bits += named != names.end() ? named->second : std::stoull(term, nullptr, 0);
    }
    if (named != names.end() || (term.starts_with("0x") && term.size() > 10)) item.size = 8;
  }
  if (text.back() == 'L' || text.back() == 'H') item.size = text.back() == 'L' ? 8 : 2;
  return item;
}

std::vector<u32> words_of(const std::vector<Item>& items, int lane) {
  std::vector<u32> words(2 * items.size());
  std::size_t size = 0;
  for (const Item& item : items) {
    const u64 bits = item.bits + lane * item.step;
    std::memcpy(reinterpret_cast<std::byte*>(words.data()) + size, &bits, item.size);
    size += item.size;
  }
  words.resize((size + 3) / 4);
  return words;
}

// False if the place is one that each lane has for itself.
bool assign_to_wave(Wave& wave, const std::string& place, const std::vector<Item>& items) {
  const u64 bits = items.front().bits;
  if (place == "vcc" || place == "exec") {
    wave.set_pair(place == "vcc" ? vcc_register : exec_register, bits);
  } else if (place == "scc") {
    wave.scc = bits != 0;
  } else if (place == "mode") {
    wave.mode.bits = static_cast<u32>(bits);
  } else if (place == "model") {
    wave.model = static_cast<Model>(bits);
  } else if (place == "m0" || (place.front() == 's' && !place.starts_with("shared"))) {
    std::ranges::copy(words_of(items, 0),
                      &wave.scalars.at(place == "m0" ? m0_register : std::stoi(place.substr(1))));
  } else {
    return false;
  }
  return true;
}

void assign_to_lanes(RowState& state, const std::string& place, const std::vector<Item>& items, u64 lanes) {
  const std::size_t bracket = place.find('[');
  const std::string name = place.substr(0, bracket);
  const bool has_index = bracket != std::string::npos;
  const Item index =
      has_index ? parse_item(place.substr(bracket + 1, place.size() - bracket - 2), {}) : Item{};
  const bool is_register = name.front() == 'v' || name.front() == 'a';
  if (is_register && has_index) lanes &= u64{1} << index.bits;
  for (int lane = 0; lane < lane_count; ++lane) {
    if ((lanes >> lane & 1) == 0) continue;
    const std::vector<u32> words = words_of(items, lane);
    if (is_register) {
      int number = std::stoi(name.substr(1)) + (name.front() == 'a' ? first_accumulation_register : 0);
      for (const u32 word : words) state.wave.vectors.at(number++)[lane] = word;
      continue;
    }
    auto& memory = name == "global"   ? state.global_memory
                   : name == "shared" ? state.shared_memory
                                      : state.private_memory;
    const std::size_t first = index.bits + lane * (name == "private" ? RowState::private_bytes : index.step);
    std::memcpy(&memory.at(first), words.data(), 4 * words.size());
  }
}

template <class Range>
std::string first_difference(const std::string& name, const Range& got, const Range& expected) {
  if (got == expected) return "";
  const auto [left, right] = std::ranges::mismatch(got, expected);
  return fmt::format("{}[{}] is {:#x}, not {:#x}. ", name, left - got.begin(), static_cast<u32>(*left),
                     static_cast<u32>(*right));
}

}  // namespace

RowState::RowState()
    : global_memory(global_bytes, std::byte{filler}),
      shared_memory(shared_bytes, std::byte{filler}),
      private_memory(private_bytes * lane_count, std::byte{filler}) {
  std::memset(wave.scalars.data(), filler, sizeof wave.scalars);
  std::memset(wave.vectors.data(), filler, sizeof wave.vectors);
  wave.set_pair(exec_register, all_lanes);
}

void RowState::assign(const std::string& assignments, u64 lanes, u64 global_address) {
  const Names names{{"active", lanes},
                    {"global", global_address},
                    {"shared", shared_aperture},
                    {"private", private_aperture}};
  for (const std::string& assignment : pieces(assignments, ' ')) {
    const std::size_t equals = assignment.find('=');
    std::vector<Item> items;
    for (const std::string& text : pieces(assignment.substr(equals + 1), ','))
      items.push_back(parse_item(text, names));
    const std::string place = assignment.substr(0, equals);
    if (!assign_to_wave(wave, place, items)) assign_to_lanes(*this, place, items, lanes);
  }
}

std::string RowState::difference_from(const RowState& expected) const {
  const Wave& other = expected.wave;
  const auto [registers, others] =
      std::ranges::mismatch(wave.vectors, other.vectors,
                            [](const auto& x, const auto& y) { return std::memcmp(&x, &y, sizeof x) == 0; });
  const auto number = registers - wave.vectors.begin();
  return (number < spare_register ? first_difference("v" + std::to_string(number), *registers, *others)
                                  : "") +
         first_difference("s", wave.scalars, other.scalars) +
         first_difference("scc", std::array{wave.scc}, std::array{other.scc}) +
         first_difference("mode", std::array{wave.mode.bits}, std::array{other.mode.bits}) +
         first_difference("global", global_memory, expected.global_memory) +
         first_difference("shared", shared_memory, expected.shared_memory) +
         first_difference("private", private_memory, expected.private_memory);
}

}  // namespace ulpgate::emulator
