// Arithmetic on integers, as C++ has it: u8 wraps, a bool is whether the result is not 0, and signed overflow
// and division by zero are undefined, so never tried.
#include <algorithm>
#include <optional>

#include "suites/packet/rules.hpp"

namespace ulpgate::suites::packet {
namespace {

using Wide = __int128;
using Result = std::optional<Wide>;
using IntegerOperation = Result (*)(const Element&, Wide, Wide, Wide);

bool overflows(const Element& element, Wide value) {
  return element.lowest < 0 && (value < element.lowest || value > element.highest);
}

Result sum(const Element& /*element*/, Wide x, Wide y, Wide /*z*/) { return x + y; }
Result difference(const Element& /*element*/, Wide x, Wide y, Wide /*z*/) { return x - y; }
Result product(const Element& /*element*/, Wide x, Wide y, Wide /*z*/) { return x * y; }
Result quotient(const Element& /*element*/, Wide x, Wide y, Wide /*z*/) { return y == 0 ? Result() : x / y; }
Result smaller(const Element& /*element*/, Wide x, Wide y, Wide /*z*/) { return std::min(x, y); }
Result larger(const Element& /*element*/, Wide x, Wide y, Wide /*z*/) { return std::max(x, y); }
Result distance(const Element& /*element*/, Wide x, Wide y, Wide /*z*/) { return x < y ? y - x : x - y; }
Result product_and_sum(const Element& element, Wide x, Wide y, Wide z) {
  return overflows(element, x * y) ? Result() : x * y + z;
}

template <IntegerOperation operation>
Result apply(const Element& element, const Point& point) {
  return operation(element, element.integer(point[0]), element.integer(point[1]), element.integer(point[2]));
}

template <IntegerOperation operation>
bool is_defined(const Shape& shape, const Point& point) {
  const Result result = apply<operation>(shape.from, point);
  return result && !overflows(shape.from, *result);
}

template <IntegerOperation operation>
Bits stored(const Shape& shape, const Point& point) {
  const Wide result = apply<operation>(shape.from, point).value();
  if (shape.to.code == ULPGATE_BOOL) return result != 0 ? 1 : 0;
  return static_cast<Bits>(result) & shape.to.all_ones();
}

template <IntegerOperation operation>
BitRule rule(int operands = 2) {
  return {.define = each_lane<stored<operation>>, .operands = operands, .admits = is_defined<operation>};
}

}  // namespace

std::vector<PacketPrimitive> integer_primitives() {
  return {
      {"padd", rule<sum>()},      {"psub", rule<difference>()},   {"pmul", rule<product>()},
      {"pdiv", rule<quotient>()}, {"pabsdiff", rule<distance>()}, {"pmadd", rule<product_and_sum>(3)},
      {"pmin", rule<smaller>()},  {"pmax", rule<larger>()},
  };
}

}  // namespace ulpgate::suites::packet
