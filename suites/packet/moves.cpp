// Primitives that move bits and change none.
#include "suites/packet/rules.hpp"

namespace ulpgate::suites::packet {
namespace {

using ExpectedElements = std::vector<ExpectedElement>;

ExpectedElement copy_of(Bits bits) { return want(bits, {bits}); }

// Element i of the output is element source(i) of the input.
template <class Source>
ExpectedElements picked(const PacketOperands& row, int count, const Source& source) {
  ExpectedElements wanted(count);
  for (int i = 0; i < count; ++i) wanted[i] = copy_of(row.at(source(i)));
  return wanted;
}

ExpectedElements in_order(const Shape& shape, const PacketOperands& row) {
  return picked(row, shape.lanes, [](int i) { return i; });
}

ExpectedElements doubled(const Shape& shape, const PacketOperands& row) {
  return picked(row, shape.lanes, [](int i) { return i / 2; });
}

ExpectedElements broadcast(const Shape& shape, const PacketOperands& row) {
  return ExpectedElements(shape.lanes, copy_of(row[0]));
}
ExpectedElements first(const Shape& /*shape*/, const PacketOperands& row) { return {copy_of(row[0])}; }

ExpectedElements reversed(const Shape& shape, const PacketOperands& row) {
  return picked(row, shape.lanes, [&](int i) { return shape.lanes - 1 - i; });
}

ExpectedElements transposed(const Shape& shape, const PacketOperands& row) {
  const int n = shape.lanes;
  return picked(row, n * n, [&](int i) { return i % n * n + i / n; });
}

ExpectedElements gathered(const Shape& shape, const PacketOperands& row) {
  return picked(row, shape.lanes, [&](int i) { return i * shape.stride; });
}

ExpectedElements scattered(const Shape& shape, const PacketOperands& row) {
  ExpectedElements wanted(shape.lanes * shape.stride);
  for (int i = 0; i < shape.lanes; ++i) wanted[i * shape.stride] = copy_of(row[i]);
  return wanted;
}

// Eigen does not say what the other lanes hold.
ExpectedElements partly_loaded(const Shape& shape, const PacketOperands& row) {
  ExpectedElements wanted(shape.lanes, {ExpectedElement::Requirement::anything});
  for (int i = 0; i < shape.count; ++i) wanted[shape.offset + i] = copy_of(row[i]);
  return wanted;
}

ExpectedElements partly_stored(const Shape& shape, const PacketOperands& row) {
  return picked(row, shape.count, [&](int i) { return shape.offset + i; });
}

Bits all_ones(const Shape& shape, const Point& /*point*/) { return shape.to.all_ones(); }
Bits all_zeros(const Shape& /*shape*/, const Point& /*point*/) { return 0; }

// To elements that are as wide or wider, with the first of the input in the low bits.
ExpectedElements regrouped(const Shape& shape, const PacketOperands& row) {
  const std::size_t parts = row.size() / shape.lanes;
  ExpectedElements wanted(shape.lanes, want(0, {}));
  for (std::size_t i = 0; i < row.size(); ++i) {
    wanted[i / parts].bits |= row[i] << (i % parts * 8 * shape.from.size);
    wanted[i / parts].source[0] = row[i];
  }
  return wanted;
}

int one_value(const Shape& /*shape*/) { return 1; }
int half_the_lanes(const Shape& shape) { return shape.lanes / 2; }
int a_block(const Shape& shape) { return shape.lanes * shape.lanes; }
int a_stretch(const Shape& shape) { return shape.lanes * shape.stride; }
int as_many_bytes(const Shape& shape) { return shape.lanes * shape.to.size / shape.from.size; }

}  // namespace

std::vector<PacketPrimitive> moving_primitives() {
  const BitRule aligned{in_order};
  const BitRule unaligned{.define = in_order, .shifted = true};
  return {
      {"pload", aligned},
      {"ploadu", unaligned},
      {"ploadt_ro", aligned, "aligned"},
      {"ploadt_ro", unaligned, "unaligned"},
      {"ploaddup", {.define = doubled, .length = half_the_lanes, .shifted = true}},
      {"pstore", aligned},
      {"pstoreu", unaligned},
      {"pload_partial", {.define = partly_loaded, .partial = true}},
      {"ploadu_partial", {.define = partly_loaded, .shifted = true, .partial = true}},
      {"pstore_partial", {.define = partly_stored, .partial = true}},
      {"pstoreu_partial", {.define = partly_stored, .shifted = true, .partial = true}},
      {"pgather", {.define = gathered, .length = a_stretch, .shifted = true, .strided = true}},
      {"pscatter", {.define = scattered, .shifted = true, .strided = true}},
      {"pset1", {.define = broadcast, .length = one_value}},
      {"pfirst", {first}},
      {"preverse", {reversed}},
      {.name = "ptranspose", .rule = {.define = transposed, .length = a_block}, .on_half2 = true},
      {"ptrue", {each_lane<all_ones>}},
      {"pzero", {each_lane<all_zeros>}},
  };
}

BitRule reinterpret_rule() { return {.define = regrouped, .length = as_many_bytes}; }

}  // namespace ulpgate::suites::packet
