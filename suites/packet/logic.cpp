// Logic, selection and comparisons, on every type.
#include <functional>

#include "suites/packet/rules.hpp"

namespace ulpgate::suites::packet {
namespace {

Bits both(const Shape& /*shape*/, const Point& point) { return point[0] & point[1]; }
Bits either(const Shape& /*shape*/, const Point& point) { return point[0] | point[1]; }
Bits differing(const Shape& /*shape*/, const Point& point) { return point[0] ^ point[1]; }
Bits only_first(const Shape& /*shape*/, const Point& point) { return point[0] & ~point[1]; }
Bits selected(const Shape& /*shape*/, const Point& point) { return point[0] != 0 ? point[1] : point[2]; }

template <class Relation>
Bits mask(const Shape& shape, const Point& point) {
  const Element& element = shape.from;
  const bool holds = element.real ? Relation()(element.value(point[0]), element.value(point[1]))
                                  : Relation()(element.integer(point[0]), element.integer(point[1]));
  return holds ? element.all_ones() : 0;
}

// For a scalar, true is all ones in Eigen 3.4 and the number 1 in Eigen 5.
bool is_scalar_true(const Shape& shape, const PacketOperands& /*row*/, const ExpectedElement& wanted,
                    Bits got) {
  return shape.lanes == 1 && wanted.bits != 0 && got == shape.to.one();
}

template <class Relation>
BitRule comparison() {
  return {.define = each_lane<mask<Relation>>, .operands = 2, .also_accepts = is_scalar_true};
}

}  // namespace

std::vector<PacketPrimitive> logical_primitives() {
  return {
      {"pand", {each_lane<both>, 2}},
      {"por", {each_lane<either>, 2}},
      {"pxor", {each_lane<differing>, 2}},
      {"pandnot", {each_lane<only_first>, 2}},
      {"pselect", {.define = each_lane<selected>, .operands = 3, .mask_first = true}},
      {"pcmp_eq", comparison<std::equal_to<>>()},
      {"pcmp_lt", comparison<std::less<>>()},
      {"pcmp_le", comparison<std::less_equal<>>()},
  };
}

}  // namespace ulpgate::suites::packet
