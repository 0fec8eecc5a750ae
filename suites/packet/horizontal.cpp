// Primitives that compute across lanes: the reductions, and plset.
#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

#include "numbers/exact.hpp"
#include "suites/packet/rules.hpp"

namespace ulpgate::suites::packet {
namespace {

using Values = std::vector<double>;

// A double has over twice the digits of the narrower formats, so rounding its sum or product again is
// harmless.
template <class Operation>
struct Rounded {
  Format format;

  double operator()(double x, double y) const { return decode(format, round_to(format, Operation()(x, y))); }
};

Values values_of(const Shape& shape, const PacketOperands& row) {
  Values values(row.size());
  std::ranges::transform(row, values.begin(), [&](Bits bits) { return shape.from.value(bits); });
  return values;
}

template <class Combine>
double left_to_right(const Values& values, const Combine& combine) {
  return std::accumulate(values.begin() + 1, values.end(), values.front(), combine);
}

// The orders that shuffles give: each round pairs the lanes whose numbers differ in one bit, and what is left
// goes from left to right.
template <class Combine, class Test>
bool any_usual_order(const Values& values, const Combine& combine, const Test& test) {
  if (test(left_to_right(values, combine))) return true;
  for (std::size_t bit = values.size() / 2; bit > 0; bit /= 2) {
    Values paired;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if ((i & bit) == 0) paired.push_back(combine(values[i], values.at(i | bit)));
    }
    if (any_usual_order(paired, combine, test)) return true;
  }
  return false;
}

// Every order and bracketing: the results of a set of lanes are those of its two parts, for each way to part
// it.
template <class Combine, class Test>
bool any_order(const Values& values, const Combine& combine, const Test& test) {
  std::vector<std::vector<Bits>> results(std::size_t{1} << values.size());
  for (std::size_t set = 1; set < results.size(); ++set) {
    std::vector<Bits>& own = results[set];
    if (std::has_single_bit(set)) own.push_back(bit_cast<Bits>(values[std::countr_zero(set)]));
    for (std::size_t part = (set - 1) & set; part > (set ^ part); part = (part - 1) & set) {
      for (const Bits x : results[part]) {
        for (const Bits y : results[set ^ part])
          own.push_back(bit_cast<Bits>(combine(bit_cast<double>(x), bit_cast<double>(y))));
      }
    }
    std::ranges::sort(own);
    own.erase(std::unique(own.begin(), own.end()), own.end());
  }
  return std::ranges::any_of(results.back(), [&](Bits bits) { return test(bit_cast<double>(bits)); });
}

std::vector<ExpectedElement> one_result(const Shape& shape, double value) {
  const Bits bits = round_to(shape.to.format(), value);
  return {want(bits, {bits})};
}

template <class Operation>
std::vector<ExpectedElement> folded(const Shape& shape, const PacketOperands& row) {
  return one_result(shape, left_to_right(values_of(shape, row), Rounded<Operation>{shape.to.format()}));
}

// A GPU's float4 and double2 go from left to right. Other packets may take any order, and the 16-bit ones may
// keep their partial results in f32.
template <class Operation>
bool is_of_another_order(const Shape& shape, const PacketOperands& row, const ExpectedElement& /*wanted*/,
                         Bits got) {
  constexpr int most_lanes_searched = 8;
  const bool narrow = shape.to.size == 2;
  if (shape.on_gpu && !narrow) return false;
  const Format format = shape.to.format();
  const Values values = values_of(shape, row);
  const auto is_got = [&](double value) {
    return is_nan(value) ? format.is_nan(got) : round_to(format, value) == got;
  };
  std::vector<Rounded<Operation>> ways{{format}};
  if (narrow) ways.push_back({format_of(Type::f32)});
  const auto in_usual_order = [&](const auto& way) { return any_usual_order(values, way, is_got); };
  return std::ranges::any_of(ways, in_usual_order) ||
         (shape.lanes <= most_lanes_searched &&
          std::ranges::any_of(ways, [&](const auto& way) { return any_order(values, way, is_got); }));
}

template <class Order>
std::vector<ExpectedElement> first_by(const Shape& shape, const PacketOperands& row) {
  return one_result(shape, std::ranges::min(values_of(shape, row), Order()));
}

bool is_number(const Shape& shape, const Point& point) { return !shape.from.is_nan(point[0]); }

bool is_equal_lane(const Shape& shape, const PacketOperands& row, const ExpectedElement& wanted, Bits got) {
  return shape.to.value(got) == shape.to.value(wanted.bits) && std::ranges::count(row, got) != 0;
}

std::vector<ExpectedElement> counted_up(const Shape& shape, const PacketOperands& row) {
  std::vector<ExpectedElement> wanted(shape.lanes, want(row[0], {row[0]}));
  for (int i = 1; i < shape.lanes; ++i)
    wanted[i].bits = round_to(shape.to.format(), shape.from.value(row[0]) + i);
  return wanted;
}

template <class Operation>
PacketPrimitive fold(std::string_view name) {
  return {name,
          {.define = folded<Operation>, .by_value = true, .also_accepts = is_of_another_order<Operation>},
          "",
          true};
}

template <class Order>
PacketPrimitive extreme(std::string_view name) {
  return {name,
          {.define = first_by<Order>, .by_value = true, .also_accepts = is_equal_lane, .admits = is_number},
          "",
          true};
}

}  // namespace

std::vector<PacketPrimitive> horizontal_primitives() {
  return {
      fold<std::plus<>>("predux"),
      fold<std::multiplies<>>("predux_mul"),
      extreme<std::less<>>("predux_min"),
      extreme<std::greater<>>("predux_max"),
      {"plset", {.define = counted_up, .length = [](const Shape&) { return 1; }, .by_value = true}},
  };
}

}  // namespace ulpgate::suites::packet
