#include "reports/table/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace ulpgate::reports::table {
namespace {

using Spellings = std::map<std::string, std::string>;

std::string spelled(const Spellings& spellings, const std::string& key, const std::string& otherwise) {
  const auto found = spellings.find(key);
  return found == spellings.end() ? otherwise : found->second;
}

const Spellings& operators() {
  static const Spellings all{{"add", "x + y"}, {"sub", "x - y"}, {"mul", "x * y"}, {"div", "x / y"}};
  return all;
}

bool is_16_bit(const IdParts& id) { return id.type == "f16" || id.type == "bf16"; }
bool is_complex(const IdParts& id) { return id.type == "c64" || id.type == "c128"; }
bool is_conversion(const IdParts& id) { return id.operation.starts_with("to_"); }
bool is_gpu(const std::string& platform) { return platform == "cuda" || platform == "hip"; }

// The type that a conversion gives, as the platform spells it.
std::string result_type_in(const IdParts& id, const std::string& platform) {
  const std::string type = id.operation.substr(3);
  if (type == "f16") return is_gpu(platform) ? "__half" : "_Float16";
  if (type == "bf16" && is_gpu(platform)) return platform == "cuda" ? "__nv_bfloat16" : "hip_bfloat16";
  return spelled({{"f32", "float"},
                  {"f64", "double"},
                  {"i8", "signed char"},
                  {"i16", "short"},
                  {"i32", "int"},
                  {"u32", "unsigned"},
                  {"i64", "long long"}},
                 type, type);
}

std::string rounding_of(const IdParts& id) {
  return spelled({{"rn", "to nearest"}, {"rz", "toward zero"}, {"ru", "upward"}, {"rd", "downward"}},
                 id.variant, "");
}

CalledName conversion_name(const IdParts& id, const std::string& platform) {
  const std::string from = spelled(
      {{"f16", "halfraw"}, {"bf16", "bfloat16raw"}, {"f32", "float"}, {"f64", "double"}}, id.type, id.type);
  const std::string rounding = id.variant.empty() ? "to nearest" : rounding_of(id);
  if (id.operation.starts_with("to_e8m0")) {
    return {fmt::format("__nv_cvt_{}_to_e8m0", from),
            (id.operation.ends_with("_saturating") ? "SATFINITE, " : "NOSAT, ") + rounding};
  }
  const std::string element =
      spelled({{"to_e2m3", "E2M3"}, {"to_e3m2", "E3M2"}, {"to_e2m1", "E2M1"}}, id.operation, "");
  if (!element.empty())
    return {fmt::format("__nv_cvt_{}_to_fp{}", from, element == "E2M1" ? 4 : 6), element + ", " + rounding};
  const std::string mode = spelled({{"to_e4m3", "E4M3, NOSAT"},
                                    {"to_e5m2", "E5M2, NOSAT"},
                                    {"to_e4m3_saturating", "E4M3, SATFINITE"},
                                    {"to_e5m2_saturating", "E5M2, SATFINITE"}},
                                   id.operation, "");
  if (platform == "cuda" && !mode.empty()) return {fmt::format("__nv_cvt_{}_to_fp8", from), mode};
  if (platform == "hip" && id.operation.starts_with("to_e")) {
    const std::string format = fmt::format("{}{}", id.operation.starts_with("to_e4m3") ? "E4M3" : "E5M2",
                                           id.operation.find("fnuz") == std::string::npos ? "" : "_FNUZ");
    return {fmt::format("__hip_cvt_{}_to_fp8", from),
            format + (id.operation.ends_with("_saturating") ? ", SATFINITE" : ", NOSAT")};
  }
  return {fmt::format("({})x", result_type_in(id, platform)), ""};
}

CalledName math_library_name(const IdParts& id, const std::string& platform) {
  const std::string& operation = id.operation;
  if (is_conversion(id)) return conversion_name(id, platform);
  if (operators().contains(operation)) return {operators().at(operation), ""};
  if (operation == "rcp" && !is_16_bit(id)) return {"1 / x", ""};
  if (operation == "pown" && platform == "hip") return {id.type == "f32" ? "powif" : "powi", ""};
  // HIP's header has no name for these.
  constexpr std::array only_in_ocml{"tanpi", "asinpi", "acospi", "atanpi", "atan2pi", "powr", "rootn"};
  if (platform == "hip" && std::ranges::count(only_in_ocml, operation) != 0)
    return {fmt::format("__ocml_{}_{}", operation, id.type), ""};
  if (is_complex(id)) return {(platform == "cuda" ? "cuda::std::" : "std::") + operation, ""};
  if (is_16_bit(id) && is_gpu(platform))
    return {spelled({{"abs", "__habs"}, {"fma", "__hfma"}, {"fmin", "__hmin"}, {"fmax", "__hmax"}}, operation,
                    "h" + operation),
            ""};
  return {(operation.starts_with("bessel_i") ? "cyl_" : "") + operation + (id.type == "f32" ? "f" : ""), ""};
}

CalledName intrinsic_name(const IdParts& id, const std::string& platform) {
  const std::string& operation = id.operation;
  const bool single = id.type == "f32";
  const std::string mode = rounding_of(id);
  if (is_conversion(id) && !mode.empty()) {
    if (!is_gpu(platform)) return {fmt::format("({})x", result_type_in(id, platform)), "rounding " + mode};
    const Spellings functions{
        {"to_f16", "float2half"}, {"to_bf16", "float2bfloat16"}, {"to_f32", "double2float"}};
    return {fmt::format("__{}_{}", spelled(functions, operation, operation), id.variant), ""};
  }
  if (mode.empty()) {
    if (is_16_bit(id)) return {fmt::format("h{}_approx", operation), id.variant};
    return {operation == "div" ? "__fdividef" : fmt::format("__{}{}", operation, single ? "f" : ""),
            id.variant};
  }
  // The host has no such functions. It sets the rounding mode, and then uses the ordinary ones.
  if (!is_gpu(platform)) {
    const std::string function = operation == "rcp" ? "1 / x" : operation + (single ? "f" : "");
    return {spelled(operators(), operation, function), "rounding " + mode};
  }
  if (operation == "fma") return {fmt::format("__fma{}_{}", single ? "f" : "", id.variant), ""};
  return {fmt::format("__{}{}_{}", single ? 'f' : 'd', operation, id.variant), ""};
}

// "low lane" or "high lane" for a function of pairs, and otherwise nothing.
std::string lane_of(const IdParts& id) {
  const std::string last = id.variant.substr(id.variant.rfind('/') + 1);
  return last == "low" || last == "high" ? last + " lane" : "";
}

CalledName paired_name(const IdParts& id) {
  if (id.library == "intrinsic") return {fmt::format("h2{}_approx", id.operation), lane_of(id)};
  const Spellings functions{{"add", "__hadd2"},
                            {"sub", "__hsub2"},
                            {"mul", "__hmul2"},
                            {"div", "__h2div"},
                            {"fma", "__hfma2"},
                            {"abs", "__habs2"},
                            {"fmin", "__hmin2"},
                            {"fmax", "__hmax2"},
                            {"to_f16", "__float22half2_rn"},
                            {"to_bf16", "__float22bfloat162_rn"},
                            {"to_f32", id.type == "f16" ? "__half22float2" : "__bfloat1622float2"}};
  return {spelled(functions, id.operation, "h2" + id.operation), lane_of(id)};
}

bool is_ptx(const IdParts& id) {
  return id.library == "intrinsic" && (id.variant.starts_with("approx") || id.variant.starts_with("full"));
}

// The variant begins with the instruction's modifiers.
CalledName ptx_name(const IdParts& id) {
  std::string modifiers = id.variant.substr(0, id.variant.find('/'));
  std::ranges::replace(modifiers, '_', '.');
  const std::string lane = lane_of(id);
  return {fmt::format("{}.{}.{}{}", spelled({{"exp2", "ex2"}, {"log2", "lg2"}}, id.operation, id.operation),
                      modifiers, id.type, lane.empty() ? "" : "x2"),
          lane};
}

CalledName eigen_name(const IdParts& id) {
  const std::string& operation = id.operation;
  if (is_conversion(id)) {
    const Spellings narrow{{"to_f16", "half"}, {"to_bf16", "bfloat16"}};
    return {fmt::format("Tensor::cast<{}>", spelled(narrow, operation, result_type_in(id, ""))), id.variant};
  }
  Spellings expressions = operators();
  expressions.insert({{"add_product", "x + y * z"},
                      {"sum_times_first", "(x + y) * x"},
                      {"triple", "x * 3"},
                      {"square", "x * x"}});
  if (expressions.contains(operation))
    return {expressions.at(operation), id.variant.empty() ? "of tensors" : "of tensors, " + id.variant};
  static const Spellings functions{{"sin", "scalar_sin_op"},
                                   {"cos", "scalar_cos_op"},
                                   {"pow", "scalar_pow_op"},
                                   {"betainc", "Eigen::betainc"},
                                   {"product", "Tensor::prod"},
                                   {"min", "Tensor::minimum"},
                                   {"max", "Tensor::maximum"},
                                   {"min_nan", "Tensor::minimum<PropagateNaN>"},
                                   {"max_nan", "Tensor::maximum<PropagateNaN>"},
                                   {"min_number", "Tensor::minimum<PropagateNumbers>"},
                                   {"max_number", "Tensor::maximum<PropagateNumbers>"}};
  return {spelled(functions, operation, "Tensor::" + operation), id.variant};
}

CalledName boost_name(const IdParts& id) {
  static const Spellings functions{{"erfinv", "erf_inv"},
                                   {"erfcinv", "erfc_inv"},
                                   {"j0", "cyl_bessel_j(0, x)"},
                                   {"j1", "cyl_bessel_j(1, x)"},
                                   {"y0", "cyl_neumann(0, x)"},
                                   {"y1", "cyl_neumann(1, x)"},
                                   {"bessel_i0", "cyl_bessel_i(0, x)"},
                                   {"bessel_i1", "cyl_bessel_i(1, x)"},
                                   {"igamma", "gamma_p"},
                                   {"igammac", "gamma_q"},
                                   {"betainc", "ibeta"}};
  return {"boost::math::" + spelled(functions, id.operation, id.operation), ""};
}

// The variant begins with what does the reducing: warp, block or device.
CalledName cub_name(const IdParts& id) {
  const std::size_t slash = id.variant.find('/');
  const std::string scope = id.variant.substr(0, slash);
  const std::string shape = slash == std::string::npos ? "" : id.variant.substr(slash + 1);
  const std::string reducer =
      spelled({{"warp", "WarpReduce"}, {"block", "BlockReduce"}, {"device", "DeviceReduce"}}, scope, scope);
  if (scope != "device" && id.operation != "sum")
    return {fmt::format("cub::{}::Reduce", reducer), id.operation + (shape.empty() ? "" : ", " + shape)};
  const Spellings methods{{"sum", "Sum"}, {"min", "Min"}, {"max", "Max"}};
  return {fmt::format("cub::{}::{}", reducer, spelled(methods, id.operation, id.operation)), shape};
}

CalledName cudnn_name(const IdParts& id) {
  if (id.suite == "convolution") return {"cudnnConvolutionForward", id.variant};
  return {id.operation.ends_with("softmax") ? "cudnnSoftmaxForward" : "cudnnReduceTensor", id.operation};
}

// The variant begins as CUB's does. The operation is an argument of the function.
CalledName rocprim_name(const IdParts& id) {
  const std::size_t slash = id.variant.find('/');
  const std::string scope = id.variant.substr(0, slash);
  return {scope == "device" ? "rocprim::reduce" : fmt::format("rocprim::{}_reduce", scope),
          id.operation + (slash == std::string::npos ? "" : ", " + id.variant.substr(slash + 1))};
}

// HIP's other type of bfloat16.
CalledName hip_bf16_name(const IdParts& id) {
  if (id.operation == "to_bf16") return {"__float2bfloat16", ""};
  if (id.operation == "to_f32") return {"__bfloat162float", ""};
  return {spelled(operators(), id.operation, id.operation), "of __hip_bfloat16"};
}

// The expression that was compiled, where there is one, and what it was held to.
CalledName own_name(const IdParts& id, const CaseResult& result) {
  const std::string truth = spelled(result.check, "truth", id.operation);
  const std::string expression = spelled(result.check, "expr", "");
  std::string qualifier = id.suite == "judge" ? "from a file" : "against " + truth;
  if (!expression.empty() && result.check.contains("name")) qualifier = id.operation + ", " + qualifier;
  if (!id.variant.empty()) qualifier += ", " + id.variant;
  if (!expression.empty()) return {expression, qualifier};
  return {id.suite == "judge" ? truth : id.operation, qualifier};
}

}  // namespace

