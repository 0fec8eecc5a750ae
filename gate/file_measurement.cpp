#include "gate/file_measurement.hpp"

#include <xxhash.h>

#include "gate/status.hpp"
#include "harness/check/finite_range.hpp"
#include "harness/operations/procedure.hpp"
#include "harness/outputs/csv.hpp"
#include "harness/outputs/judge_complex_rows.hpp"
#include "harness/outputs/judge_rows.hpp"
#include "harness/outputs/npy.hpp"
#include "harness/outputs/npz.hpp"
#include "numbers/names.hpp"
#include "references/conversions.hpp"
#include "references/formula/formula.hpp"
#include "suites/catalogue.hpp"
#include "text/quoting.hpp"

namespace ulpgate::gate {
namespace {

// A formula cannot stand in an id. Its hash can, and keeps a baseline from holding another formula.
std::string operation_named(std::string subject) {
  const bool is_name =
      subject.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") == std::string::npos;
  if (is_name) return subject;
  std::erase(subject, ' ');
  return fmt::format("formula_{:08x}", XXH32(subject.data(), subject.size(), 0));
}

Type result_type_of(const std::string& name, const references::Function& function, Type usual) {
  const std::string_view converted = references::converted_type(function);
  if (name.empty() || name == converted) return usual;
  const Type type = harness::floating_type("result type", name);
  if (function.widens_result || !references::may_give(function, type))
    throw BadInput(fmt::format("{} gives {}, and --result says {}", function.name, converted, name));
  return type;
}

// What the function calls its arguments, or the operation its operands.
std::vector<std::string> argument_names_of(const harness::Check& what, const harness::Case& subject) {
  std::vector<std::string> names;
  if (const auto operation = harness::operation_of(what)) {
    for (const harness::operations::OperandForm& form : operation->problem.operands())
      names.emplace_back(form.name);
    return names;
  }
  names = as_strings(argument_names);
  names.resize(subject.signature.arity / part_counts_of(subject).of_argument);
  return names;
}

// `streams` gets the open files, which the rows read from.
std::unique_ptr<harness::Rows> rows_of(const harness::Case& subject, const std::vector<std::string>& paths,
                                       std::vector<std::unique_ptr<std::istream>>& streams) {
  const Signature& signature = subject.signature;
  const harness::PartCounts parts = part_counts_of(subject);
  const harness::ConversionResult conversion = harness::conversion_result_of(*subject.function);
  std::vector<harness::NpyFile> files;
  files.reserve(paths.size());
  for (const std::string& path : paths)
    files.push_back({*streams.emplace_back(harness::open_array(path)), path});
  if (paths.size() == 1 && !harness::names_arrays(paths[0]))
    return harness::csv_rows(signature, *streams[0], paths[0], conversion, parts);
  if (const int needed = signature.arity / parts.of_argument + 1;
      paths.size() != 1 && std::ssize(paths) != needed) {
    throw BadInput(fmt::format(
        "this function needs one file of rows, or {} .npy files: one for each argument, and then the result",
        needed));
  }
  return harness::npy_rows(signature, files, conversion, parts);
}

}  // namespace

harness::PartCounts part_counts_of(const harness::Case& subject) {
  const harness::Complex* complex = harness::as_complex(subject);
  return complex == nullptr ? harness::PartCounts{}
                            : harness::PartCounts{2, complex->function().result_parts};
}

harness::Case case_of_files(const harness::Check& what) {
  if (const auto operation = harness::operation_of(what))
    return case_of_operation(fmt::format("judge/file/{}/{}", what.truth, variant_of(operation->problem)),
                             *operation);
  if (std::optional<harness::Case> complex = harness::complex_case_of(what, "judge/file"))
    return *std::move(complex);
  const auto type = static_cast<Type>(choose("type", what.type, as_strings(type_names)));
  const references::Function& function = harness::function_of(what);
  if (is_integer(type) && !function.result) {
    throw BadInput(
        fmt::format("only a conversion, such as to_f32, takes an argument of type {}", name_of(type)));
  }
  harness::Case subject{fmt::format("judge/file/{}/{}", operation_named(what.truth), name_of(type)),
                        &function, function.signature(type)};
  if (const Type result = result_type_of(what.result, function, subject.signature.result);
      result != subject.signature.result) {
    subject.signature.result = result;
    subject.id += fmt::format("/to_{}", name_of(result));
  }
  // An f64 holds every int, so neither a wrong result nor one that C leaves open is rounded to another.
  if (function.integer_result && what.result.empty()) subject.signature.result = Type::f64;
  for (const harness::Case& known : suites::catalogue()) {
    if (known.function != &function) continue;
    subject.domain = known.domain;
    if (known.signature.arguments[0] != type) continue;
    subject.sampler = known.sampler;
    subject.inputs_id = known.inputs_id;
    break;
  }
  harness::confine_to_range(subject, what.range);
  return subject;
}

FileMeasurement::FileMeasurement(const harness::Check& what, const std::vector<std::string>& paths,
                                 GateOptions options, RunObserver& observer)
    : subject_(case_of_files(what)),
      what_(what),
      observer_(observer),
      limits_(options, {&subject_}, paths.front()),
      session_(options, {}, nullptr) {
  options.cases.globs = {subject_.id};
  require_matches("case", options.cases.require, {subject_.id});
  gated_.emplace(options, observer);
  const std::vector<std::string> arrays =
      harness::with_archive_expanded(paths, argument_names_of(what, subject_));
  if (arrays != paths)
    session_.notes.remarks.push_back(
        one_line(fmt::format("the arguments and then the result: {}", fmt::join(arrays, " "))));
  if (const auto operation = harness::operation_of(what)) {
    if (operation->only_finite)
      throw BadInput("an operation is judged on the whole of its files, so it takes no range");
    stored_call_.emplace(operation->problem, arrays);
  } else {
    rows_ = rows_of(subject_, arrays, streams_);
  }
  reports::BackendDescription& backend = session_.report.backend;
  backend.toolchain.platform = budgets::platform_of_files;
  backend.device = fmt::format("{}", fmt::join(paths, " "));
  limits_.explain(options.cases, backend.toolchain, observer);
}

reports::CaseResult FileMeasurement::measure() const {
  const budgets::Budget budget = limits_.budget_for(subject_.id, session_.report.backend.toolchain);
  const harness::Complex* complex = harness::as_complex(subject_);
  reports::CaseResult result = stored_call_ ? stored_call_->judge(subject_.id, budget)
                               : complex != nullptr
                                   ? harness::judge_complex_rows(*complex, subject_, budget, *rows_)
                                   : harness::judge_rows(subject_, budget, *rows_);
  result.check = what_.settings;
  if (rows_) {
    if (subject_.function->formula != nullptr) result.check["truth"] = subject_.function->name;
    if (!what_.range.empty()) result.check["range"] = what_.range;
    harness::offer_finite_range(subject_.signature, result);
  }
  decide_status(result);
  return result;
}

RunOutcome FileMeasurement::finish(std::optional<reports::CaseResult> measured) {
  reports::Report& report = session_.report;
  if (!measured) return gated_->finish(report);
  for (const std::string& warning : measured->warnings)
    observer_.notice(fmt::format("warning: {}: {}", report.backend.device, warning));
  gated_->decide(subject_, report.cases.emplace_back(std::move(*measured)), {report});
  gated_->complete(report, {&subject_});
  if (rows_) std::ranges::copy(rows_->notes(), std::back_inserter(session_.notes.remarks));
  gated_->begin(session_);
  return gated_->finish(report);
}

}  // namespace ulpgate::gate
