#include "cli/checks.hpp"

#include "harness/backend/installation.hpp"

namespace ulpgate::cli {

harness::CheckList checks_of(const Options& options, std::string_view command) {
  if (!options.recipe.platform.empty())
    choose("platform", options.recipe.platform, harness::platform_names());
  const harness::Check one = options.as_check();
  harness::CheckList list;
  if (!options.files.empty()) {
    if (!one.fields().empty())
      throw BadInput(fmt::format("{} takes a file of checks, such as '{}', or --expr and its kin; not both",
                                 command, options.files[0]));
    list = harness::read_checks(options.files[0]);
  } else if (one.expr.empty() || one.truth.empty() || one.type.empty()) {
    throw BadInput(fmt::format(
        "{0} needs --expr, --truth and --type, or a file of checks; see ulpgate {0} --help", command));
  } else {
    list.checks.push_back({one});
  }
  list.includes.insert(list.includes.end(), options.includes.begin(), options.includes.end());
  list.include_dirs.insert(list.include_dirs.end(), options.include_dirs.begin(), options.include_dirs.end());
  list.flags += (list.flags.empty() || options.recipe.flags.empty() ? "" : " ") + options.recipe.flags;
  return list;
}

}  // namespace ulpgate::cli
