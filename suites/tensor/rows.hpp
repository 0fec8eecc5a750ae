// What the tables of the three tensor suites share.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "harness/tensor/checks.hpp"
#include "numbers/names.hpp"
#include "suites/rows.hpp"

namespace ulpgate::suites {

using harness::tensor::Integers;
using harness::tensor::Layout;
using harness::tensor::Problem;
using harness::tensor::Problems;

constexpr std::array layouts{std::pair(Layout::column_major, "col"), std::pair(Layout::row_major, "row")};

// One kernel, and the cases whose ids go on from its name.
struct Family {
  std::vector<harness::Case>& cases;
  std::string kernel;
  Type type;
  std::string_view if_absent;

  void add(const std::string& variant, std::shared_ptr<const harness::Procedure> procedure) const {
    harness::Case& added =
        cases.emplace_back(harness::Case{variant.empty() ? kernel : kernel + "/" + variant});
    added.signature = {type, 1, {Type::f64}};  // a budget's x is the number of terms
    added.procedure = std::move(procedure);
    added.kernel = kernel;
    added.tensor = true;
    added.if_absent = if_absent;
  }
  void add(const std::string& variant, Problems problems) const {
    add(variant, std::make_shared<harness::tensor::FourChecks>(std::move(problems)));
  }
};

// Shapes that do not depend on the seed. `make` answers with them when the case runs.
template <class Make>
Problems fixed(Make make) {
  return [make](harness::Effort, harness::Random&) { return std::vector<Problem>{make()}; };
}

// One element, primes, and one either side of the sizes of warps, blocks and tiles.
inline std::int64_t odd_extent(harness::Random& random, std::int64_t most) {
  constexpr std::array<std::int64_t, 33> extents{1,   1,   1,   2,   3,   5,   7,    8,    9,    13,   15,
                                                 17,  31,  32,  33,  61,  63,  64,   65,   127,  128,  129,
                                                 251, 255, 256, 257, 511, 513, 1023, 1024, 1025, 4093, 4097};
  return extents.at(random.between(0, std::ranges::upper_bound(extents, most) - extents.begin() - 1));
}

// Seeded shapes from `draw(random)`, of those that are cheap enough.
template <class Draw>
Problems seeded(Draw draw) {
  return [draw](harness::Effort effort, harness::Random& random) {
    const bool quick = effort == harness::Effort::quick;
    std::vector<Problem> problems;
    while (problems.size() < (quick ? 6 : 16)) {
      if (Problem problem = draw(random); problem.work() <= (quick ? 1 << 15 : 1 << 19))
        problems.push_back(std::move(problem));
    }
    return problems;
  };
}

constexpr std::string_view without_cublas = " has no cuBLAS, which needs CUDA, and its header at build time";
constexpr std::string_view without_cudnn = " has no cuDNN, which needs CUDA, and its header at build time";
constexpr std::string_view without_eigen_tensors =
    " lacks Eigen, or its Eigen lacks this operation in this type";

}  // namespace ulpgate::suites
