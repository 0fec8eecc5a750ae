#include "harness/mma/model_comparison.hpp"
#include "suites/tensor/rows.hpp"

namespace ulpgate::suites {
namespace {

struct Transposes {
  bool left = false;
  bool right = false;
};

// An m by k matrix times a k by n.
Problem matrix_product(Layout layout, std::int64_t m, std::int64_t n, std::int64_t k,
                       Transposes transposed = {}) {
  return contraction(layout, transposed.left ? Integers{k, m} : Integers{m, k},
                     transposed.right ? Integers{n, k} : Integers{k, n},
                     {transposed.left ? 0 : 1, transposed.right ? 1 : 0});
}

Problems matrix_products(Layout layout, const std::vector<std::array<std::int64_t, 3>>& sizes,
                         Transposes transposed = {}) {
  return fixed([=] {
    std::vector<Problem> problems;
    problems.reserve(sizes.size());
    for (const auto& [m, n, k] : sizes) problems.push_back(matrix_product(layout, m, n, k, transposed));
    return problems;
  });
}

void add_products(const Family& family, Layout layout, const std::string& prefix) {
  family.add(prefix + "tiles",
             matrix_products(layout, {{63, 65, 64}, {64, 64, 63}, {65, 63, 65}, {127, 129, 17}}));
  family.add(prefix + "whole_tiles", matrix_products(layout, {{64, 64, 64}, {129, 65, 128}}));
  family.add(prefix + "long", matrix_products(layout, {{5, 7, 4099}}));
  family.add(prefix + "longer", matrix_products(layout, {{16, 8, 65544}}));
  family.add(prefix + "empty", matrix_products(layout, {{5, 7, 0}, {0, 7, 5}, {5, 0, 7}, {1, 1, 1}}));
  family.add(prefix + "odd", seeded([=](harness::Random& random) {
               const std::array sizes{odd_extent(random, 257), odd_extent(random, 257),
                                      odd_extent(random, 1025)};
               return matrix_product(layout, sizes[0], sizes[1], sizes[2], {random.coin(), random.coin()});
             }));
}

void add_eigen_contractions(std::vector<harness::Case>& cases, Type type) {
  const auto family = [&](const std::string& variant) {
    return Family{cases, fmt::format("contraction/eigen/contract/{}/{}", name_of(type), variant), type,
                  without_eigen_tensors};
  };
  for (const auto& [layout, name] : layouts) {
    family(std::string(name) + "/6x50x3x31").add("", fixed([in = layout] {
                                                   return contraction(in, {6, 50, 3, 31}, {3, 31, 7, 20, 1},
                                                                      {2, 0, 3, 1});
                                                 }));
    const Family matrices = family(name);
    matrices.add("23x23", matrix_products(layout, {{23, 23, 23}}));
    // From 768 rows and columns, Eigen has another GPU kernel for f32.
    matrices.add("large_tiles", matrix_products(layout, {{767, 769, 33}, {768, 768, 32}, {769, 833, 31}}));
    add_products(matrices, layout, "");
    if (width_of(type) != 16) continue;
    const Family casts = family(std::string("as_f32/") + name);
    casts.add("23x23", matrix_products(layout, {{23, 23, 23}}));
    casts.add("long", matrix_products(layout, {{5, 7, 4099}}));
  }
}

void add_gemms(std::vector<harness::Case>& cases, Type type, const char* variant) {
  const Family family{cases, fmt::format("contraction/blas/gemm/{}{}", name_of(type), variant), type,
                      without_cublas};
  // Multiples of 8, as tensor cores like them.
  const std::array<std::int64_t, 3> aligned{136, 72, 264};
  family.add("", matrix_products(Layout::column_major, {aligned}));
  for (const auto& [layout, name] : layouts) {
    for (const Transposes transposed :
         {Transposes{}, Transposes{false, true}, Transposes{true, false}, Transposes{true, true}}) {
      if (layout == Layout::column_major && !transposed.left && !transposed.right) continue;
      family.add(fmt::format("{}/{}{}", name, transposed.left ? 't' : 'n', transposed.right ? 't' : 'n'),
                 matrix_products(layout, {aligned}, transposed));
    }
    add_products(family, layout, std::string(name) + "/");
  }
  family.add("col/large", matrix_products(Layout::column_major, {{1024, 768, 128}}));
}

void add_tensor_core_instructions(std::vector<harness::Case>& cases) {
  for (const auto& [instruction, name] : {std::pair(references::Instruction::mma_sync, "sync"),
                                          std::pair(references::Instruction::wgmma, "wgmma")}) {
    for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::e4m3, Type::e5m2}) {
      const Family family{
          cases,
          fmt::format("contraction/mma/{}/{}{}", name, name_of(type), type == Type::f32 ? "/tf32" : ""),
          Type::f32, " has no tensor-core instructions, which need CUDA"};
      family.add("", std::make_shared<harness::mma::ModelComparison>(instruction, type));
    }
  }
}

}  // namespace

void add_contractions(std::vector<harness::Case>& cases) {
  for (const Type type : all_widths) add_eigen_contractions(cases, type);
  for (const Type type : all_widths) add_gemms(cases, type, "");
  add_gemms(cases, Type::f32, "/tf32");
  add_gemms(cases, Type::f16, "/sum16");
  add_gemms(cases, Type::f16, "/split16");
  add_gemms(cases, Type::bf16, "/split16");
  add_tensor_core_instructions(cases);
}

}  // namespace ulpgate::suites
