#include "reports/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

#include "reports/check_command.hpp"
#include "reports/notes.hpp"
#include "reports/probe_words.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports {
namespace {

std::vector<std::pair<std::string, std::string>> arithmetic_facts(const BackendDescription& backend) {
  std::vector<std::pair<std::string, std::string>> facts;
  for (const ProbeWords& words : probe_words) {
    const auto found = backend.arithmetic.find(words.key);
    if (found != backend.arithmetic.end())
      facts.emplace_back(words.name, found->second ? words.if_found : words.if_not);
  }
  return facts;
}

std::string list_changes(const auto& count) {
  std::vector<std::string> parts;
  for (std::size_t change = 0; change < change_names.size(); ++change) {
    if (const std::size_t found = count(static_cast<Change>(change)); found != 0)
      parts.push_back(fmt::format("{} {}", found, change_names[change]));
  }
  return parts.empty() ? "no case" : fmt::format("{}", fmt::join(parts, ", "));
}

// The ends of cells and bands are powers of two.
std::string end_text(double value) {
  const double size = std::abs(value);
  if (size == 0 || std::isinf(size) || (size >= 0.125 && size <= 4096)) return fmt::format("{:g}", value);
  return fmt::format("{}2^{}", value < 0 ? "-" : "", std::ilogb(size));
}

std::string describe_output(const ComparedOutput& output) {
  return output.mismatch.empty() ? fmt::format("{} ({:.4g} ulp)", output.got, output.ulp)
                                 : fmt::format("{} ({} mismatch)", output.got, output.mismatch);
}

// A kernel may fail for only some NaNs, so each is shown with its bits. What follows the arguments in
// `eval_args` is a packet's settings.
std::span<const std::string> arguments_to_show(const Sample& sample) {
  return std::span(sample.eval_args).first(std::min(sample.args.size(), sample.eval_args.size()));
}

class EvidenceWriter {
 public:
  void say(const std::string& text) { lines_.push_back({one_line(text)}); }
  // Once, where it is last given.
  void command(const std::string& text) {
    if (text.empty()) return;
    std::erase_if(lines_,
                  [&](const EvidenceLine& line) { return line.is_command && line.text == one_line(text); });
    lines_.push_back({one_line(text), true});
  }
  std::vector<EvidenceLine> take() { return std::move(lines_); }

  void failure(const Sample& sample, const std::optional<budgets::Entry>& budget) {
    if (sample.check.empty()) {
      say(fmt::format("at ({}) got {}, expected {}: {}", fmt::join(arguments_to_show(sample), ", "),
                      sample.got, sample.expected, describe_error(sample)));
    } else {
      say(sample.check);
      say(fmt::format("element [{}]: got {}, exact {}, bound {:.3g}: {}", fmt::join(sample.args, ", "),
                      sample.got, sample.exact, sample.bound.value_or(0), describe_error(sample)));
    }
    say(fmt::format("budget: {}{}", describe_budget(budget),
                    budget ? fmt::format(" ({})", budget->source) : ""));
  }

  void changed_input(const ChangedInput& input) {
    say(fmt::format("{} at ({}): {} became {}; the truth is {}, rounded {}", name_of(input.change),
                    fmt::join(input.args, ", "), describe_output(input.before), describe_output(input.after),
                    input.exact, input.expected));
  }

  void changed_ranges(const std::vector<ChangedRange>& ranges) {
    std::vector<std::string> places;
    places.reserve(ranges.size());
    for (const ChangedRange& range : ranges) places.push_back(describe_range("x", range.from, range.to));
    if (!places.empty()) say("bits changed for " + first_few(places));
  }

 private:
  std::vector<EvidenceLine> lines_;
};

std::string command_with(const std::vector<std::string>& words, const Invocation& invocation) {
  std::string text = invocation.program;
  for (const std::string& word : words) text += ' ' + shell_word(word);
  return text;
}

bool is_of_checks(const Invocation& invocation) {
  return !invocation.command.empty() && invocation.command.front() == "check";
}

std::string run_command(const std::string& id, const Invocation& invocation) {
  if (is_of_checks(invocation))
    return command_with(words_to_repeat_check(invocation.command, id), invocation);
  if (!invocation.command.empty()) return command_with(invocation.command, invocation);
  if (is_users_own(id)) return "";
  return fmt::format("{} run {}{}{}", invocation.program, shell_word(id), invocation.options,
                     invocation.run_options);
}

}  // namespace

