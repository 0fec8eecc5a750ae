// From the words on the command line to a command, and the text of --help.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/commands.hpp"
#include "cli/notice.hpp"
#include "harness/build/build.hpp"

namespace ulpgate::cli {
namespace {

struct Subcommand {
  const char* name;
  ExitStatus (*function)(const Options&);
  const char* example;
  const char* exit_0;
  const char* exit_1 = nullptr;  // for a command that can fail with good input
};

constexpr const char* kept_its_limits = "what was asked for was judged, and kept within a limit";
constexpr const char* kept_or_measured =
    "it kept within its limit; or, if no limit was given, it was measured";
constexpr const char* red = "a case is fail or error, or the run was interrupted";

constexpr std::array<Subcommand, 15> subcommands{{
    {"build", build, "--platform host --flags='-O2 -ffast-math' --only libm --out fast-math", "it was built"},
    {"check", check, "--expr 'expf(x)' --truth exp --type f32 --range=1:2 --max-ulp 2", kept_or_measured,
     red},
    {"diff", diff, "old.json new.json --out diff.json", "no change is of a kind that --fail-on names",
     "a change is of such a kind, a case named in full did not run, or a run was interrupted"},
    {"draft", draft, "report.json --out known-failures.json", "the draft was written"},
    {"eval", eval, "elementwise/libm/exp/f32 1.5", "the input was measured, whatever the verdict",
     "the kernel gave no result, or wrote outside its output"},
    {"inputs", inputs, "exp f32 x.npy", "the files were written"},
    {"judge", judge, "exp f32 outputs.csv --max-ulp 1", kept_or_measured, red},
    {"list", list, "'*/libm/*/f32'", "the cases were listed"},
    {"merge", merge, "shard-1.json shard-2.json --out whole.json", kept_its_limits,
     "a case is fail or error"},
    {"render", render, "report.json --format html --out report.html", "it was rendered"},
    {"run", run, "'elementwise/libm/exp*/f32' --out report.json", kept_its_limits, red},
    {"selftest", selftest, "--mutate elementwise/libm/exp/f32", "every fault was caught",
     "a fault was missed, a kernel without one did not pass, or the run was interrupted"},
    {"table", table, "report.json --cases '*/libm/*' --format html --out table.html",
     "the table was written"},
    {"truth", truth, "exp f32 1.5", "the value was printed", "the reference could not decide it"},
    {"worker", worker, "FOLDER", "it served every order"},
}};

std::string help_footer(const std::string& example, const char* exit_0, const char* exit_1) {
  return fmt::format(
      "Example:\n  ulpgate {}\n\nExit status:\n  0  {}\n{}  2  bad usage or a bad file\n  3  nothing could "
      "run",
      example, exit_0, exit_1 == nullptr ? "" : fmt::format("  1  {}\n", exit_1));
}

// Given an std::optional itself, the parser would take an empty value for none, and so ignore `--baseline
// ''`.
template <class T>
CLI::Option* add_optional(CLI::App& command, const std::string& flag, std::optional<T>& value,
                          const std::string& type, const std::string& help) {
  return command.add_option_function<T>(flag, [&](const T& given) { value = given; }, help)->type_name(type);
}

void add_backend(CLI::App& command, Options& options, const std::string& help) {
  add_optional(command, "--backend", options.backend, "B", help);
}

// `emulation_in` reads it, since its value is optional.
void add_emulate(CLI::App& command) {
  const std::string help =
      fmt::format("Run HIP's machine code on the emulator, with no GPU; --emulate={} picks the GPU",
                  fmt::join(emulator::targets, "|"));
  command.add_flag("--emulate", help);
}

harness::Emulation emulation_in(const CLI::App& command) {
  const CLI::Option* flag = command.get_option_no_throw("--emulate");
  if (flag == nullptr || flag->empty()) return std::nullopt;
  // The parser gives this value to a flag that has none.
  const std::string& target = flag->results().back();
  if (target == "true") return "";
  return std::string(emulator::targets.at(choose("GPU to emulate", target, as_strings(emulator::targets))));
}

void add_file(CLI::App& command, Options& options, const std::string& name, const std::string& help) {
  command
      .add_option_function<std::string>(
          name, [&](const std::string& path) { options.files.push_back(path); }, help)
      ->required();
}

void add_list(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
              const std::string& type, const std::string& help) {
  command.add_option(flag, values, help)->type_name(type)->delimiter(',')->allow_extra_args(false);
}

// One value for each use, so that the flag does not swallow the globs after it.
CLI::Option* add_repeated(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                          const std::string& type, const std::string& help) {
  return command.add_option(flag, values, help + " (may be repeated)")
      ->type_name(type)
      ->allow_extra_args(false);
}

CLI::Option* add_budgets(CLI::App& command, Options& options) {
  return add_repeated(command, "--budgets", options.budgets, "FILE",
                      "A budget file to lay over the shipped ones");
}

void add_point(CLI::App& command, Options& options, const std::string& help) {
  command.add_option("ARG", options.arguments, help + "decimal, a hex float, inf, nan, or bits:0x...")
      ->required();
  command.add_flag("--json", options.json, "Print JSON");
}

void add_allow_ftz(CLI::App& command, Options& options) {
  command.add_flag("--allow-ftz", options.limit.allow_ftz,
                   "Subnormal arguments and results may be taken as zero");
}

void add_all(CLI::App& command, Options& options) {
  command.add_flag("--all", options.all, "Print a row for every case, even if there are more than 100");
}

void add_effort(CLI::App& command, Options& options) {
  add_optional(command, "--effort", options.effort_name, "quick|full",
               "quick (the default) samples; full tries every input where it can");
  add_optional(command, "--seed", options.seed_text, "N", "For the samples; 0 by default");
  add_optional(command, "--search", options.effort.search, "N",
               "At full effort, search this many times for worst inputs; 1 by default")
      ->check(CLI::Range(0, 1'000'000));
  add_repeated(command, "--search-from", options.effort.search_from, "REPORT",
               "Begin with this report's worst inputs");
  add_repeated(command, "--skip", options.cases.skip, "GLOB", "Cases to leave out");
  add_budgets(command, options);
  command
      .add_option("--timeout", options.effort.timeout,
                  fmt::format("For each case; {:g} by default", options.effort.timeout))
      ->type_name("SECONDS");
}

CLI::Option* add_slack(CLI::App& command, Options& options) {
  return command
      .add_option("--slack", options.baseline.slack,
                  "An error must grow by more than this to be worse; 0 by default")
      ->type_name("ULPS");
}

void add_gate(CLI::App& command, Options& options) {
  CLI::Option* baseline = add_optional(command, "--baseline", options.baseline.path, "REPORT",
                                       "Also fail what is worse than in this report, or is missing");
  add_slack(command, options)->needs(baseline);
  command
      .add_flag("--regressions-only", options.baseline.regressions_only,
                "Excuse what was red in the baseline, and is no worse")
      ->needs(baseline);
  add_optional(command, "--out", options.output.path, "REPORT", "Write the JSON report");
}

void add_largest_errors(CLI::App& command, Options& options) {
  harness::GivenLimit& limit = options.limit;
  add_optional(command, "--max-ulp", limit.max_ulp, "X", "Fail an error of more ulps than this");
  add_optional(command, "--max-steps", limit.max_steps, "X",
               "Fail a result more steps from the correctly rounded one; 0 demands that");
  add_optional(command, "--max-abs", limit.max_abs, "X",
               "Fail a larger absolute error; of several limits, any one may be met");
  add_optional(command, "--max-rel", limit.max_rel, "X", "Fail a larger relative error");
}

// All of LIMITS but --budgets, which `add_effort` brings too; and --out.
void add_limits(CLI::App& command, Options& options) {
  add_largest_errors(command, options);
  add_repeated(command, "--require", options.cases.require, "GLOB",
               "Cases that fail unless all their inputs were held to a limit");
  add_allow_ftz(command, options);
  add_gate(command, options);
}

// A flag may be turned off, as in --truncating=false.
void add_settings(CLI::App& command, Options& options, bool chooses_inputs) {
  for (const harness::operations::Setting& setting : harness::operations::all_settings()) {
    if (setting.chooses_inputs && !chooses_inputs) continue;
    std::string flag = std::string("--") + setting.key;
    std::ranges::replace(flag, '_', '-');
    const auto keep = [&options, key = setting.key](const std::string& value) {
      options.settings[key] = value;
    };
    CLI::Option* option =
        setting.form == harness::operations::SettingForm::flag
            ? command.add_flag_function(
                  flag, [keep](std::int64_t count) { keep(count > 0 ? "true" : "false"); }, setting.help)
            : command.add_option_function<std::string>(flag, keep, setting.help)
                  ->type_name(setting.value_name);
    option->group("Options for a tensor operation");
  }
}

void declare_file_commands(CLI::App& app, Options& options) {
  const auto add_command = [&](const char* name, const char* help, const char* file_help) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, help);
    command.add_option("FUNCTION", options.subject, "A C name without its suffix, such as exp; or a formula")
        ->required();
    command.add_option("TYPE", options.type, "f16, bf16, f32, f64, a narrow type such as e4m3, c64 or c128")
        ->required();
    command.add_option("FILE", options.files, file_help)->required();
    return command;
  };
  CLI::App& judging = add_command("judge", "Measure outputs that were made elsewhere",
                                  "The arguments and then the result: a CSV, an .npz, or .npy files");
  judging.add_option("--result", options.result_type, "The result's type, if it is another")
      ->type_name("TYPE");
  add_repeated(judging, "--range", options.ranges, "[x=]LO:HI|finite",
               "The rows to judge, by their arguments");
  add_budgets(judging, options);
  add_limits(judging, options);
  add_settings(judging, options, false);
  judging.get_option("FUNCTION")
      ->description("A C name without its suffix, such as exp; a formula; or a tensor operation");

