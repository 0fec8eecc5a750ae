#include "harness/tensor/past_32_bits.hpp"
#include "suites/tensor/rows.hpp"

namespace ulpgate::suites {
namespace {

using harness::tensor::Combine;
using harness::tensor::NanRule;

struct Reducer {
  const char* name;
  Combine combine;
  NanRule nan_rule;

  Problem operator()(Layout layout, const Integers& shape, const Integers& axes) const {
    return reduction(combine, nan_rule, layout, shape, axes);
  }
  Problems of(Layout layout, const Integers& shape, const Integers& axes) const {
    return fixed([=, *this] { return (*this)(layout, shape, axes); });
  }
};

constexpr Reducer adding{"sum", Combine::sum, NanRule::kept};
constexpr Reducer least{"min", Combine::min, NanRule::free};
constexpr Reducer greatest{"max", Combine::max, NanRule::free};

const Integers both_axes{0, 1};
const Integers ten_million{3125, 3200};

void add_matrices(const Family& family, Reducer reducer, Layout layout, const std::string& prefix) {
  const std::int64_t inner = layout == Layout::column_major ? 0 : 1;
  // Large enough for a GPU's optimised paths, and with more elements than f16 can count.
  const Integers shape{260, 260};
  family.add(prefix + "/full", reducer.of(layout, shape, both_axes));
  family.add(prefix + "/inner", reducer.of(layout, shape, {inner}));
  family.add(prefix + "/outer", reducer.of(layout, shape, {1 - inner}));
  family.add(prefix + "/odd", seeded([=](harness::Random& random) {
               const Integers drawn{odd_extent(random, 4097), odd_extent(random, 4097)};
               const std::int64_t axis = random.between(0, 2);
               return reducer(layout, drawn, axis == 2 ? both_axes : Integers{axis});
             }));
}

void add_every_shape(const Family& family, Reducer reducer, Layout layout, const std::string& prefix) {
  add_matrices(family, reducer, layout, prefix);
  for (const Integers& shape : {Integers{13, 13}, Integers{35, 36}, Integers{36, 35}}) {
    family.add(fmt::format("{}/{}x{}", prefix, shape[0], shape[1]),
               fixed([=] { return std::vector{reducer(layout, shape, {0}), reducer(layout, shape, {1})}; }));
  }
  family.add(prefix + "/7x5x9x11", reducer.of(layout, {7, 5, 9, 11}, {1, 3}));
  family.add(prefix + "/72x53x97x113", reducer.of(layout, {72, 53, 97, 113}, {1, 3}));
  family.add(prefix + "/empty", fixed([=] {
               std::vector problems{reducer(layout, {0, 5}, {1}), reducer(layout, {1, 1}, both_axes)};
               // The extreme of nothing is left open.
               if (problems.front().compares()) return problems;
               problems.push_back(reducer(layout, {0, 5}, {0}));
               problems.push_back(reducer(layout, {0, 5}, both_axes));
               return problems;
             }));
}

void add_eigen_reductions(std::vector<harness::Case>& cases, Type type) {
  const auto family = [&](const char* operation, const char* variant = "") {
    return Family{cases, fmt::format("reduction/eigen/{}/{}{}", operation, name_of(type), variant), type,
                  without_eigen_tensors};
  };
  for (const Reducer& reducer : {adding, Reducer{"product", Combine::product, NanRule::kept},
                                 Reducer{"mean", Combine::mean, NanRule::kept}, least, greatest}) {
    for (const auto& [layout, name] : layouts) add_every_shape(family(reducer.name), reducer, layout, name);
  }
  for (const Reducer& reducer :
       {Reducer{"min_nan", Combine::min, NanRule::kept}, Reducer{"max_nan", Combine::max, NanRule::kept},
        Reducer{"min_number", Combine::min, NanRule::dropped},
        Reducer{"max_number", Combine::max, NanRule::dropped}}) {
    for (const auto& [layout, name] : layouts) add_matrices(family(reducer.name), reducer, layout, name);
  }
  for (const auto& [layout, name] : layouts) {
    if (width_of(type) == 16) add_matrices(family("sum", "/as_f32"), adding, layout, name);
  }
  // On a GPU, one thread would add all of these in bf16.
  if (type != Type::bf16)
    family("sum").add("col/long", adding.of(Layout::column_major, ten_million, both_axes));
  if (type == Type::f32)
    family("sum").add("past_index32", std::make_shared<harness::tensor::SumPast32Bits>());
}

// A vendor's library of warp, block and device-wide reductions.
struct Collectives {
  const char* name;
  int warp_threads;  // the most that any of the vendor's GPUs has
  std::string_view if_absent;
};
constexpr std::array collective_libraries{
    Collectives{"cub", 32, " has no CUB, which needs CUDA, and its headers at build time"},
    Collectives{"rocprim", 64, " has no rocPRIM, which needs HIP, and its headers at build time"}};

void add_collectives(std::vector<harness::Case>& cases, const Collectives& library, Type type,
                     Reducer reducer) {
  const auto family = [&](const char* level) {
    return Family{cases,
                  fmt::format("reduction/{}/{}/{}/{}", library.name, reducer.name, name_of(type), level),
                  type, library.if_absent};
  };
  for (const auto& [level, threads] : {std::pair("warp", library.warp_threads), std::pair("block", 256)}) {
    family(level).add("", reducer.of(Layout::row_major, {67, threads}, {1}));
    family(level).add("odd", seeded([reducer, most = 2 * threads + 1](harness::Random& random) {
                        return reducer(Layout::row_major, {odd_extent(random, 65), odd_extent(random, most)},
                                       {1});
                      }));
  }
  // CUB starts from a finite extreme. That has a case to itself, so that its known failure hides nothing.
  const auto whole = [reducer](const Integers& shape) {
    Problem problem = reducer(Layout::row_major, shape, both_axes);
    problem.tries_infinities = false;
    return problem;
  };
  const Family device = family("device");
  device.add("", fixed([=] { return whole({260, 260}); }));
  device.add("odd", seeded([=](harness::Random& random) {
               return whole({odd_extent(random, 65), odd_extent(random, 4097)});
             }));
  device.add("long", fixed([=] { return whole(ten_million); }));
  if (reducer.combine != Combine::sum)
    device.add("infinities", reducer.of(Layout::row_major, {3, 5}, both_axes));
  if (reducer.combine != Combine::sum) return;
  device.add("empty", reducer.of(Layout::row_major, {0, 5}, both_axes));
  if (type == Type::f32) device.add("past_index32", std::make_shared<harness::tensor::SumPast32Bits>());
}

}  // namespace

void add_reductions(std::vector<harness::Case>& cases) {
  for (const Type type : all_widths) add_eigen_reductions(cases, type);
  for (const Collectives& library : collective_libraries) {
    for (const Type type : all_widths) {
      for (const Reducer& reducer : {adding, least, greatest}) add_collectives(cases, library, type, reducer);
    }
  }
  harness::Case& pass = cases.emplace_back(harness::Case{"elementwise/eigen/abs/f16/past_index32"});
  pass.signature = {Type::f16, 1, {Type::f16}};
  pass.procedure = std::make_shared<harness::tensor::AbsPast32Bits>();
  pass.kernel = "elementwise/eigen/abs/f16";
}

}  // namespace ulpgate::suites
