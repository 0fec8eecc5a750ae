#include "harness/worker/framework.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "harness/backend/platform.hpp"
#include "harness/worker/present_gpu.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

// `python -m ulpgate` sets this.
const char* python_interpreter() { return std::getenv("ULPGATE_INTERPRETER"); }

}  // namespace

bool names_a_framework(const std::string& backend) {
  std::error_code missing;
  return matches_any({"torch", "inductor", "triton", "jax"}, backend.substr(0, backend.find(':'))) &&
         (python_interpreter() != nullptr || !std::filesystem::exists(backend, missing));
}

std::vector<std::string> framework_worker(const std::vector<std::string>& backends) {
  if (python_interpreter() == nullptr)
    throw BadInput(fmt::format("the backend {} needs Python: run python -m ulpgate", backends.back()));
  std::vector<std::string> words{python_interpreter(), "-m", "ulpgate._worker"};
  for (const std::string& backend : backends) {
    if (const std::size_t colon = backend.find(':'); colon != std::string::npos)
      choose("device", backend.substr(colon + 1), {"cpu", "gpu"});
    words.push_back(backend);
  }
  return words;
}

void refuse_to_pass_over_a_gpu(const std::string& backend) {
  for (const Platform& platform : platforms()) {
    if (const std::optional<std::string> sign = sign_of_gpu(platform.name)) {
      throw Unavailable(
          fmt::format("it finds no GPU, but this machine has one ({}). To test the CPU instead, "
                      "give {}:cpu",
                      *sign, backend),
          false);
    }
  }
}

}  // namespace ulpgate::harness