  CLI::App& writing = add_command("inputs", "Write the inputs that are worth trying, for judge",
                                  "A .npy file for each argument");
  writing.add_option("--result", options.result_type, "The result's type, if it is another")
      ->type_name("TYPE");
  add_optional(writing, "--effort", options.effort_name, "quick|full", "full takes a larger sample");
  add_optional(writing, "--seed", options.seed_text, "N", "For the samples; 0 by default");
}

void add_toolchain(CLI::App& command, Options& options) {
  add_optional(command, "--compiler", options.recipe.compiler, "PATH", "g++, clang++, nvcc or hipcc");
  command
      .add_option("--flags", options.recipe.flags, "The flags under test, as in --flags='-O2 -ffast-math'")
      ->type_name("FLAGS");
  add_list(command, "--arch", options.recipe.architectures, "A,...",
           "Such as sm_80 or gfx942, by default this machine's; on the host, for -march");
}

// What a check is, and how it is compiled. reports/check_command.cpp must know each flag of `check` that
// takes no value, and each that `eval` shares.
void add_check(CLI::App& command, Options& options) {
  command.add_option("--expr", options.expr, "An expression in x, y and z")->type_name("C++");
  command
      .add_option("--truth", options.subject,
                  "What it should be: a formula, a function's name, or a tensor operation")
      ->type_name("FORMULA");
  command
      .add_option("--type", options.type,
                  "Of the arguments: f16, bf16, f32, f64, a narrow type such as e4m3, c64 or c128")
      ->type_name("TYPE");
  command.add_option("--result", options.result_type, "The result's type, if it is another")
      ->type_name("TYPE");
  command.add_option("--name", options.name, "For the case's id")->type_name("NAME");
  add_repeated(command, "--range", options.ranges, "[x=]LO:HI|finite",
               "The inputs to try, as in --range=-8:8");
  add_repeated(command, "--include", options.includes, "FILE", "A header that the expression needs");
  add_repeated(command, "--include-dir", options.include_dirs, "DIR", "Where to look for other headers");
  command
      .add_option("--platform", options.recipe.platform, "By default a GPU if there is one, else the host")
      ->type_name("host|cuda|hip");
  add_toolchain(command, options);
  add_optional(command, "--cache", options.cache, "DIR",
               "For what was compiled; ~/.cache/ulpgate by default");
}

