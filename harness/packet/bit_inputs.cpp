#include "harness/packet/bit_inputs.hpp"

#include <algorithm>
#include <set>

#include "harness/inputs/samples.hpp"
#include "harness/inputs/special_values.hpp"

namespace ulpgate::harness::packet {
namespace {

std::vector<Bits> special_values(const Element& element) {
  std::set<Bits> values;
  if (element.real) {
    for (const Point& point : special_points({*element.real, 1, {*element.real}})) values.insert(point[0]);
  } else {
    const auto highest = static_cast<Bits>(element.highest);
    const Bits root = Bits{1} << (4 * element.size);
    for (const Bits size : {Bits{0}, Bits{1}, Bits{2}, Bits{7}, root / 2, root - 1, root, highest / 3,
                            highest / 2 + 1, highest, highest + 1}) {
      values.insert({size & element.all_ones(), -size & element.all_ones()});
    }
  }
  return {values.begin(), values.end()};
}

// A scalar comparison gives 1 for true in some versions.
std::vector<Bits> masks(const Shape& shape) {
  if (shape.lanes == 1) return {0, shape.from.all_ones(), shape.from.one()};
  return {0, shape.from.all_ones()};
}

std::vector<Point> crossed_specials(const BitRule& rule, const Shape& shape) {
  std::vector<Point> points(1);
  for (int k = 0; k < rule.operands; ++k) {
    std::vector<Point> crossed;
    for (const Bits value : rule.mask_first&& k == 0 ? masks(shape) : special_values(shape.from)) {
      for (Point point : points) {
        point[k] = value;
        crossed.push_back(point);
      }
    }
    points = std::move(crossed);
  }
  return points;
}

std::vector<Point> sampled(const BitRule& rule, const Shape& shape, std::size_t count, Random& random) {
  const Element& element = shape.from;
  Case reals;
  reals.signature = {element.real.value_or(Type::f32), rule.operands, {}};
  reals.signature.arguments.fill(reals.signature.result);
  const std::vector<Bits> choices = masks(shape);

  std::vector<Point> points(count);
  for (std::size_t i = 0; i < count; ++i) {
    Point& point = points[i];
    // In runs, so that rows of neighbours have values of one kind, which round and cancel.
    if (element.real) point = sample(reals, static_cast<Spread>(i * spread_count / count), random);
    for (int k = 0; k < rule.operands && !element.real; ++k) {
      const std::int64_t dropped = random.between(64 - 8 * element.size, 63);
      const Bits size = random.bits() >> dropped;
      point[k] = (random.coin() ? size : -size) & element.all_ones();
    }
    if (rule.operands == 2 && i % 4 == 0) point[1] = (point[0] + random.between(-1, 1)) & element.all_ones();
    if (rule.mask_first) point[0] = choices[random.between(0, std::ssize(choices) - 1)];
  }
  return points;
}

// Row r takes every `step`th point from the rth on.
void add_rows(const std::vector<Point>& points, int operands, std::size_t length, std::size_t step,
              std::vector<PacketOperands>& rows) {
  for (std::size_t r = 0; r < points.size(); ++r) {
    PacketOperands& row = rows.emplace_back(operands * length);
    for (std::size_t i = 0; i < row.size(); ++i)
      row[i] = points[(r + i % length * step) % points.size()][i / length];
  }
}

}  // namespace

bool admits(const BitRule& rule, const Shape& shape, const Point& point) {
  if (rule.mask_first && std::ranges::count(masks(shape), point[0]) == 0) return false;
  return rule.admits == nullptr || rule.admits(shape, point);
}

std::vector<Shape> shapes_for(const BitRule& rule, const Shape& base) {
  std::vector<Shape> shapes;
  Shape shape = base;
  for (shape.shift = 0; shape.shift < (rule.shifted ? base.lanes : 1); ++shape.shift) {
    for (const int stride : rule.strided ? std::vector{1, 2, 3, 7, 16} : std::vector{1}) {
      shape.stride = stride;
      const int most = rule.partial ? base.lanes : 0;
      for (shape.count = most; shape.count >= 0; --shape.count) {
        for (shape.offset = 0; shape.count + shape.offset <= most; ++shape.offset) shapes.push_back(shape);
      }
    }
  }
  return shapes;
}

std::vector<PacketOperands> rows_for(const BitRule& rule, const Shape& shape, std::size_t samples,
                                     Random random) {
  std::vector<Point> specials = crossed_specials(rule, shape);
  std::vector<Point> others;
  if (rule.by_value && shape.from.size == 2 && (rule.length(shape) == 1 || shape.to.size > 2)) {
    for (Bits bits = 0; bits <= shape.from.all_ones(); ++bits) others.push_back({bits});
  } else {
    others = sampled(rule, shape, samples, random);
  }
  for (std::vector<Point>* points : {&specials, &others})
    std::erase_if(*points, [&](const Point& point) { return !admits(rule, shape, point); });

  std::vector<Point> all = specials;
  all.insert(all.end(), others.begin(), others.end());
  const std::size_t length = rule.length(shape);
  std::vector<PacketOperands> rows;
  add_rows(all, rule.operands, length, (all.size() / length) | 1, rows);
  // Where lanes are combined, the result depends on which values share a packet.
  if (rule.by_value && length > 1 && shape.from.code == shape.to.code) {
    add_rows(others, rule.operands, length, 1, rows);
    for (const std::size_t step : {std::size_t{0}, std::size_t{1}, specials.size() / 2})
      add_rows(specials, rule.operands, length, step, rows);
  }
  return rows;
}

}  // namespace ulpgate::harness::packet
