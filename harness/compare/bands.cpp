#include "harness/compare/bands.hpp"

#include <algorithm>
#include <iterator>

#include "numbers/names.hpp"
#include "references/values.hpp"

namespace ulpgate::harness {
namespace {

std::size_t exponent_field_of(double value) { return bit_cast<Bits>(value) >> 52 & 0x7ffU; }

}  // namespace

Bands::Bands(const Signature& signature)
    : signature_(signature), listed_arguments_(signature.arity), edges_{0} {
  // Integers and narrow types share the bands of doubles.
  const Format format = format_of(is_real(signature.arguments[0]) ? signature.arguments[0] : Type::f64);
  edges_.push_back(power_of_two(format.emin()));
  for (const int exponent : {-24, -12, -4, -1, 0, 1, 2, 3, 4, 7, 12, 24, 64}) {
    if (exponent > format.emin() && exponent <= format.emax()) edges_.push_back(power_of_two(exponent));
  }
  edges_.push_back(inf);
  for (const double edge : edges_) {
    for (std::size_t field = exponent_field_of(edge); field < edges_passed_.size(); ++field)
      ++edges_passed_[field];
  }

  // In the order of the number line, with what is not finite last.
  for (int argument = 0; argument < signature.arity; ++argument) {
    const auto add_band = [&](double from, double to) {
      bands_.at(argument).push_back({std::string(argument_names.at(argument)), hex_text(from), hex_text(to)});
    };
    for (std::size_t i = edges_.size() - 1; i > 0; --i) add_band(-edges_[i - 1], -edges_[i]);
    for (std::size_t i = 1; i < edges_.size(); ++i) add_band(edges_[i - 1], edges_[i]);
    add_band(inf, not_a_number);
  }
}

// This runs for every row of a file, so it is flattened.
[[gnu::flatten]] std::size_t Bands::band_of(const Point& point, int argument) const {
  const double value = decode(signature_.arguments[argument], point[argument]);
  if (!is_finite(value)) return bands_[argument].size() - 1;
  const std::size_t outward = edges_passed_[exponent_field_of(value)];
  return is_negative(value) ? edges_.size() - 1 - outward : edges_.size() - 2 + outward;
}

void Bands::add(const Point& point, const Error& error, std::uint64_t times) {
  for (int argument = 0; argument < listed_arguments_; ++argument) {
    reports::Band& band = bands_[argument][band_of(point, argument)];
    band.inputs += times;
    band.mismatches += error.mismatch == Mismatch::none ? 0 : times;
    band.max_ulp = std::max(band.max_ulp, error.ulp);
    band.max_nearby_ulp =
        std::max(band.max_nearby_ulp.value_or(0), std::min(error.nearby_ulp, largest_figure));
    band.max_abs = std::max(band.max_abs, error.absolute);
  }
}

void Bands::add_cell(const Point& first, std::uint64_t inputs, std::uint64_t mismatches) {
  listed_arguments_ = 1;
  reports::Band& band = bands_[0][band_of(first, 0)];
  band.inputs += inputs;
  band.mismatches += mismatches;
}

void Bands::merge(const Bands& other) {
  listed_arguments_ = std::min(listed_arguments_, other.listed_arguments_);
  for (int argument = 0; argument < listed_arguments_; ++argument) {
    for (std::size_t i = 0; i < bands_[argument].size(); ++i) {
      reports::Band& band = bands_[argument][i];
      const reports::Band& more = other.bands_[argument][i];
      band.inputs += more.inputs;
      band.mismatches += more.mismatches;
      band.max_ulp = std::max(band.max_ulp, more.max_ulp);
      band.max_nearby_ulp = std::max(band.max_nearby_ulp, more.max_nearby_ulp);
      band.max_abs = std::max(band.max_abs, more.max_abs);
    }
  }
}

bool Bands::would_rise(const Point& point, const Error& error) const {
  for (int argument = 0; argument < listed_arguments_; ++argument) {
    const reports::Band& band = bands_[argument][band_of(point, argument)];
    if (error.ulp > band.max_ulp || error.nearby_ulp > band.max_nearby_ulp.value_or(0) ||
        error.absolute > band.max_abs)
      return true;
  }
  return false;
}

std::vector<reports::Band> Bands::list() const {
  std::vector<reports::Band> tried;
  for (int argument = 0; argument < listed_arguments_; ++argument) {
    std::ranges::copy_if(bands_.at(argument), std::back_inserter(tried),
                         [](const reports::Band& band) { return band.inputs != 0; });
  }
  for (reports::Band& band : tried) {
    if (band.max_nearby_ulp == band.max_ulp) band.max_nearby_ulp.reset();
  }
  return tried;
}

}  // namespace ulpgate::harness