void declare_check(CLI::App& app, Options& options) {
  CLI::App& checking = *app.add_subcommand("check", "Compile your own function, and judge it on every input");
  checking.add_option_function<std::string>(
      "FILE", [&](const std::string& path) { options.files.push_back(path); },
      "A file of checks, in place of --expr");
  checking.add_option("GLOB", options.cases.globs, "Checks of that file, such as '*/gelu/*'; by default all");
  add_check(checking, options);
  add_effort(checking, options);
  checking.get_option("--effort")
      ->description("full (the default) tries every input where it can; quick samples");
  add_limits(checking, options);
  add_all(checking, options);
  add_settings(checking, options, true);
}

void declare_eval(CLI::App& app, Options& options, const std::string& backend_help) {
  CLI::App& evaluating =
      *app.add_subcommand("eval", "One input of one case or check: result, truth and error");
  add_point(evaluating, options,
            "First a case, such as elementwise/libm/exp/f32; or a file of checks and a check's id; or, with\n"
            "--expr, neither. Then the input: ");
  add_backend(evaluating, options, backend_help);
  add_budgets(evaluating, options);
  add_allow_ftz(evaluating, options);
  evaluating.option_defaults()->group("Options for a check");
  add_check(evaluating, options);
  add_largest_errors(evaluating, options);
}

