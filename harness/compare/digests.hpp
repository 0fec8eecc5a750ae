// The two digests of a case that the host judges.
#pragma once

#include <fmt/format.h>

#include "reports/report.hpp"
#include "screens/digest.hpp"

namespace ulpgate::harness {

class Digests {
 public:
  // `weight` counts repeats, or tells the parts of one result apart.
  void add(const Signature& signature, const Point& point, Bits got, Bits weight = 1) {
    outputs_ += weight * digest_term(signature, point, got);
    inputs_ += weight * input_key(point);
  }

  void write_to(reports::Case& result) const {
    result.digest = fmt::format("{:016x}", outputs_);
    result.input_digest = fmt::format("{:016x}", inputs_);
  }

 private:
  Bits outputs_ = 0;
  Bits inputs_ = 0;
};

}  // namespace ulpgate::harness
