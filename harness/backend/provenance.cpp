#include "harness/backend/provenance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <sstream>

#include "harness/backend/file_digest.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

// Whole families are taken, since each release of a library adds to them.
bool changes_arithmetic(const std::string& variable) {
  static const std::vector<std::string> families{
      // NVIDIA
      "NVIDIA_TF32_OVERRIDE", "TORCH_ALLOW_TF32_CUBLAS_OVERRIDE", "CUBLAS_*", "CUBLASLT_*", "CUDNN_*",
      "CUDA_*_JIT", "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE",
      // AMD
      "HSA_OVERRIDE_GFX_VERSION*", "HSA_CU_MASK", "ROC_GLOBAL_CU_MASK", "ROCBLAS_*", "HIPBLAS_*",
      "HIPBLASLT_*", "TENSILE_*", "MIOPEN_*", "AMD_OCL_BUILD_OPTIONS*",
      // The host
      "LD_PRELOAD", "LD_AUDIT", "LD_HWCAP_MASK", "GLIBC_TUNABLES", "MKL_CBWR", "MKL_ENABLE_INSTRUCTIONS",
      "OPENBLAS_CORETYPE"};
  // These say where a library is installed, or where it logs.
  static const std::vector<std::string> bystanders{"*_LOG*",    "*_DIR",    "*_HOME",      "*_ROOT",
                                                   "*_LIBRARY", "CU*_PATH", "CU*_VERSION", "*_CACHE_PATH"};
  return matches_any(families, variable) && !matches_any(bystanders, variable);
}

std::map<std::string, std::string> arithmetic_variables() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::size_t sign = text.find('=');
    if (sign != std::string::npos && changes_arithmetic(text.substr(0, sign)))
      variables.emplace(text.substr(0, sign), text.substr(sign + 1));
  }
  return variables;
}

std::uint64_t count_of_loads() {
  std::uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* result) {
        *static_cast<std::uint64_t*>(result) = object->dlpi_adds;
        return 1;
      },
      &count);
  return count;
}

bool has_changed_since(const std::string& file, std::int64_t time) {
  struct stat status{};
  return stat(file.c_str(), &status) != 0 ||
         status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec > time;
}

}  // namespace

void record_provenance(const Loader& loader, const Platform& platform,
                       reports::BackendDescription& description) {
  const std::vector<SharedObject> all = loader.objects();
  std::map<std::string, std::set<std::string>> files_by_function;
  for (const SharedObject caller : loader.tested_objects()) {
    for (const Import& import : imports_of(caller)) {
      const SharedObject used = object_at(*import.address, all);
      if (!import.is_function || used == caller || !has_file(used) ||
          std::string_view(import.name).starts_with("_Unwind_"))
        continue;
      // No code of the system's libm runs on a GPU.
      if (platform.runs_in_process ? !may_hold_arithmetic(used->l_name) : is_system_runtime(used->l_name))
        continue;
      const std::string file = std::filesystem::absolute(used->l_name);
      files_by_function[import.name].insert(file);
      if (!description.files.contains(file))
        description.files[file] = digest_of_library(file).value_or("unreadable");
    }
  }
  for (const auto& [function, files] : files_by_function)
    description.functions[function].assign(files.begin(), files.end());
  description.environment = arithmetic_variables();
}

std::string fingerprint_of_library(const std::string& file) {
  const std::string digest = digest_of_library(file).value_or("unreadable");
  const char* search_path = std::getenv("LD_LIBRARY_PATH");
  std::istringstream folders(search_path == nullptr ? "" : search_path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (const auto namesake = digest_of_library(folder / std::filesystem::path(file).filename()))
      return fmt::format("{}, on LD_LIBRARY_PATH{}", digest, *namesake == digest ? "" : " " + *namesake);
  }
  return digest;
}

LaterLibraries::LaterLibraries(const Loader& loader, const Platform& platform)
    : loader_(loader),
      runs_in_process_(platform.runs_in_process),
      start_(std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count()) {
  const std::vector<SharedObject> objects = loader.objects();
  known_.insert(objects.begin(), objects.end());
  loads_unaccounted_ = count_of_loads() - objects.size();
}

bool LaterLibraries::is_up_to_date() const { return count_of_loads() == loads_at_update_; }

void LaterLibraries::update() {
  loads_at_update_ = count_of_loads();
  const std::vector<SharedObject> objects = loader_.objects();
  for (const SharedObject object : objects) {
    if (known_.contains(object) || !has_file(object) || fingerprints_.contains(object->l_name)) continue;
    const std::string file = object->l_name;
    // The harness's own threads load these.
    if (std::filesystem::path(file).filename().string().starts_with("libtbb")) continue;
    const std::string fingerprint = fingerprint_of_library(file);
    fingerprints_[file] = has_changed_since(file, start_) ? reports::changed_during_the_run : fingerprint;
  }
  // A GPU's driver opens and closes libraries of its own, and its version stands for those.
  if (runs_in_process_ && count_of_loads() - objects.size() != loads_unaccounted_)
    fingerprints_["a library that a kernel closed again"] = "unknown";
}

}  // namespace ulpgate::harness