void declare_build(CLI::App& app, Options& options) {
  CLI::App& building = *app.add_subcommand("build", "Make a backend with another compiler, flags or Eigen");
  building.add_option("--platform", options.recipe.platform)->type_name("host|cuda|hip")->required();
  add_toolchain(building, options);
  add_optional(building, "--eigen", options.recipe.eigen, "DIR", "The folder that holds Eigen/Core");
  add_optional(building, "--boost", options.recipe.boost, "DIR",
               "The folder that holds boost/math, to test it");
  add_repeated(building, "--library", options.own_libraries, "FILE",
               "Test only the standard functions that this .so or .a defines");
  add_list(building, "--only", options.recipe.only, "LIBRARY,...",
           fmt::format("Of {}; by default all that are found, but the screen",
                       fmt::join(harness::buildable_libraries, ", ")));
  add_optional(building, "--out", options.output.path, "DIR", "The backend's folder")->required();
}

void declare_report_commands(CLI::App& app, Options& options, const std::string& glob_help) {
  CLI::App& comparing = *app.add_subcommand("diff", "What changed between two reports, or two backends");
  add_file(comparing, options, "OLD", "A report; or host, cuda, hip, a framework or a backend's folder");
  add_file(comparing, options, "NEW", "Another of the same kind");
  comparing.add_option("GLOB", options.cases.globs, glob_help);
  add_effort(comparing, options);
  add_slack(comparing, options);
  add_list(comparing, "--fail-on", options.fail_on, "CHANGE,...",
           "The changes that exit 1; worse,removed,incomparable by default. Or none;\n"
           "or broken, for what newly breaks a limit or is not shown to keep one");
  comparing.add_flag("--allow-ftz", options.limit.allow_ftz,
                     "A change that flushing subnormals to zero explains is not worse");
  comparing.add_flag("--all", options.all, "Print every case that changed, with its details");
  add_optional(comparing, "--out", options.output.path, "FILE", "Write the JSON diff");

  CLI::App& drafting = *app.add_subcommand(
      "draft", "Draft known failures for what failed in a report, or limits for what it measured");
  add_file(drafting, options, "REPORT", "From ulpgate run --out");
  drafting.add_option("GLOB", options.cases.globs, glob_help);
  CLI::Option* limits =
      drafting.add_flag("--limits", options.draft_limits, "Draft limits for what was only measured");
  add_repeated(drafting, "--with", options.other_reports, "REPORT",
               "Take the worst errors of this report too")
      ->needs(limits);
  add_optional(drafting, "--out", options.output.path, "FILE",
               "A new budget file; standard output by default");

  CLI::App& tabulating = *app.add_subcommand("table", "A table of bounds and worst errors, to publish");
  tabulating.add_option("REPORT", options.files, "Several make columns side by side")->required();
  add_repeated(tabulating, "--cases", options.cases.globs, "GLOB", glob_help);
  tabulating.add_option("--format", options.format, "markdown by default")
      ->type_name("markdown|html|csv|latex");
  add_optional(tabulating, "--out", options.output.path, "FILE", "Standard output by default");

  CLI::App& merging = *app.add_subcommand("merge", "Join the shards of a run, and judge the whole");
  merging.add_option("REPORT", options.files, "One for each shard")->required();
  add_optional(merging, "--out", options.output.path, "REPORT", "Write the JSON report");
  add_all(merging, options);

  CLI::App& rendering = *app.add_subcommand("render", "A report or a diff, for people or for other tools");
  add_file(rendering, options, "FILE", "A report or a diff");
  rendering.add_option("--format", options.format)->type_name("html|markdown|junit|csv")->required();
  add_optional(rendering, "--out", options.output.path, "FILE", "Standard output by default");
}

