// The models of tensor cores as matmul kernels: the default bounds must hold them, and the report must know
// them.
#include <gmock/gmock.h>

#include "harness/operations/comparison.hpp"
#include "harness/operations/data.hpp"
#include "harness/operations/diagnosis.hpp"
#include "harness/operations/specification.hpp"
#include "references/tensor_core.hpp"

namespace ulpgate::harness::operations {
namespace {

std::vector<double> product_by(const references::TensorCore& core, const Problem& problem,
                               const Operands& operands) {
  const Format format = format_of(problem.result);
  std::vector<double> outputs;
  std::vector<double> column(operands[0].width());
  for (std::int64_t row = 0; row < operands[0].rows(); ++row) {
    for (std::int64_t j = 0; j < operands[1].width(); ++j) {
      for (std::int64_t i = 0; i < std::ssize(column); ++i) column[i] = operands[1].row(i)[j];
      const double sum =
          tensor_core_dot(core, problem.types[0], operands[0].row(row), problem.types[1], column, 0);
      outputs.push_back(decode(format, round_to(format, sum)));
    }
  }
  return outputs;
}

void try_as_matmul(const references::TensorCore& core, const Specification& specification,
                   std::int64_t terms) {
  const Problem& problem = specification.problem;
  const Precision precision(specification.arithmetic, problem);
  tensor::BudgetEntries entries;
  entries.promise.arithmetic = specification.arithmetic;
  const Shape shape{9, terms, 8};
  const Runs runs = runs_for(problem, precision, shape, false, 1, {1});
  for (const DataKind& kind : data_kinds_for(Kind::matmul)) {
    SCOPED_TRACE(std::string(core.name) + ", " + variant_of(problem) + ", " + std::to_string(terms) + ": " +
                 kind.text);
    DataWriter writer(problem, precision, shape, runs, 0, {static_cast<Bits>(terms)});
    if (!kind.write(writer) || census_of(writer.operands[0].values).has_specials()) continue;
    const std::vector<double> outputs = product_by(core, problem, writer.operands);
    EXPECT_FALSE(compare_call(problem, writer.operands, outputs, entries, false, {}).failed);
    if (kind.role != DataRole::cancelling || terms < 1000 || problem.types[0] != Type::f16) continue;
    EXPECT_THAT(tensor_cores_that_match(problem, writer.operands, outputs),
                testing::Optional(testing::ElementsAre(core.name)));
    const std::vector<double> exact(outputs.size());
    EXPECT_THAT(tensor_cores_that_match(problem, writer.operands, exact),
                testing::Optional(testing::IsEmpty()));
  }
}

TEST(TensorCoresAsMatmul, KeepToTheDefaultBoundsAndAreRecognised) {
  for (const char* type : {"f16", "bf16", "e4m3", "e5m2"}) {
    for (const char* result : {"f32", "bf16"}) {
      Specification specification = specification_of(*operation_named("matmul"), type, result, {});
      for (const references::TensorCore& core :
           references::tensor_cores_for(specification.problem.types[0])) {
        specification.arithmetic.accumulator_bits = core.result_bits;
        for (const std::int64_t terms : {1, 2, 3, 17, 64, 1001}) try_as_matmul(core, specification, terms);
      }
    }
  }
}

}  // namespace
}  // namespace ulpgate::harness::operations
