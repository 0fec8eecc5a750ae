// pcast: to nearest for a real target, toward zero for an integer.
#include <cmath>

#include "numbers/exact.hpp"
#include "suites/packet/rules.hpp"

namespace ulpgate::suites::packet {
namespace {

ExpectedElement converted(const Shape& shape, Bits source) {
  const Element& to = shape.to;
  const double value = shape.from.value(source);
  if (to.real) return want(round_to(to.format(), value), {source});
  const double whole = std::trunc(value);
  // C leaves the rest open.
  const bool fits = whole >= static_cast<double>(to.lowest) && whole < -static_cast<double>(to.lowest);
  if (!fits) return {ExpectedElement::Requirement::anything};
  return want(static_cast<Bits>(static_cast<std::int64_t>(whole)) & to.all_ones(), {source});
}

std::vector<ExpectedElement> each_converted(const Shape& shape, const PacketOperands& row) {
  std::vector<ExpectedElement> wanted(row.size());
  for (std::size_t i = 0; i < row.size(); ++i) wanted[i] = converted(shape, row[i]);
  return wanted;
}

}  // namespace

BitRule cast_rule() { return {.define = each_converted, .by_value = true}; }

}  // namespace ulpgate::suites::packet
