// Builds a backend with a toolchain of the user's choice, from the sources that are installed with ulpgate.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/build/own_libraries.hpp"

namespace ulpgate::harness {

constexpr std::array<std::string_view, 10> buildable_libraries{
    "libm", "intrinsic", "eigen", "boost", "cub", "rocprim", "blas", "dnn", "mma", "screen"};

struct Recipe {
  std::string platform;
  std::optional<std::string> compiler;
  std::string flags;
  std::vector<std::string> architectures;
  std::optional<std::string> eigen;
  std::vector<std::string> only;  // none for every library that is found
  std::optional<std::string> boost{};
  std::vector<OwnLibrary> own_libraries{};  // whose functions take the place of all of libm's
  // Of users' kernels.
  std::filesystem::path check_source{};
  std::vector<std::string> include_dirs{};
  // Where no architecture is named. `for_this_machine` finds them.
  std::vector<std::string> machine_gpus{};
  bool is_only_emulated = false;  // so the host's screen serves it
};

Recipe for_this_machine(Recipe recipe);

// Returns the names of the modules. The tools' output goes to standard error. Throws BadInput, and
// Unavailable if the build fails; the folder's modules are then as they were.
std::vector<std::string> build_backend(const Recipe& recipe, const std::filesystem::path& folder);

// Builds in a tree that is wholly ulpgate's, whose path is canonical, and leaves the modules in it. The
// tools' output replaces the file `log`, and goes to standard error only if they fail. Throws as
// `build_backend` does.
void build_modules(const Recipe& recipe, const std::filesystem::path& tree, const std::filesystem::path& log);
std::filesystem::path modules_folder(const std::filesystem::path& tree);

}  // namespace ulpgate::harness
