// Tests that can fail only under a sanitizer. They are a program of their own, which always has one. It takes
// over the allocator of the whole process, so it sees the library's leaks though the library was built
// without.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <thread>

#include "api/ulpgate_gtest.hpp"
#include "tests/api/host_function.hpp"

// From sanitizer/lsan_interface.h, which the linter does not have. It answers 1 if anything has leaked.
extern "C" int __lsan_do_recoverable_leak_check();  // NOLINT: the name is the sanitizer's

namespace ulpgate::tests {
namespace {

TEST(Leaks, AreFoundAtAll) {
  const auto leak_and_exit = [] {
    std::thread([] {
      static_cast<void>(*new volatile int(1) == 1);
    }).join();  // NOLINT: the leak is the point
    std::_Exit(__lsan_do_recoverable_leak_check());
  };
  EXPECT_EXIT(leak_and_exit(), testing::ExitedWithCode(1), "detected memory leaks");
}

TEST(Leaks, AnAssertionLeavesNoCacheBehindInACallersThread) {
  for (const char* function : {"sin", "sin(x) + 0"}) {
    std::thread([&] { EXPECT_TRUE(within_ulp(0x1.aed548p-1F, 0.5, function, 1.0F)) << function; }).join();
  }
  EXPECT_EQ(__lsan_do_recoverable_leak_check(), 0);
}

TEST(Leaks, AMeasurementGivesBackEveryArray) {
  HostFunction sine = elementwise<float>([](float x) { return std::sin(x) * 1.001F; }, true);
  EXPECT_EQ(sine.measure(R"({"truth": "sin", "type": "f32", "range": "1:1.1", "max_steps": 0})").outcome,
            ULPGATE_RED);
  EXPECT_EQ(__lsan_do_recoverable_leak_check(), 0);
}

}  // namespace
}  // namespace ulpgate::tests
