// The worker: the only process that loads a backend.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/backend/emulator.hpp"
#include "harness/case.hpp"

namespace ulpgate::harness {

// Answers orders on `worker_socket` until it closes. Given two backends, the old one first, it compares them.
// `load` adds them to the list, and may throw Unavailable.
void serve(const std::function<void(std::deque<Backend>&)>& load, std::span<const Case> cases);

// An emulation is for those of the backends that are HIP's.
void serve_folders(const std::vector<std::string>& folders, const Emulation& emulation,
                   std::span<const Case> cases);

}  // namespace ulpgate::harness
