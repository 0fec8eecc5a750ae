// The tensor operations: of the frameworks, of cuBLAS and cuDNN, and for a user's own backend.
#include <fmt/format.h>

#include "harness/operations/procedure.hpp"
#include "numbers/names.hpp"
#include "suites/tensor/rows.hpp"

namespace ulpgate::suites {
namespace {

using harness::operations::Settings;

struct OperationRow {
  std::string_view operation;
  std::string_view types;
  Settings settings{};
  std::string_view variant{};  // the end of the id, after what the types and the settings give
  std::string_view result{};
};

void add_row(std::vector<harness::Case>& cases, std::string_view library, OperationRow row,
             std::string_view if_absent = "") {
  // Two of the frameworks compile a kernel for each shape, and all four must have the same inputs.
  if (library == "framework") row.settings.emplace("shapes", "few");
  const harness::operations::Operation& operation = *harness::operations::operation_named(row.operation);
  const auto specification =
      specification_of(operation, std::string(row.types), std::string(row.result), row.settings);
  cases.push_back(case_of_operation(
      fmt::format("{}/{}/{}/{}{}", operation.multiplies_matrices() ? "contraction" : "reduction", library,
                  operation.name, variant_of(specification.problem), row.variant),
      specification));
  cases.back().if_absent = if_absent;
}

void add_attention_backends(std::vector<harness::Case>& cases) {
  for (const std::string_view backend : {"/math", "/efficient", "/flash", "/cudnn"}) {
    for (const Type type : all_widths) {
      if (backend != "/math" && width_of(type) > (backend == "/efficient" ? 32 : 16)) continue;
      for (const char* causal : {"false", "true"})
        add_row(cases, "framework", {"attention", name_of(type), {{"causal", causal}}, backend});
    }
  }
}

// cuBLAS takes fp8 only where k and n are multiples of 16.
void add_fp8_matmuls(std::vector<harness::Case>& cases) {
  const auto add = [&](const char* types, const char* scales, const char* variant, const char* result) {
    Settings settings{{"shapes", "few,*x16:65536:16x16:65536:16"}, {"layouts", "contiguous"}};
    if (scales != nullptr) settings["scales"] = scales;
    add_row(cases, "framework", {"matmul", types, settings, variant, result});
  };
  for (const char* variant : {"", "/fast"}) {
    add("e4m3", nullptr, variant, "f32");
    add("e4m3", "tensor", variant, "bf16");
    add("e4m3", "row", variant, "bf16");
    add("e5m2,e4m3", "tensor", variant, "bf16");
  }
}

void add_vendors_operations(std::vector<harness::Case>& cases) {
  for (const Type type : all_widths) {
    add_row(cases, "blas", {"matmul", name_of(type), {{"shapes", "few"}}}, without_cublas);
    for (const std::string_view operation : {"sum", "mean", "max", "softmax", "log_softmax"}) {
      // cuDNN has no reductions in bf16, refuses to add up one term, and counts elements in an int.
      const bool is_a_softmax = operation.ends_with("softmax");
      if (!is_a_softmax && type == Type::bf16) continue;
      const char* shapes = is_a_softmax ? "few,1:4096x*" : "few,1:4096x2:131072";
      add_row(cases, "dnn", {operation, name_of(type), {{"shapes", shapes}, {"layouts", "contiguous"}}},
              without_cudnn);
    }
  }
  add_row(cases, "blas", {"matmul", "f32", {{"shapes", "few"}}, "/tf32"}, without_cublas);
}

}  // namespace

void add_operations(std::vector<harness::Case>& cases) {
  add_vendors_operations(cases);
  for (const std::string_view library : {"framework", "user"}) {
    for (const harness::operations::Operation& operation : harness::operations::all_operations()) {
      for (const Type type : all_widths) {
        add_row(cases, library, {operation.name, name_of(type)});
        if (operation.kind == harness::operations::Kind::attention)
          add_row(cases, library, {operation.name, name_of(type), {{"causal", "true"}}});
      }
    }
  }
  add_attention_backends(cases);
  add_fp8_matmuls(cases);
}

}  // namespace ulpgate::suites
