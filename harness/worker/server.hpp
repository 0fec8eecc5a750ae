// The worker: the only process that loads a backend.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/backend/emulator.hpp"
#include "harness/case.hpp"

namespace ulpgate::harness {

// Answers orders on `worker_socket` until it closes. Given two backends, the old one first, it compares them.
// An emulation is for those of them that are HIP's.
void serve(const std::vector<std::string>& backend_folders, const Emulation& emulation,
           std::span<const Case> cases);

}  // namespace ulpgate::harness
