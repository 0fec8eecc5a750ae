#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "text/matching.hpp"

namespace ulpgate::cli {
namespace {

using Command = ExitStatus (*)(const Options&);

void add_backend(CLI::App& command, Options& options, const std::string& help) {
  command
      .add_option_function<std::string>(
          "--backend", [&](const std::string& name) { options.backend = name; }, help)
      ->type_name("B");
}

// One value for each use, so that the flag does not swallow the globs after it.
void add_repeated(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                  const std::string& type, const std::string& help) {
  command.add_option(flag, values, help + " (may be repeated)")->type_name(type)->allow_extra_args(false);
}

void add_budgets(CLI::App& command, Options& options) {
  add_repeated(command, "--budgets", options.budgets, "FILE", "A budget file to lay over the shipped ones");
}

void add_point(CLI::App& command, Options& options) {
  command.add_option("ARG", options.arguments, "Decimal, a hex float, inf, nan, or bits:0x...")->required();
  command.add_flag("--json", options.json, "Print JSON");
}

std::map<std::string, Command> declare(CLI::App& app, Options& options) {
  const std::string backend_help =
      "host, cuda, hip or a folder; by default a GPU if there is one, else the host";
  const std::string glob_help = "Cases, such as '*/libm/*/f32'; by default all";

  CLI::App& running = *app.add_subcommand("run", "Judge cases against their budgets");
  running.add_option("GLOB", options.globs, glob_help);
  add_backend(running, options, backend_help);
  running
      .add_option("--effort", options.effort,
                  "quick (the default) samples; full tries every input where it can")
      ->type_name("quick|full");
  running.add_option("--seed", options.seed, "For the samples; 0 by default")->type_name("N");
  add_repeated(running, "--skip", options.skip, "GLOB", "Cases to leave out");
  add_repeated(running, "--require", options.require, "GLOB",
               "Cases that fail unless they ran and had a budget");
  add_budgets(running, options);
  running
      .add_option("--timeout", options.timeout,
                  fmt::format("For each case; {:g} by default", options.timeout))
      ->type_name("SECONDS");
  running
      .add_option_function<std::string>(
          "--out", [&](const std::string& path) { options.out = path; }, "Write the JSON report")
      ->type_name("REPORT");

  CLI::App& listing = *app.add_subcommand("list", "Print case ids, one a line");
  listing.add_option("GLOB", options.globs, glob_help);
  add_backend(listing, options, "Only the cases that this backend has");

  CLI::App& evaluating = *app.add_subcommand("eval", "One input of one case: result, truth and error");
  evaluating.add_option("CASE", options.subject, "Such as elementwise/libm/exp/f32")->required();
  add_point(evaluating, options);
  add_backend(evaluating, options, backend_help);
  add_budgets(evaluating, options);

  CLI::App& asking = *app.add_subcommand("truth", "The correctly rounded value of a function");
  asking.add_option("FUNCTION", options.subject, "A C name without its suffix, such as exp")->required();
  asking.add_option("TYPE", options.type, "f16, bf16, f32, f64, c64 or c128")->required();
  add_point(asking, options);

  app.add_subcommand("worker")->group("")->add_option("FOLDER", options.subject)->required();
  return {{"run", run}, {"list", list}, {"eval", eval}, {"truth", truth}, {"worker", worker}};
}

// The parser would take -inf for a flag, and would not name the nearest to a wrong one. So this checks the
// flags, and moves all other words behind a "--".
std::vector<std::string> flags_first(const CLI::App& command, const std::vector<std::string>& words) {
  std::vector<std::string> known;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  const bool takes_numbers = command.get_option_no_throw("ARG") != nullptr;
  std::vector<std::string> flags;
  std::vector<std::string> others{"--"};
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") {
      others.insert(others.end(), word + 1, words.end());
      break;
    }
    if (!word->starts_with(takes_numbers ? "--" : "-") && *word != "-h") {
      others.push_back(*word);
      continue;
    }
    const std::string name = *word == "-h" ? "--help" : word->substr(0, word->find('='));
    choose("flag", name, known);
    flags.push_back(*word);
    if (command.get_option(name)->get_items_expected_min() == 0 || (*word != name && word->back() != '='))
      continue;
    if (*word != name || ++word == words.end() || word->starts_with("--"))
      throw BadInput(name + " needs a value");
    flags.push_back(*word);
  }
  if (others.size() > 1) flags.insert(flags.end(), others.begin(), others.end());
  return flags;
}

}  // namespace

ExitStatus dispatch(std::vector<std::string> words) {
  Options options;
  options.program = words.front();
  words.erase(words.begin());
  CLI::App app("How wrong is this GPU's math?", "ulpgate");
  app.set_version_flag("--version", "ulpgate " ULPGATE_VERSION);
  const std::map<std::string, Command> commands = declare(app, options);

  if (words.empty()) {
    fmt::print(stderr, "{}", app.help());
    return bad_input;
  }
  const std::string name = words.front() == "-h" || words.front() == "help" ? "--help" : words.front();
  words.erase(words.begin());
  const auto command = commands.find(name);
  if (command == commands.end()) {
    std::vector<std::string> names{"--help", "--version"};
    for (const auto& known : commands) {
      if (!app.get_subcommand(known.first)->get_group().empty()) names.push_back(known.first);
    }
    fmt::print("{}\n", choose("command", name, names) == 0 ? app.help() : app.version());
    return success;
  }

  CLI::App& parser = *app.get_subcommand(name);
  words = flags_first(parser, words);
  std::ranges::reverse(words);
  try {
    parser.parse(words);
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", parser.help("ulpgate"));
    return success;
  } catch (const CLI::ParseError& error) {
    throw BadInput(fmt::format("{}; see ulpgate {} --help", error.what(), name));
  }
  return command->second(options);
}

}  // namespace ulpgate::cli
