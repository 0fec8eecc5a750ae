#include "cli/printer.hpp"
#include "cli/signals.hpp"
#include "harness/backend/installation.hpp"
#include "suites/standard_names.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

harness::Recipe with_own_libraries(harness::Recipe recipe, const std::vector<std::string>& files) {
  if (files.empty()) return recipe;
  if (!harness::runs_in_process(recipe.platform)) {
    throw BadInput(
        fmt::format("--library is for --platform host; to test a function of a {} library, use ulpgate check",
                    recipe.platform));
  }
  const auto is_another = [](const std::string& name) { return name != "libm" && name != "screen"; };
  if (recipe.eigen || recipe.boost || std::ranges::any_of(recipe.only, is_another))
    throw BadInput("--library builds libm's cases alone, so it goes with no other library to test");
  recipe.only.emplace_back("libm");
  recipe.own_libraries = harness::read_own_libraries(files, suites::standard_functions());
  return recipe;
}

}  // namespace

ExitStatus build(const Options& options) {
  choose("platform", options.recipe.platform, harness::platform_names());
  for (const std::string& library : options.recipe.only)
    choose("library", library, as_strings(harness::buildable_libraries));
  const harness::Recipe recipe = with_own_libraries(options.recipe, options.own_libraries);
  catch_interrupts();
  const std::string& out = options.output.path.value();
  RunPrinter printer(options);
  printer.step_begins("building");
  const std::vector<std::string> modules = harness::build_backend(recipe, out);
  printer.step_ends();
  for (const harness::OwnLibrary& library : recipe.own_libraries) {
    std::vector<std::string> names;
    for (const harness::StandardFunction& function : library.functions) names.push_back(function.name);
    fmt::print("from {}: {}\n", one_line(library.file), fmt::join(names, " "));
  }
  // A bare name could be taken for a platform's.
  const std::string folder = out.find('/') == std::string::npos ? "./" + out : out;
  fmt::print("built {}; use them with --backend {}\n", fmt::join(modules, ", "),
             one_line(shell_word(folder)));
  return success;
}

}  // namespace ulpgate::cli
