#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/notice.hpp"
#include "gate/session.hpp"
#include "references/values.hpp"
#include "reports/json.hpp"
#include "reports/terminal.hpp"
#include "suites/catalogue.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

void print_json(const reports::CaseResult& result, const reports::BackendDescription& backend) {
  Json json{{"id", result.id}, {"ulp", nullptr}, {"steps", nullptr}};
  json.update(reports::to_json(result.figures.worst.front()));
  if (result.budget) json["budget"] = budgets::terms_to_json(*result.budget);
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
  fmt::print("error     {}\n", reports::describe_error(sample));
  if (result.budget) {
    fmt::print("budget    {} ({})\n", budgets::describe(result.budget->limit),
               one_line(result.budget->source));
  }
  fmt::print("verdict   {}{}\n", sample.verdict,
             sample.verdict == "known" ? ": " + one_line(result.reason) : "");
}

}  // namespace

ExitStatus eval(const Options& options) {
  const harness::Case& subject = suites::case_named(options.subject);
  if (subject.procedure) {
    subject.procedure->check_arguments(subject, options.arguments);
  } else {
    parse_point(subject.signature, options.arguments);
  }
  const gate::BudgetFiles files(options.budgets);
  harness::Client client = gate::open_backend(options.backend);
  gate::Session session(options, client);
  harness::Order order = session.order_for(subject.id, files);
  order.request.arguments = options.arguments;
  const reports::CaseResult result = session.run(order);

  if (result.figures.worst.empty() || result.figures.mismatches.contains("overrun")) {
    notify("ulpgate: {}: {}: {}\n", subject.id, name_of(result.status), one_line(result.reason));
    return result.status == reports::Status::unsupported ? nothing_ran : gate_failed;
  }
  if (options.json) {
    print_json(result, client.backend());
  } else {
    print_text(subject, result, client.backend());
  }
  return success;
}

}  // namespace ulpgate::cli