void declare(CLI::App& app, Options& options) {
  const std::string backend_help =
      "host, cuda, hip or a folder; by default a GPU if there is one, else the host.\n"
      "Under python -m ulpgate also torch, inductor, triton or jax";
  const std::string glob_help = "Cases, such as '*/libm/*/f32'; by default all";

  CLI::App& running = *app.add_subcommand("run", "Judge cases against their budgets");
  running.add_option("GLOB", options.cases.globs, glob_help);
  add_backend(running, options, backend_help);
  add_effort(running, options);
  add_repeated(running, "--require", options.cases.require, "GLOB",
               "Cases that fail unless they ran, and all their inputs were held to a limit");
  add_allow_ftz(running, options);
  add_gate(running, options);
  add_all(running, options);
  add_optional(
      running, "--shard", options.long_run.shard, "I/N|auto",
      "Do only this share of the work, from 1; auto, the default under srun or mpirun, is the rank's");
  add_optional(running, "--jobs", options.long_run.jobs, "N",
               "How many cases run at once; by default up to 8 on a GPU, and 1 on the host")
      ->check(CLI::Range(1, 64));
  running.add_flag("--resume", options.long_run.resume,
                   "Go on from where the run that wrote --out was stopped");

  CLI::App& listing = *app.add_subcommand("list", "Print case ids, one a line");
  listing.add_option("GLOB", options.cases.globs, glob_help);
  add_backend(listing, options, "Only the cases that this backend has");

  declare_eval(app, options, backend_help);

  CLI::App& asking = *app.add_subcommand("truth", "The correctly rounded value of a function");
  asking.add_option("FUNCTION", options.subject, "A C name without its suffix, such as exp; or a formula")
      ->required();
  asking.add_option("TYPE", options.type, "f16, bf16, f32, f64, a narrow type such as e4m3, c64 or c128")
      ->required();
  add_point(asking, options, "The input: ");

  CLI::App& proving = *app.add_subcommand("selftest", "Show that planted faults are caught");
  proving.add_option("GLOB", options.cases.globs, "Kinds of fault, or with --mutate cases; by default all");
  CLI::Option* mutating = proving.add_flag(
      "--mutate", options.mutate, "Spoil the outputs of the backend's own cases, and list what stays green");
  add_optional(proving, "--seed", options.seed_text, "N", "For the samples, and the binade that is spoiled")
      ->needs(mutating);
  add_budgets(proving, options)->needs(mutating);
  add_backend(proving, options, backend_help);

  declare_file_commands(app, options);
  declare_check(app, options);
  declare_build(app, options);
  declare_report_commands(app, options, glob_help);

  app.add_subcommand("worker")->group("")->add_option("FOLDER", options.files)->required();
  for (const char* name : {"run", "eval", "check", "diff", "selftest", "list", "worker"}) {
    app.get_subcommand(name)->option_defaults()->group("Options");
    add_emulate(*app.get_subcommand(name));
  }
  app.footer(help_footer("run '*/libm/*/f32'\n  ulpgate COMMAND --help",
                         "success: a gate judged what was asked for, and it kept within a limit",
                         "a case failed or got worse, or the run was interrupted"));
  for (const auto& [name, function, example, exit_0, exit_1] : subcommands)
    app.get_subcommand(name)->footer(help_footer(fmt::format("{} {}", name, example), exit_0, exit_1));
}

