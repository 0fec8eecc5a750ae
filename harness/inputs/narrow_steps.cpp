#include "harness/inputs/narrow_steps.hpp"

#include <algorithm>
#include <cstdlib>

namespace ulpgate::harness {
namespace {

// A narrow format's numbers and the ties between them have five bits at most, as they do after any scale that
// is a power of two. Far from 1, only e8m0 has any. These are positive, and ascend.
std::vector<Bits> short_numbers(Format format) {
  std::vector<Bits> sizes;
  for (int exponent = -130; exponent <= 128; ++exponent) {
    for (int sixteenths = 16; sixteenths < 32; sixteenths += std::abs(exponent) <= 24 ? 1 : 8)
      sizes.push_back(round_to(format, scaled(sixteenths, exponent - 4)));
  }
  return sizes;
}

// With another scale, as in x / 0.3, the edges lie anywhere, and are found by bisection. That ends after as
// many as a staircase of 256 values has, since a formula such as sin(x) has steps without end.
void add_edges(const Case& subject, const std::vector<Bits>& sizes, Bits sign, std::vector<Point>& points) {
  const auto value_at = [&](Bits size) {
    return round_to(format_of(subject.signature.result), subject.truth_at({size | sign}).value_or(Exact{}));
  };
  constexpr int most_edges = 256;
  int edges = 0;
  Bits low = sizes.front();
  Bits value = value_at(low);
  for (const Bits end : sizes) {
    for (const Bits last_value = value_at(end); value != last_value; value = value_at(low)) {
      if (++edges > most_edges) return;
      Bits high = end;
      while (high - low > 1) {
        const Bits middle = low + (high - low) / 2;
        (value_at(middle) == value ? low : high) = middle;
      }
      points.insert(points.end(), {{low | sign}, {high | sign}});
      low = high;
    }
    low = end;
  }
}

}  // namespace

std::vector<Point> inputs_at_narrow_steps(const Case& subject) {
  const Signature& signature = subject.signature;
  const references::Function& function = *subject.function;
  const bool is_narrowing =
      is_narrow(signature.result) || function.name.find("to_e") != std::string_view::npos;
  if (subject.input_edition < 2 || !is_narrowing || signature.arity != 1 || !is_real(signature.arguments[0]))
    return {};
  const Format format = format_of(signature.arguments[0]);
  const std::vector<Bits> sizes = short_numbers(format);
  std::vector<Point> points;
  for (const Bits sign : {Bits{0}, format.sign_bit()}) {
    for (const Bits size : sizes)
      points.insert(points.end(), {{(size - 1) | sign}, {size | sign}, {(size + 1) | sign}});
    if (!function.gives_narrow_values()) add_edges(subject, sizes, sign, points);
  }
  return points;
}

}  // namespace ulpgate::harness
