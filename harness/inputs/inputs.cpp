#include "harness/inputs/inputs.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_sort.h>

#include <algorithm>

#include "harness/inputs/hard_places.hpp"
#include "harness/inputs/landmarks.hpp"
#include "harness/inputs/narrow_steps.hpp"
#include "harness/inputs/orders.hpp"
#include "harness/inputs/ranges.hpp"
#include "harness/inputs/samples.hpp"
#include "harness/inputs/special_values.hpp"

namespace ulpgate::harness {
namespace {

void append(std::vector<Point>& points, const std::vector<Point>& more) {
  points.insert(points.end(), more.begin(), more.end());
}

// With several arguments, along a few lines on which all but one are fixed.
std::vector<Point> find_landmarks(const Case& subject, Random random) {
  const int lines = subject.signature.arity == 1 ? 1 : 2 * spread_count;
  std::vector<Point> landmarks;
  for (int line = 0; line < lines; ++line) {
    append(landmarks,
           landmarks_along(subject, sample(subject, static_cast<Spread>(line % spread_count), random)));
  }
  return landmarks;
}

std::vector<Point> draw_samples(const Case& subject, const std::vector<Point>& landmarks, std::size_t count,
                                const Random& random) {
  std::vector<Point> points(count);
  const std::size_t kinds = spread_count + (landmarks.empty() ? 0 : 1);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    Random own = random.for_item(i);
    points[i] = i % kinds == spread_count ? sample_near(subject, landmarks, own)
                                          : sample(subject, static_cast<Spread>(i % kinds), own);
  });
  return points;
}

// Arguments that are drawn apart are almost never nearly equal, nor multiples of each other.
std::vector<Point> draw_related_arguments(const Case& subject, Effort effort, std::uint64_t seed) {
  const Signature& signature = subject.signature;
  if (subject.input_edition < 2 || signature.arity == 1 || signature.arguments[1] != signature.arguments[0])
    return {};
  Random random(seed, subject.inputs_id, Purpose::pairs);
  std::vector<Point> points(effort == Effort::quick ? 1 << 10 : 1 << 15);
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = signature.arity == 2 && i % 2 == 0 ? sample_multiple(subject, random)
                                                   : sample_nearly_equal(subject, random);
  }
  if (signature.arity == 2) append(points, multiples_of_subnormals(format_of(signature.arguments[0])));
  return points;
}

// The usual inputs are made as if every type had a sign.
void drop_absent_signs(const Signature& signature, std::vector<Point>& points) {
  for (int i = 0; i < signature.arity; ++i) {
    if (!is_narrow(signature.arguments[i])) continue;
    for (Point& point : points) point[i] &= format_of(signature.arguments[i]).last_encoding();
  }
}

}  // namespace

std::vector<Point> usual_inputs(const Case& subject, Effort effort, std::uint64_t seed) {
  const Signature& signature = subject.signature;
  if (has_order(signature)) return inputs_by_order(subject, effort, seed);
  std::vector<Point> points;
  std::vector<Point> landmarks;
  std::vector<Point> samples;
  tbb::parallel_invoke(
      [&] {
        points = special_points(signature);
        append(points, every_exponent(subject, Random(seed, subject.inputs_id, Purpose::exponents)));
      },
      [&] {
        landmarks = find_landmarks(subject, Random(seed, subject.inputs_id, Purpose::lines));
        const std::size_t count = (std::size_t{1} << (effort == Effort::quick ? 12 : 18)) * signature.arity;
        samples = draw_samples(subject, landmarks, count, Random(seed, subject.inputs_id, Purpose::samples));
      });
  for (const Point& landmark : landmarks) {
    for (int steps = -3; steps < 3; ++steps) points.push_back(stepped(signature, landmark, steps));
  }
  append(points, samples);
  append(points, draw_related_arguments(subject, effort, seed));
  append(points, inputs_at_hard_places(subject, effort, seed));
  append(points, inputs_at_narrow_steps(subject));
  drop_absent_signs(signature, points);
  return points;
}

Inputs fixed_inputs(const Case& subject, Effort effort, std::uint64_t seed) {
  const Signature& signature = subject.signature;
  std::vector<Point> points;
  if (!subject.ranges.empty() && count_of_inputs(subject) <= (effort == Effort::quick ? 0x1p16 : 0x1p21)) {
    points = all_inputs(subject);
    tbb::parallel_sort(points);
    return {std::move(points), true};
  }
  if (signature.input_width() <= 16) {
    points.resize(Bits{1} << signature.input_width());
    for (Bits index = 0; index < points.size(); ++index) points[index] = point_at(signature, index);
    return {std::move(points), true};
  }

  points = (subject.sampler != nullptr ? subject.sampler : usual_inputs)(subject, effort, seed);
  confine(subject, points, seed);
  tbb::parallel_sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return {std::move(points), false};
}

}  // namespace ulpgate::harness
