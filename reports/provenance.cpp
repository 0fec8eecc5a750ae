#include "reports/provenance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

namespace ulpgate::reports {
namespace {

std::string value_of_variable(const BackendDescription& backend, const std::string& name) {
  if (!backend.environment) return "(not recorded)";
  const auto found = backend.environment->find(name);
  return found == backend.environment->end() ? "(not set)" : found->second;
}

void add_changed_variables(const BackendDescription& before, const BackendDescription& after,
                           std::vector<ToolchainChange>& changes) {
  std::set<std::string> names;
  for (const BackendDescription* backend : {&before, &after}) {
    if (!backend->environment) continue;
    for (const auto& [name, value] : *backend->environment) names.insert(name);
  }
  for (const std::string& name : names) {
    const ToolchainChange change{name, value_of_variable(before, name), value_of_variable(after, name)};
    if (change.before != change.after) changes.push_back(change);
  }
}

// Where a backend took one function from.
struct FunctionSource {
  std::set<std::string> digests;
  std::string text = "(no library)";
};

FunctionSource source_of_function(const BackendDescription& backend, const std::string& function) {
  FunctionSource source;
  const auto files = backend.functions.find(function);
  if (files == backend.functions.end()) return source;
  std::vector<std::string> parts;
  for (const std::string& file : files->second) {
    const auto digest = backend.files.find(file);
    source.digests.insert(digest == backend.files.end() ? file : digest->second);
    parts.push_back(digest == backend.files.end() ? file : fmt::format("{} ({:.8})", file, digest->second));
  }
  source.text = fmt::format("{}", fmt::join(parts, ", "));
  return source;
}

// A compiler may call the system's function where another puts it inline, and that is no change of library.
bool is_only_unused(const FunctionSource& absent, const FunctionSource& present,
                    const BackendDescription& of_absent) {
  return absent.digests.empty() && std::ranges::any_of(of_absent.files, [&](const auto& file) {
           return present.digests.contains(file.second);
         });
}

// Functions that moved in the same way make one change.
void add_moved_functions(const BackendDescription& before, const BackendDescription& after,
                         std::vector<ToolchainChange>& changes) {
  std::set<std::string> functions;
  for (const BackendDescription* backend : {&before, &after}) {
    for (const auto& [function, files] : backend->functions) functions.insert(function);
  }
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> moves;
  for (const std::string& function : functions) {
    const FunctionSource from = source_of_function(before, function);
    const FunctionSource to = source_of_function(after, function);
    if (from.digests != to.digests && !is_only_unused(from, to, before) && !is_only_unused(to, from, after))
      moves[{from.text, to.text}].push_back(function);
  }
  constexpr std::size_t most_named = 3;
  for (auto& [move, names] : moves) {
    const std::size_t others = names.size() - std::min(names.size(), most_named);
    names.resize(names.size() - others);
    changes.push_back(
        {fmt::format("{}{}", fmt::join(names, ", "), others == 0 ? "" : fmt::format(" and {} more", others)),
         move.first, move.second});
  }
}

}  // namespace

std::vector<ToolchainChange> provenance_changes(const BackendDescription& before,
                                                const BackendDescription& after) {
  std::vector<ToolchainChange> changes;
  add_changed_variables(before, after, changes);
  // A report that has no environment has no functions either, whatever its kernels called.
  if (before.environment && after.environment && before.toolchain.platform == after.toolchain.platform)
    add_moved_functions(before, after, changes);
  // Which libraries were opened depends on which cases ran, so only those on both sides can be compared.
  for (const auto& [file, fingerprint] : before.opened_later) {
    const auto other = after.opened_later.find(file);
    if (other != after.opened_later.end() && other->second != fingerprint)
      changes.push_back({file, fingerprint, other->second});
  }
  return changes;
}

void add_opened_later(BackendDescription& backend, const std::map<std::string, std::string>& libraries) {
  for (const auto& [file, fingerprint] : libraries) {
    std::string& known = backend.opened_later.try_emplace(file, fingerprint).first->second;
    if (known != fingerprint) known = changed_during_the_run;
  }
}

}  // namespace ulpgate::reports
