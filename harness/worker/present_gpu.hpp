// Whether the machine has a GPU, by what Linux shows of it. A backend cannot be asked: one that was not
// built, or whose runtime does not load or may not open the device, sees no GPU whether there is one or not.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/backend/module.hpp"

namespace ulpgate::harness {

// What shows that there is a GPU for the platform, such as "/dev/nvidia0". None if there is no GPU, or if the
// environment hides them all on purpose. `root` holds dev and sys.
std::optional<std::string> sign_of_gpu(const std::string& platform, const std::filesystem::path& root = "/");

// For a command that was given no backend, and is about to pass over a platform that refused. A GPU that is
// there and does not work must not turn into a green run on the host, so then this throws Unavailable.
void require_no_gpu(const std::string& platform, const Unavailable& refusal);

}  // namespace ulpgate::harness
