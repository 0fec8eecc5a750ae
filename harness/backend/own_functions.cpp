#include "harness/backend/own_functions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "harness/backend/module.hpp"

namespace ulpgate::harness {

void record_own_functions(const std::map<std::string, std::string>& facts,
                          reports::BackendDescription& description) {
  constexpr std::string_view prefix = "own_function.";
  for (const auto& [key, library] : facts) {
    if (!key.starts_with(prefix)) continue;
    const std::string function = key.substr(prefix.size());
    std::vector<std::string>& sources = description.functions[function];
    if (const auto digest = facts.find("own_archive." + library); digest != facts.end()) {
      sources.push_back(library);
      description.files[library] = digest->second;
    }
    const auto source = std::ranges::find_if(sources, [&file = library](const std::string& each) {
      std::error_code missing;
      return each == file || std::filesystem::equivalent(each, file, missing);
    });
    if (source == sources.end()) {
      throw Unavailable(fmt::format("it was built to test {} of {}, and would now call that of {}; build it "
                                    "again, or if that library is preloaded, unset LD_PRELOAD",
                                    function, library, sources.empty() ? "the C library" : sources.front()),
                        false);
    }
    description.toolchain.libraries[std::filesystem::path(library).filename()] =
        "digest:" + description.files.at(*source);
  }
}

}  // namespace ulpgate::harness
