// A vendor's library that is absent is not the same as one that is broken.
#include "backends/kernels/loaded_library.hpp"

#include <gtest/gtest.h>

namespace ulpgate::kernels {
namespace {

ulpgate_status status_of(const auto& action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return refusal.status;
  }
  return ULPGATE_OK;
}

TEST(LoadedLibrary, AMissingLibraryIsUnsupportedAndAMissingPartIsAFault) {
  const LoadedLibrary absent("libulpgate_has_no_such.so");
  EXPECT_EQ(status_of([&] { absent.find<void()>("any"); }), ULPGATE_UNSUPPORTED);
  const LoadedLibrary present("libm.so.6");
  EXPECT_EQ(status_of([&] { present.require_part("libc.so.6"); }), ULPGATE_OK);
  EXPECT_EQ(status_of([&] { present.require_part("libulpgate_has_no_such.so"); }), ULPGATE_FAULT);
}

}  // namespace
}  // namespace ulpgate::kernels
