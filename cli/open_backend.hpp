// Opens the backend that a user chose.
#pragma once

#include <optional>
#include <string>

#include "harness/worker/client.hpp"

namespace ulpgate::cli {

// A kernel that no case calls would never be tested, and nothing would say so. A backend that has one is
// refused with BadInput. Also throws what the Client does.
harness::Client open_backend(const std::optional<std::string>& choice);

}  // namespace ulpgate::cli