std::string_view title_of(FunctionFamily family) {
  constexpr std::array<std::string_view, 12> titles{"Math library",    "Intrinsics",        "Conversions",
                                                    "Complex numbers", "Eigen's functions", "Eigen's packets",
                                                    "Reductions",      "Contractions",      "Convolutions",
                                                    "Frameworks",      "Own functions",     "Other cases"};
  return titles.at(static_cast<std::size_t>(family));
}

IdParts parts_of(const std::string& id) {
  IdParts parts;
  std::size_t start = 0;
  for (std::string* part : {&parts.suite, &parts.library, &parts.operation, &parts.type}) {
    if (start > id.size()) return {"", "", id, "", ""};
    const std::size_t end = std::min(id.find('/', start), id.size());
    *part = id.substr(start, end - start);
    start = end + 1;
  }
  if (start < id.size()) parts.variant = id.substr(start);
  return parts;
}

FunctionFamily family_of(const IdParts& id) {
  if (is_users_own(id.suite + "/")) return FunctionFamily::users_own;
  if (id.suite == "packet") return FunctionFamily::packets;
  if (id.suite == "reduction") return FunctionFamily::reductions;
  if (id.suite == "contraction") return FunctionFamily::contractions;
  if (id.suite == "convolution") return FunctionFamily::convolutions;
  if (id.library == "eigen") return FunctionFamily::eigen;
  if (id.library == "framework") return FunctionFamily::frameworks;
  if (id.library == "intrinsic") return FunctionFamily::intrinsics;
  if (id.library != "libm") return FunctionFamily::other;
  if (is_conversion(id)) return FunctionFamily::conversions;
  return is_complex(id) ? FunctionFamily::complex_numbers : FunctionFamily::math_library;
}

