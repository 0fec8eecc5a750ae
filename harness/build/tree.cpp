#include "harness/build/tree.hpp"

#include <algorithm>
#include <fstream>
#include <functional>
#include <nlohmann/json.hpp>

#include "harness/build/environment.hpp"
#include "harness/build/trace.hpp"
#include "harness/worker/interrupts.hpp"
#include "reports/output_file.hpp"

namespace ulpgate::harness {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileState, identity, contents)

namespace {

namespace fs = std::filesystem;

constexpr const char* record_name = "steps.msgpack";

using FileStates = std::map<std::string, FileState>;

struct BuildStep {
  FileStates inputs;
  FileStates outputs;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildStep, inputs, outputs)

struct BuildRecord {
  std::vector<std::string> settings;  // CMake's command, and the digest of the build's environment
  std::vector<BuildStep> steps;       // the first is CMake's
  bool is_finished = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildRecord, settings, steps, is_finished)

bool all_hold(const FileStates& states) {
  return std::ranges::all_of(states,
                             [](const auto& each) { return each.second.still_holds_for(each.first); });
}

bool is_current(const BuildStep& step) { return all_hold(step.outputs) && all_hold(step.inputs); }

// MessagePack takes any bytes in a path, where JSON takes only UTF-8.
BuildRecord read_record(const fs::path& tree) {
  try {
    return nlohmann::json::from_msgpack(std::ifstream(tree / record_name, std::ios::binary))
        .get<BuildRecord>();
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

void write_record(const fs::path& tree, const BuildRecord& record) {
  std::string bytes;
  nlohmann::json::to_msgpack(record, bytes);
  reports::OutputFile(tree / record_name).replace_with(bytes);
}

// All that the tools made, but for Ninja's own logs, which every build changes.
std::vector<std::string> products_in(const fs::path& tree, const std::vector<std::string>& kept) {
  std::vector<std::string> products;
  for (const auto& item : fs::recursive_directory_iterator(tree)) {
    const std::string name = item.path().lexically_relative(tree);
    if (!item.is_directory() && name != record_name && !name.starts_with(".ninja_") &&
        std::ranges::count(kept, name) == 0)
      products.push_back(item.path());
  }
  return products;
}

// Within the tree, Ninja knows what depends on what.
BuildStep step_of(const TracedCommand& command, const fs::path& tree) {
  const std::string inside = tree / "";
  const auto normal = [](const fs::path& path) { return path.lexically_normal().string(); };
  BuildStep step;
  for (const auto& [path, state] : command.looked_at) {
    if (!(normal(path) + "/").starts_with(inside)) step.inputs.emplace(path, state);
  }
  for (const std::string& path : command.written) {
    std::error_code gone;
    if (normal(path).starts_with(inside) && fs::is_regular_file(path, gone))
      step.outputs.emplace(normal(path), FileState::of(path, true));
  }
  return step;
}

// Returns whether there was any.
bool remove_products_of_no_step(const fs::path& tree, const std::vector<std::string>& kept,
                                const std::vector<BuildStep>& steps) {
  bool any = false;
  for (const std::string& path : products_in(tree, kept)) {
    if (std::ranges::none_of(steps, [&](const BuildStep& step) { return step.outputs.contains(path); }))
      any |= fs::remove(path);
  }
  return any;
}

bool configure_afresh(const fs::path& tree, const std::vector<std::string>& configure,
                      const std::vector<std::string>& kept, BuildRecord& record, int output) {
  record.steps.clear();
  record.is_finished = false;
  for (const auto& item : fs::directory_iterator(tree)) {
    if (std::ranges::count(kept, item.path().filename().string()) == 0) fs::remove_all(item.path());
  }
  const Trace trace = run_traced(configure, build_environment(), tree, Grouping::whole, output);
  if (was_interrupted()) throw Interrupted();
  if (!trace.succeeded || trace.commands.empty()) return trace.succeeded;
  BuildStep& step = record.steps.emplace_back(step_of(trace.commands.front(), tree));
  step.outputs.clear();
  for (const std::string& path : products_in(tree, kept))
    step.outputs.emplace(path, FileState::of(path, true));
  return true;
}

// Even a build that fails or is interrupted keeps the steps that it finished.
bool make_what_is_missing(const fs::path& tree, BuildRecord& record, int output) {
  record.is_finished = false;
  write_record(tree, record);
  const Trace trace =
      run_traced({"cmake", "--build", tree}, build_environment(), tree, Grouping::by_shell_command, output);
  // With no record of how the tree was configured, nothing in it can be used again.
  if (!record.steps.empty()) {
    // Ninja has also run again the steps that follow from those that were missing.
    record.steps.erase(std::remove_if(record.steps.begin() + 1, record.steps.end(),
                                      [](const BuildStep& step) { return !all_hold(step.outputs); }),
                       record.steps.end());
    for (const TracedCommand& command : trace.commands) {
      BuildStep step = step_of(command, tree);
      if (command.succeeded && !step.outputs.empty()) record.steps.push_back(std::move(step));
    }
    record.is_finished = trace.succeeded;
    write_record(tree, record);
  }
  if (was_interrupted()) throw Interrupted();
  return trace.succeeded;
}

}  // namespace

bool update_tree(const fs::path& tree, const std::vector<std::string>& configure,
                 const std::vector<std::string>& kept, int output) {
  std::vector<std::string> settings = configure;
  settings.push_back(digest_of_build_environment());
  BuildRecord record = read_record(tree);
  if (record.settings != settings || record.steps.empty() || !is_current(record.steps.front())) {
    record.settings = settings;
    return configure_afresh(tree, configure, kept, record, output) &&
           make_what_is_missing(tree, record, output);
  }
  const auto stale = std::remove_if(record.steps.begin() + 1, record.steps.end(), std::not_fn(is_current));
  const bool are_all_current = stale == record.steps.end();
  record.steps.erase(stale, record.steps.end());
  const bool has_removed_any = remove_products_of_no_step(tree, kept, record.steps);
  return (record.is_finished && are_all_current && !has_removed_any) ||
         make_what_is_missing(tree, record, output);
}

}  // namespace ulpgate::harness
