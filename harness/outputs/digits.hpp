// Whether a column's decimals say which values of the type they stand for.
#pragma once

#include <climits>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "harness/outputs/numeral.hpp"

namespace ulpgate::harness {

class Digits {
 public:
  explicit Digits(Type type) : type_(type) {}

  void add(const Numeral& numeral, std::uint64_t line);

  // One short decimal proves little, since the shortest that reads back is often short: 0.1, say. But where a
  // printer gives as many digits as are needed, few columns have no long decimal at all.
  // Where the errors are large, it is enough that many are very short.
  std::optional<std::string> too_few(bool errors_are_large) const;
  // Decimals that no value of the type is printed as.
  std::optional<std::string> of_another_type() const;

 private:
  struct LineCount {
    std::uint64_t count = 0;
    std::uint64_t first = 0;

    void add(std::uint64_t line) { first = count++ == 0 ? line : first; }
  };

  Type type_;
  int most_digits_ = 0;
  int finest_place_ = INT_MAX;
  std::map<std::pair<int, int>, LineCount>
      inexact_;  // by the places of the first digit and of the type's last bit
  LineCount very_short_;
  LineCount foreign_;
};

}  // namespace ulpgate::harness
