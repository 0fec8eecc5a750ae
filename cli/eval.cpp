#include <nlohmann/json.hpp>

#include "cli/checks.hpp"
#include "cli/notice.hpp"
#include "cli/printer.hpp"
#include "cli/signals.hpp"
#include "gate/compiled_checks.hpp"
#include "gate/user_checks.hpp"
#include "references/values.hpp"
#include "reports/json.hpp"
#include "reports/models.hpp"
#include "reports/terminal.hpp"
#include "suites/catalogue.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

// Those of the emulator's other models that gave another output than `nearest`.
std::vector<const reports::CaseResult*> differing_models(const reports::CaseResult& result) {
  std::vector<const reports::CaseResult*> others;
  for (const reports::CaseResult& other : result.other_models) {
    if (other.figures.worst.front().got != result.figures.worst.front().got) others.push_back(&other);
  }
  return others;
}

bool verdict_depends_on_model(const reports::CaseResult& result) {
  return std::ranges::any_of(result.other_models, [&](const reports::CaseResult& other) {
    return other.figures.worst.front().verdict != result.figures.worst.front().verdict;
  });
}

void print_json(const reports::CaseResult& result, const reports::BackendDescription& backend) {
  Json json{{"id", result.id}, {"ulp", nullptr}, {"steps", nullptr}};
  json.update(reports::to_json(result.figures.worst.front()));
  if (result.budget) json["budget"] = budgets::terms_to_json(*result.budget);
  if (!result.approximations.empty()) json["approximations"] = result.approximations;
  if (verdict_depends_on_model(result)) json["depends_on_model"] = true;
  for (const reports::CaseResult* other : differing_models(result)) {
    Json sample{{"model", other->model}};
    sample.update(reports::to_json(other->figures.worst.front()));
    json["other_models"].push_back(std::move(sample));
  }
  json["backend"] = reports::to_json(backend);
  fmt::print("{}", reports::json_text(json, 1));
}

// Several values, as of a packet or a complex number, are left as they are.
std::string with_decimals(const std::string& text, Type type) {
  const bool one_real = text.find(' ') == std::string::npos && text.find('p') != std::string::npos;
  return one_real ? with_decimal(type, parse_value(type, text)) : text;
}

void print_text(const harness::Case& subject, const reports::CaseResult& result,
                const reports::BackendDescription& backend) {
  const reports::Sample& sample = result.figures.worst.front();
  fmt::print("backend {}\n", reports::describe(backend));
  fmt::print("case      {}\n", subject.id);
  fmt::print("input     {}\n", fmt::join(sample.eval_args, " "));
  fmt::print("got       {}\n", with_decimals(sample.got, subject.signature.result));
  fmt::print("expected  {}\n", with_decimals(sample.expected, subject.signature.result));
  if (!sample.exact.empty()) fmt::print("exact     {}\n", sample.exact);
  fmt::print("error     {}\n", sample.verdict == "flushed" ? "not measured, since flushing explains it"
                                                           : reports::describe_error(sample));
  if (result.budget) {
    fmt::print("budget    {} ({}){}\n", budgets::describe(result.budget->limit),
               one_line(result.budget->source),
               result.budget->limit.allow_ftz ? "; flushing is allowed" : "");
  }
  fmt::print(
      "verdict   {}{}{}\n", sample.verdict,
      verdict_depends_on_model(result) ? ", but not under every model" : "",
      sample.verdict == "known" ? ": " + one_line(under_model(result, reports::Model::nearest).reason) : "");
  if (result.approximations.empty()) return;
  const std::vector<const reports::CaseResult*> others = differing_models(result);
  fmt::print(
      "models    it {}; {}\n", reports::describe_approximations(result),
      others.empty() ? "every model gives this result" : "the result above is that of the model nearest");
  for (const reports::CaseResult* other : others) {
    const reports::Sample& own = other->figures.worst.front();
    fmt::print("  {:<10}got {}: {}; {}\n", other->model, with_decimals(own.got, subject.signature.result),
               reports::describe_error(own), own.verdict);
  }
}

