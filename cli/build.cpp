#include "cli/printer.hpp"
#include "cli/signals.hpp"
#include "harness/backend/installation.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {

ExitStatus build(const Options& options) {
  choose("platform", options.recipe.platform, harness::platform_names());
  for (const std::string& library : options.recipe.only)
    choose("library", library, as_strings(harness::buildable_libraries));
  catch_interrupts();
  const std::string& out = options.output.path.value();
  RunPrinter printer(options);
  printer.step_begins("building");
  const std::vector<std::string> modules = harness::build_backend(options.recipe, out);
  printer.step_ends();
  // A bare name could be taken for a platform's.
  const std::string folder = out.find('/') == std::string::npos ? "./" + out : out;
  fmt::print("built {}; use them with --backend {}\n", fmt::join(modules, ", "),
             one_line(shell_word(folder)));
  return success;
}

}  // namespace ulpgate::cli
