#include "gate/compiled_checks.hpp"

#include "harness/backend/platform.hpp"
#include "harness/build/architectures.hpp"
#include "harness/check/source.hpp"

namespace ulpgate::gate {
namespace {

// The machine's own GPU, if it has one, has no bearing on this. The installation's compiler is sure to know
// a target that it was built for.
std::string target_to_compile_for(const std::string& asked_for) {
  if (!asked_for.empty()) return asked_for;
  const auto installed = std::ranges::find_first_of(
      emulator::targets, harness::installed_architectures(harness::emulated_platform));
  return std::string(installed == emulator::targets.end() ? emulator::targets.front() : *installed);
}

}  // namespace

CompiledChecks::CompiledChecks(const harness::CheckList& list, harness::Recipe recipe,
                               const std::optional<std::string>& cache, const GateOptions& options) {
  std::vector<harness::Check> checks;
  for (const harness::ListedCheck& listed : list.checks) checks.push_back(listed.check);
  const std::string source = harness::source_for(list.includes, checks);
  recipe.flags = list.flags;
  for (const std::string& folder : list.include_dirs) {
    std::error_code missing;
    if (!std::filesystem::is_directory(folder, missing))
      throw BadInput(fmt::format("there is no folder '{}' of headers", folder));
    recipe.include_dirs.push_back(std::filesystem::absolute(folder));
  }
  if (options.emulation) {
    if (recipe.platform.empty()) recipe.platform = harness::emulated_platform;
    harness::require_emulable(recipe.platform);
    recipe.is_only_emulated = true;
    if (recipe.architectures.empty()) recipe.architectures = {target_to_compile_for(*options.emulation)};
  }
  const bool is_chosen = !recipe.platform.empty();
  const auto start = [&](std::string platform) {
    recipe.platform = std::move(platform);
    backend_.emplace(cache ? std::filesystem::path(*cache) : harness::usual_cache(), recipe, source);
    // Nothing is compiled for a GPU that is not there. Once it is, the backend itself says so, and sooner.
    if (!is_chosen && !harness::runs_in_process(recipe.platform) && !backend_->was_built())
      harness::Client{recipe.platform};
    session_.emplace(options, client_.emplace(open_backend(backend_->update().string(), options.emulation)));
    session_->report.options.backend = recipe.platform;
  };
  if (is_chosen) {
    start(recipe.platform);
  } else {
    const std::vector<std::string> passed_over = harness::start_on_default_platform(start);
    session_->notes.remarks = passed_over;
  }
}

}  // namespace ulpgate::gate