ExitStatus print_evaluation(const harness::Case& subject, const reports::CaseResult& result,
                            const reports::BackendDescription& backend, bool as_json) {
  const auto has_no_result = [](const reports::CaseResult& each) {
    return each.figures.worst.empty() || each.figures.mismatches.contains("overrun");
  };
  if (has_no_result(result) || std::ranges::any_of(result.other_models, has_no_result)) {
    notify("ulpgate: {}: {}: {}\n", subject.id, name_of(result.status), one_line(result.reason));
    return result.status == reports::Status::unsupported ? nothing_ran : gate_failed;
  }
  if (as_json) {
    print_json(result, backend);
  } else {
    print_text(subject, result, backend);
  }
  return success;
}

bool has_flags_for_a_check(const Options& options) {
  const harness::Recipe& recipe = options.recipe;
  return !options.includes.empty() || !options.include_dirs.empty() || options.cache ||
         !recipe.platform.empty() || recipe.compiler || !recipe.flags.empty() ||
         !recipe.architectures.empty() ||
         checked_limit(options.limit, harness::LimitSource::flags).is_bounded();
}

ExitStatus eval_case(const Options& options) {
  const harness::Case& subject = suites::case_named(options.arguments.front());
  if (has_flags_for_a_check(options)) {
    throw BadInput(fmt::format(
        "{} is no check, so it takes only --backend, --budgets, --allow-ftz, --emulate and --json",
        subject.id));
  }
  const std::vector<std::string> input(options.arguments.begin() + 1, options.arguments.end());
  if (input.empty()) throw BadInput("eval needs an input after the case; see ulpgate eval --help");
  if (subject.procedure) {
    subject.procedure->check_arguments(subject, input);
  } else {
    parse_point(subject.signature, input);
  }
  const gate::BudgetFiles files(options.budgets);
  harness::Client client = gate::open_backend(options.backend, options.emulation);
  gate::Session session(options, client);
  harness::Order order = session.order_for(subject.id, files);
  order.request.arguments = input;
  const reports::CaseResult result = session.run(order);
  return print_evaluation(subject, result, client.backend(), options.json);
}

// The whole of a file is compiled, as `check` compiles it, so that the same build gives the same bits.
ExitStatus eval_check(Options options, bool from_file) {
  if (options.backend) throw BadInput("a check is compiled, so it takes --platform in place of --backend");
  std::vector<std::string>& input = options.arguments;
  if (from_file) {
    if (input.size() < 3)
      throw BadInput("after a file of checks, eval needs a check's id and an input; see ulpgate eval --help");
    options.files = {input[0]};
    options.cases.globs = {input[1]};
    input.erase(input.begin(), input.begin() + 2);
  }
  const harness::CheckList list = checks_of(options, "eval");
  RunPrinter printer(options);
  const gate::UserChecks checks(list.checks, from_file ? options.files[0] : "", options, printer);
  const harness::Case& subject = checks.only_case();
  if (subject.tensor)
    throw BadInput(fmt::format("{} takes whole tensors; use ulpgate check --at", subject.id));
  if (!subject.admits(parse_point(subject.signature, input)))
    throw BadInput(fmt::format("that input is outside the range of {}", subject.id));
  catch_interrupts();
  printer.step_begins("compiling");
  gate::CompiledChecks compiled(list, options.recipe, options.cache, options);
  printer.step_ends();
  const reports::CaseResult result = checks.evaluate(compiled.session(), input);
  if (result.left_out.contains("indeterminate"))
    throw BadInput(fmt::format("the truth of {} is indeterminate at that input", subject.id));
  return print_evaluation(subject, result, compiled.session().report.backend, options.json);
}

}  // namespace

ExitStatus eval(const Options& options) {
  const std::vector<std::string>& words = options.arguments;
  // No input begins as a check's id does, so a file that is missing is still explained as one.
  const bool has_check_id = words.size() > 1 && words[1].starts_with("check/");
  if (!options.as_check().fields().empty()) return eval_check(options, has_check_id);
  std::error_code missing;
  const bool is_file = std::filesystem::is_regular_file(words[0], missing) &&
                       std::ranges::count(suites::catalogue(), words[0], &harness::Case::id) == 0;
  if (has_check_id || is_file) return eval_check(options, true);
  if (words[0].starts_with("check/"))
    throw BadInput(fmt::format("give the file of checks before {}, or give --expr in its place", words[0]));
  return eval_case(options);
}

}  // namespace ulpgate::cli