// The parser would take -inf for a flag, and would not name the nearest to a wrong one. So this checks the
// flags, and moves all other words behind a "--".
std::vector<std::string> flags_first(const CLI::App& command, const std::vector<std::string>& words) {
  std::vector<std::string> known;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  const bool takes_numbers =
      command.get_option_no_throw("ARG") != nullptr || command.get_option_no_throw("FUNCTION") != nullptr;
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
    if (*word == "--flags=") continue;  // as a script gives it, from a variable that is empty
    flags.push_back(*word);
    if (command.get_option(name)->get_items_expected_min() == 0 || (*word != name && word->back() != '='))
      continue;
    if (*word != name || ++word == words.end() || word->starts_with("--"))
      throw BadInput(
          name + (name == "--flags" ? " needs a value, as in --flags=--use_fast_math" : " needs a value"));
    flags.push_back(*word);
  }
  if (others.size() > 1) flags.insert(flags.end(), others.begin(), others.end());
  return flags;
}

// A command that repeats a run must not replace its report.
std::vector<std::string> without_out(const std::string& command, const std::vector<std::string>& words) {
  std::vector<std::string> kept{command};
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "--out") {
      ++i;
    } else if (!words[i].starts_with("--out=")) {
      kept.push_back(words[i]);
    }
  }
  return kept;
}

}  // namespace

ExitStatus dispatch(std::vector<std::string> words) {
  Options options;
  options.program = words.front();
  words.erase(words.begin());
  CLI::App app("How wrong is this GPU's math?", "ulpgate");
  app.set_version_flag("--version", "ulpgate " ULPGATE_VERSION);
  declare(app, options);

  if (words.empty()) {
    notify("{}", app.help());
    return bad_input;
  }
  const std::string name = words.front() == "-h" || words.front() == "help" ? "--help" : words.front();
  words.erase(words.begin());
  const auto command = std::ranges::find(subcommands, name, &Subcommand::name);
  if (command == subcommands.end()) {
    std::vector<std::string> names{"--help", "--version"};
    for (const Subcommand& known : subcommands) {
      if (known.function != worker) names.emplace_back(known.name);
    }
    fmt::print("{}\n", choose("command", name, names) == 0 ? app.help() : app.version());
    return success;
  }

  CLI::App& parser = *app.get_subcommand(name);
  if (name != "run") options.output.command = without_out(name, words);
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
  options.output.inputs = options.files;
  options.emulation = emulation_in(parser);
  if (options.effort_name)
    options.effort.level = static_cast<harness::Effort>(
        choose("effort", *options.effort_name, as_strings(harness::effort_names)));
  if (options.seed_text) options.effort.seed = whole_number("--seed", *options.seed_text);
  return command->function(options);
}

}  // namespace ulpgate::cli