CalledName called_name(const CaseResult& result, const std::string& platform) {
  const IdParts id = parts_of(result.id);
  if (is_users_own(result.id)) return own_name(id, result);
  if (id.suite == "packet") return {id.operation == "coverage" ? "packet_traits" : id.operation, id.variant};
  const bool is_directed_conversion = is_conversion(id) && !rounding_of(id).empty();
  if (id.library == "libm" && (id.variant.empty() || is_directed_conversion))
    return math_library_name(id, platform);
  if (id.library == "libm" && id.variant == "hip_bf16") return hip_bf16_name(id);
  if (is_ptx(id)) return ptx_name(id);
  if ((id.library == "libm" || id.library == "intrinsic") && !lane_of(id).empty()) return paired_name(id);
  // Any other variant of libm names one of a function's results.
  if (id.library == "libm") return {math_library_name(id, platform).code, id.variant};
  if (id.library == "intrinsic") return intrinsic_name(id, platform);
  if (id.library == "eigen") return eigen_name(id);
  if (id.library == "boost") return boost_name(id);
  // Each framework spells it in its own way, and they may stand side by side.
  if (id.library == "framework")
    return {id.operation, "of the framework" + (id.variant.empty() ? "" : ", " + id.variant)};
  if (id.library == "user") return {id.operation, id.variant};
  if (id.library == "cub") return cub_name(id);
  if (id.library == "rocprim") return rocprim_name(id);
  if (id.library == "blas" && id.operation == "matmul")
    return {"cublasGemmEx", "as a matmul" + (id.variant.empty() ? "" : ", " + id.variant)};
  if (id.library == "blas") return {platform == "cuda" ? "cublasGemmEx" : id.operation, id.variant};
  if (id.library == "dnn" && (platform == "cuda" || id.suite == "reduction")) return cudnn_name(id);
  if (id.library == "dnn") return {id.operation, id.variant};
  if (id.library == "mma") return {id.operation == "sync" ? "mma.sync" : id.operation, id.variant};
  return {result.id, ""};
}

}  // namespace ulpgate::reports::table
