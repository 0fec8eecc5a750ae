// The error by the sign and size of each argument, so that one bad corner does not speak for a whole
// function.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "numbers/error.hpp"
#include "numbers/signature.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

class Bands {
 public:
  explicit Bands(const Signature& signature);

  void add(const Point& point, const Error& error, std::uint64_t times);
  // A sweep's cell lies in one band of the first argument. The other arguments are then not listed.
  void add_cell(const Point& first, std::uint64_t inputs, std::uint64_t mismatches);
  void merge(const Bands& other);

  // Whether `add` would raise a largest error.
  bool would_rise(const Point& point, const Error& error) const;
  std::vector<reports::Band> list() const;

 private:
  std::size_t band_of(const Point& point, int argument) const;

  Signature signature_;
  int listed_arguments_;
  std::vector<double> edges_;
  // How many edges a size is at or past, by its double's exponent field. That serves since the edges are
  // powers of two.
  std::array<std::uint8_t, 2048> edges_passed_{};
  std::array<std::vector<reports::Band>, max_arity> bands_;
};

}  // namespace ulpgate::harness