std::string describe(const Search& search) {
  return fmt::format("a lower bound, from a search of {:.3g} inputs",
                     static_cast<double>(std::max(search.scanned, search.certified)));
}

std::string describe(const Shard& shard) { return fmt::format("{} of {}", shard.index, shard.count); }

Invocation invocation_of(const Report& report, const std::string& program) {
  const RunOptions& options = report.options;
  Invocation invocation{report.backend.tools.contains("python") ? "python -m ulpgate" : shell_word(program),
                        " --backend " + shell_word(options.backend.empty() ? report.backend.toolchain.platform
                                                                           : options.backend),
                        fmt::format(" --effort {} --seed {}", shell_word(report.effort), report.seed)};
  if (!report.backend.emulated.empty())
    invocation.options += " --emulate=" + shell_word(report.backend.emulated);
  for (const std::string& file : options.budgets) invocation.options += " --budgets " + shell_word(file);
  if (options.allow_ftz) invocation.options += " --allow-ftz";
  if (options.search) invocation.run_options += fmt::format(" --search {}", *options.search);
  for (const std::string& file : options.search_from)
    invocation.run_options += " --search-from " + shell_word(file);
  if (!options.baseline.empty()) invocation.run_options += " --baseline " + shell_word(options.baseline);
  if (options.slack != 0) invocation.run_options += fmt::format(" --slack {}", options.slack);
  invocation.command = options.command;
  return invocation;
}

std::vector<std::pair<std::string, std::string>> facts_of(const Report& report) {
  const BackendDescription& backend = report.backend;
  std::vector<std::pair<std::string, std::string>> facts;
  if (backend.toolchain.platform == budgets::platform_of_files) {
    facts = {{"files", backend.device}};
  } else {
    facts = {{"platform", backend.toolchain.platform}, {"device", backend.device},
             {"emulated", backend.emulated},           {"driver", backend.driver},
             {"compiler", backend.toolchain.compiler}, {"flags", backend.toolchain.flags},
             {"architecture", backend.architecture}};
    // Facts are matched by their names, and AMD's ocml is both a library with a version and a file.
    for (const auto& [tool, version] : backend.tools)
      facts.emplace_back(backend.toolchain.libraries.contains(tool) ? tool + " file" : tool, version);
    facts.insert(facts.end(), backend.toolchain.libraries.begin(), backend.toolchain.libraries.end());
    std::ranges::copy(arithmetic_facts(backend), std::back_inserter(facts));
    facts.insert(facts.end(), {{"effort", report.effort}, {"seed", std::to_string(report.seed)}});
  }
  if (report.options.allow_ftz) facts.emplace_back("flushing", "allowed by --allow-ftz");
  facts.insert(facts.end(), {{"ulpgate", report.version}, {date_fact, report.date}});
  if (report.shard) facts.emplace_back("shard", describe(*report.shard));
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

std::string describe_emulation(const BackendDescription& backend) {
  if (backend.emulated.empty()) return "";
  return one_line(fmt::format("emulated as {}, not run on a GPU", backend.emulated));
}

std::string describe_arithmetic(const BackendDescription& backend) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : arithmetic_facts(backend))
    parts.push_back(fmt::format("{} {}", name, value));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe_baseline(const Report& report) {
  const std::string changes = list_changes([&](Change change) {
    return std::ranges::count_if(report.cases, [&](const CaseResult& each) {
      return each.comparison && each.comparison->change == change;
    });
  });
  const auto excused = std::ranges::count_if(
      report.cases, [](const CaseResult& each) { return each.is_red() && !each.fails_the_gate(); });
  return excused == 0 ? changes : fmt::format("{}; {} red but no worse, and excused", changes, excused);
}

std::string describe_totals(const Diff& diff) {
  return list_changes([&](Change change) { return diff.count(change); });
}

std::string describe_budget(const std::optional<budgets::Entry>& budget) {
  if (!budget) return "no bound";
  std::string limit = budgets::describe_terms(*budget);
  if (budget->basis == budgets::Basis::floor) limit += ", " + budgets::describe(budget->limit);
  return budget->ranges.empty() ? limit : fmt::format("{} for {}", limit, budgets::describe(budget->ranges));
}

