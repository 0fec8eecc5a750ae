#include "harness/search/moves.hpp"

#include <algorithm>
#include <bit>

namespace ulpgate::harness {
namespace {

template <class Range>
const auto& any_of_these(const Range& range, Random& random) {
  return range[random.between(0, std::ssize(range) - 1)];
}

// It keeps its sign and stays finite.
Bits moved(Format format, Bits value, std::int64_t steps) {
  const auto size = static_cast<std::int64_t>(format.unsigned_part(value));
  const auto last = static_cast<std::int64_t>(format.max_finite());
  return (value & format.sign_bit()) | static_cast<Bits>(size + std::clamp(steps, -size, last - size));
}

std::int64_t any_distance(Format format, Distances distances, Random& random) {
  const std::int64_t binade = format.precision - 1;
  const std::int64_t closest = std::min<std::int64_t>(std::bit_width(distances.closest), binade);
  const std::int64_t farthest = std::max(closest, binade - distances.halvings_of_reach);
  const std::int64_t reach = std::int64_t{1} << random.between(closest, farthest);
  return random.between(-reach, reach);
}

}  // namespace

Point near_a_parent(const Signature& signature, const Parents& parents, std::size_t turn, Distances distances,
                    Random& random) {
  Point point = any_of_these(parents[turn % parents.size()].finds, random);
  const std::int64_t chosen = random.between(1, (1 << signature.arity) - 1);
  // Arguments that move in step follow a ridge, such as x = a in igamma.
  const bool in_step = random.between(0, 3) == 0;
  const Random shared = random;
  for (int i = 0; i < signature.arity; ++i) {
    if ((chosen >> i & 1) == 0 || is_integer(signature.arguments[i])) continue;
    const Format format = format_of(signature.arguments[i]);
    if (in_step) random = shared;
    point[i] = moved(format, point[i], any_distance(format, distances, random));
  }
  return point;
}

Point anywhere(const Signature& signature, std::span<const JudgedOutput> fixed, Random& random) {
  Point point = any_of_these(fixed, random).point;
  const std::int64_t argument = random.between(0, signature.arity - 1);
  if (random.between(0, 3) != 0 || is_integer(signature.arguments[argument])) return point;
  const Format format = format_of(signature.arguments[argument]);
  const std::int64_t reach = std::min(random.coin() ? 10 : 60, format.emax() - 1);
  const Bits sign = random.coin() ? format.sign_bit() : 0;
  const Bits edge =
      sign | static_cast<Bits>(format.emax() + random.between(-reach, reach)) * format.min_normal();
  point[argument] = random.coin() ? moved(format, edge, any_distance(format, {1 << 16}, random))
                                  : edge | random.bits() % format.min_normal();
  return point;
}

}  // namespace ulpgate::harness
