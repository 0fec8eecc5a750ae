// The array libraries of Python that are backends too. Their worker is Python, which calls libulpgate.
#pragma once

#include <string>
#include <vector>

namespace ulpgate::harness {

// Whether it is such as "torch" or "jax:cpu". A folder of that name comes first, unless ulpgate was started
// through Python.
bool names_a_framework(const std::string& backend);

// The command that starts a worker for one or two of them. Throws BadInput if Python did not start ulpgate.
std::vector<std::string> framework_worker(const std::vector<std::string>& backends);

// For a framework that was not told which device to take, and took the CPU. Throws Unavailable if this
// machine has a GPU.
void refuse_to_pass_over_a_gpu(const std::string& backend);

}  // namespace ulpgate::harness