std::string describe_error(const Sample& sample) {
  if (!sample.mismatch.empty()) return sample.mismatch + " mismatch";
  return fmt::format("{:.4g} ulp, {} step{}, {:.3g} abs", sample.ulp, sample.steps,
                     sample.steps == 1 ? "" : "s", sample.absolute) +
         (sample.normwise_ulp ? fmt::format(", {:.4g} ulp norm-wise", *sample.normwise_ulp) : "");
}

std::string describe_range(const std::string& argument, const std::string& from, const std::string& to) {
  const double inner = std::strtod(from.c_str(), nullptr);
  const double outer = std::strtod(to.c_str(), nullptr);
  if (!std::isfinite(inner)) return fmt::format("{} = {} or nan", argument, end_text(inner));
  return std::signbit(inner) ? fmt::format("{} in ({}, {}]", argument, end_text(outer), end_text(inner))
                             : fmt::format("{} in [{}, {})", argument, end_text(inner), end_text(outer));
}

std::string eval_command(const std::string& id, const std::vector<std::string>& args,
                         const Invocation& invocation) {
  if (is_of_checks(invocation))
    return one_line(command_with(words_to_eval_check(invocation.command, id, args), invocation));
  if (!invocation.command.empty() || is_users_own(id)) return one_line(run_command(id, invocation));
  std::string text = fmt::format("{} eval {}", invocation.program, shell_word(id));
  for (const std::string& argument : args) text += ' ' + shell_word(argument);
  return one_line(text + invocation.options);
}

std::vector<EvidenceLine> evidence(const CaseResult& result, const Invocation& invocation) {
  EvidenceWriter lines;
  const auto add = [&](const Figures& figures, const std::optional<budgets::Entry>& budget,
                       const char* verdict) {
    const auto sample = std::ranges::find(figures.worst, verdict, &Sample::verdict);
    if (sample == figures.worst.end()) return;
    lines.failure(*sample, budget);
    // A tensor's element cannot be computed alone.
    if (!result.tensor) lines.command(eval_command(result.id, sample->eval_args, invocation));
  };
  const auto add_regions_of = [&](const CaseResult& judged) {
    for (const RegionResult& region : judged.all_regions())
      add(region.figures, region.budget, region.over_share && region.figures.failed == 0 ? "known" : "fail");
  };
  add_regions_of(result);
  if (result.tensor && !result.tensor->likely_cause.empty())
    lines.say("likely cause: " + result.tensor->likely_cause);
  if (result.tensor && !result.tensor->saved_input.empty())
    lines.say("a small input that fails, and its result, are in " + result.tensor->saved_input);
  const auto red_model = std::ranges::find_if(result.other_models, &CaseResult::is_red);
  if (result.nearest_status != Status::fail && red_model != result.other_models.end()) {
    lines.say(fmt::format("under the model {}:", red_model->model));
    add_regions_of(*red_model);
  }
  if (result.comparison) {
    lines.changed_ranges(result.comparison->ranges);
    if (const std::vector<ChangedInput>& retried = result.comparison->retried; !retried.empty()) {
      lines.changed_input(retried.front());
      lines.command(eval_command(result.id, retried.front().args, invocation));
    }
  }
  for (const std::string& warning : result.warnings) lines.say("warning: " + warning);
  // A check that only the baseline has cannot be named, and only the whole file shows that it is gone.
  const bool is_gone = is_of_checks(invocation) && result.check.empty();
  lines.command(is_gone ? command_with(invocation.command, invocation) : run_command(result.id, invocation));
  return lines.take();
}

std::vector<EvidenceLine> evidence(const CaseChange& change, const Diff& diff, const std::string& program) {
  EvidenceWriter lines;
  const std::optional<Changes>& inputs = change.comparison.inputs;
  if (inputs) {
    lines.say(fmt::format("{} of {} inputs changed: {} for the better, {} for the worse{}", inputs->changed,
                          inputs->compared, inputs->better, inputs->worse,
                          inputs->undecided == 0 ? "" : fmt::format(", {} undecided", inputs->undecided)));
  }
  lines.changed_ranges(change.comparison.ranges);
  const bool has_example = inputs && !inputs->worst.empty();
  if (has_example) lines.changed_input(inputs->worst.front());
  for (const Report* run : {&diff.before, &diff.after}) {
    const Invocation invocation = invocation_of(*run, program);
    lines.command(has_example ? eval_command(change.id, inputs->worst.front().args, invocation)
                              : run_command(change.id, invocation));
  }
  return lines.take();
}

}  // namespace ulpgate::reports
