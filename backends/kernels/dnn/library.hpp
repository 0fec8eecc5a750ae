// cuDNN as its kernels use it: loaded at run time, with one handle, and with statuses turned into errors.
#pragma once

#include <cudnn.h>

#include <memory>

#include "backends/kernels/loaded_library.hpp"

namespace ulpgate::kernels {

const LoadedLibrary& library();

// These throw LibraryError. `check` is for the calls that describe or run a problem, which cuDNN may decline.
void require_success(cudnnStatus_t status);
void check(cudnnStatus_t status);

// The harness makes one tensor call at a time.
cudnnHandle_t handle();

template <class Descriptor>
auto make(cudnnStatus_t (*create)(Descriptor**), cudnnStatus_t (*destroy)(Descriptor*)) {
  Descriptor* made = nullptr;
  require_success(create(&made));
  return std::unique_ptr<Descriptor, decltype(destroy)>(made, destroy);
}
#define ULPGATE_DESCRIPTOR(Kind) \
  make(ULPGATE_LOADED(cudnnCreate##Kind##Descriptor), ULPGATE_LOADED(cudnnDestroy##Kind##Descriptor))

}  // namespace ulpgate::kernels
