// The worker: the only process that loads a backend.
#pragma once

#include <filesystem>
#include <span>

#include "harness/case.hpp"

namespace ulpgate::harness {

// Answers orders on `worker_socket` until it closes.
void serve(const std::filesystem::path& backend_folder, std::span<const Case> cases);

}  // namespace ulpgate::harness
