#include "harness/packet/element.hpp"

#include <fmt/format.h>

#include <charconv>

#include "references/values.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness::packet {

double Element::value(Bits bits) const {
  return real ? decode(*real, bits) : static_cast<double>(integer(bits));
}

Bits Element::one() const { return real ? round_to(format(), 1.0) : 1; }

std::string Element::text(Bits bits) const {
  return real ? argument_text(*real, bits) : std::to_string(integer(bits));
}

Bits Element::parse(const std::string& text) const {
  if (real) return parse_value(*real, text);
  std::int64_t number = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), last, number);
  if (error != std::errc{} || end != last || number < lowest || number > highest)
    throw BadInput(fmt::format("'{}' is not a whole number from {} to {}", text, lowest, highest));
  return static_cast<Bits>(number) & all_ones();
}

}  // namespace ulpgate::harness::packet
