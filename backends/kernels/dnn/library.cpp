#include "backends/kernels/dnn/library.hpp"

#include "platform.hpp"

namespace ulpgate::kernels {
namespace {

// Whether a sound cuDNN has no kernel for this problem on this GPU. Version 9 also says "not supported" of a
// wrong driver, a wrong runtime and a part of itself that is missing. Those are faults of the installation,
// and so is any status that is not listed here.
bool is_not_offered(cudnnStatus_t status) {
  switch (status) {
    case CUDNN_STATUS_NOT_SUPPORTED:
#if CUDNN_MAJOR >= 9
    case CUDNN_STATUS_NOT_SUPPORTED_GRAPH_PATTERN:
    case CUDNN_STATUS_NOT_SUPPORTED_SHAPE:
    case CUDNN_STATUS_NOT_SUPPORTED_DATA_TYPE:
    case CUDNN_STATUS_NOT_SUPPORTED_LAYOUT:
    case CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH:
    case CUDNN_STATUS_NOT_SUPPORTED_SHARED_MEMORY_INSUFFICIENT:
    case CUDNN_STATUS_NOT_SUPPORTED_PADDING:
    case CUDNN_STATUS_NOT_SUPPORTED_BAD_LAUNCH_PARAM:
#endif
      return true;
    default:
      return false;
  }
}

// Version 9 keeps its kernels in further libraries. Without one of those it answers that plain problems are
// not supported, just as a sound installation does of problems that it has no kernel for.
void require_all_parts() {
#if CUDNN_MAJOR >= 9
  for (const std::string part :
       {"graph", "ops", "cnn", "heuristic", "engines_precompiled", "engines_runtime_compiled"})
    library().require_part("libcudnn_" + part + ".so." + std::to_string(CUDNN_MAJOR));
#endif
}

const abi::OnOpen describe([] {
  if (!library().has("cudnnGetVersion")) return;
  const std::size_t version = ULPGATE_LOADED(cudnnGetVersion)();
  const std::size_t major_unit = CUDNN_MAJOR >= 9 ? 10000 : 1000;
  abi::add_fact("library.cudnn", std::to_string(version / major_unit) + "." +
                                     std::to_string(version % major_unit / 100) + "." +
                                     std::to_string(version % 100));
});

}  // namespace

const LoadedLibrary& library() {
  static const LoadedLibrary loaded("libcudnn.so." + std::to_string(CUDNN_MAJOR));
  return loaded;
}

void require_success(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS)
    throw LibraryError(ULPGATE_FAULT, ULPGATE_LOADED(cudnnGetErrorString)(status));
}

void check(cudnnStatus_t status) {
  if (is_not_offered(status)) {
    require_all_parts();
    throw LibraryError(ULPGATE_UNSUPPORTED,
                       "cuDNN does not offer this algorithm for this type, layout and shape");
  }
  require_success(status);
}

cudnnHandle_t handle() {
  static cudnnHandle_t made = nullptr;
  if (made == nullptr) {
    require_success(ULPGATE_LOADED(cudnnCreate)(&made));
    require_success(ULPGATE_LOADED(cudnnSetStream)(made, cudaStreamPerThread));
  }
  return made;
}

}  // namespace ulpgate::kernels
