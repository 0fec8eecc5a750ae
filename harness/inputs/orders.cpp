#include "harness/inputs/orders.hpp"

#include "harness/inputs/samples.hpp"
#include "harness/inputs/special_values.hpp"

namespace ulpgate::harness {

std::vector<Point> inputs_by_order(const Case& subject, Effort effort, std::uint64_t seed) {
  // CUDA's limit for yn depends on the order, so budgets/data has an entry for each of these. None is
  // negative, since CUDA defines the result there as NaN, and POSIX does not.
  constexpr std::array orders{0, 1, 2, 3, 8, 32, 128};
  const Type type = subject.signature.result;
  Case of_x = subject;
  of_x.signature = {type, 1, {type}};
  Random random(seed, subject.inputs_id, Purpose::samples);
  std::vector<Point> points;
  for (const int order : orders) {
    // The function changes from growing to oscillating near x = n, and libraries change their method there.
    of_x.domain = {0, 2.0 * order + 16};
    std::vector<Point> values = special_points(of_x.signature);
    const Bits at_order = round_to(format_of(type), order == 0 ? 1.0 : order);
    values.insert(values.end(), {{at_order - 1}, {at_order}, {at_order + 1}});
    for (int i = 0; i < (effort == Effort::quick ? 1 << 8 : 1 << 13); ++i) {
      constexpr std::array spreads{Spread::domain, Spread::encodings, Spread::domain, Spread::moderate};
      values.push_back(sample(of_x, spreads.at(i % spreads.size()), random));
    }
    for (const Point& value : values) points.push_back({static_cast<Bits>(order), value[0]});
  }
  // An odd order changes the sign at a negative x. This one is tried only well past x = n, since the others
  // cover the rest.
  constexpr Bits large_odd_order = 33;
  for (int i = 0; i < 64; ++i) {
    const double size = 50 + 50 * random.fraction();
    points.push_back({large_odd_order, round_to(format_of(type), i % 2 == 0 ? size : -size)});
  }
  return points;
}

}  // namespace ulpgate::harness
