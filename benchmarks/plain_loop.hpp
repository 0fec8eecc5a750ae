// The baseline for the host: what one would write in an afternoon. It calls the float and the double function
// on every input, on all cores, and keeps the largest difference in ulps. It has no true reference.
#pragma once

#include <string>
#include <vector>

namespace ulpgate::benchmarks {

struct PlainLoop {
  std::string case_id;
  double (*largest_ulp)();
};

const std::vector<PlainLoop>& plain_loops();

}  // namespace ulpgate::benchmarks
