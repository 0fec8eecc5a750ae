// ulpgate_measure_arrays through its C interface. tests/python tries it with real array libraries.
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <set>
#include <thread>

#include "tests/api/host_function.hpp"

namespace ulpgate::tests {
namespace {

// A square root that keeps every input, with a copy of what it held.
struct HoardingRoot {
  std::vector<std::pair<ulpgate_array, std::vector<float>>> kept;
  std::set<std::int64_t> lengths;
  std::set<std::thread::id> threads;
  int results_out = 0;
  std::size_t stop_after = SIZE_MAX;

  struct Output {
    HoardingRoot* maker;
    std::vector<float> values;
  };

  static ulpgate_status run(void* context, const ulpgate_array* inputs, size_t /*count*/,
                            ulpgate_array* output, ulpgate_message* /*message*/) {
    auto& self = *static_cast<HoardingRoot*>(context);
    const std::span x(static_cast<const float*>(inputs->view.data), inputs->view.shape[0]);
    self.kept.emplace_back(*inputs, std::vector(x.begin(), x.end()));
    self.lengths.insert(inputs->view.shape[0]);
    self.threads.insert(std::this_thread::get_id());
    auto* own = new Output{&self, std::vector<float>(x.size())};
    std::ranges::transform(x, own->values.begin(), [](float each) { return std::sqrt(each); });
    ++self.results_out;
    output->view.data = own->values.data();
    output->owner = own;
    output->release = [](void* owner) {
      const std::unique_ptr<Output> released(static_cast<Output*>(owner));
      --released->maker->results_out;
      released->maker->threads.insert(std::this_thread::get_id());
    };
    return ULPGATE_OK;
  }

  std::pair<int, bool> outcome_and_has_report() {
    const ulpgate_array_function function{run, this, [](void* context) {
                                            const auto& self = *static_cast<HoardingRoot*>(context);
                                            return self.kept.size() >= self.stop_after ? 1 : 0;
                                          }};
    ulpgate_result result = ulpgate_measure_arrays(
        &function, R"({"truth": "sqrt", "type": "f32", "range": "0.99:1.3", "max_steps": 0})");
    const std::pair answer(result.outcome, result.report != nullptr);
    ulpgate_free_result(&result);
    return answer;
  }

  // Releases them too.
  int changed_inputs() const {
    int changed = 0;
    for (const auto& [input, copy] : kept) {
      changed += std::memcmp(input.view.data, copy.data(), std::span(copy).size_bytes()) == 0 ? 0 : 1;
      input.release(input.owner);
    }
    return changed;
  }
};

TEST(MeasureArrays, InputsOutliveTheMeasurementAndResultsComeBackOnTheCallersThread) {
  HoardingRoot function;
  EXPECT_EQ(function.outcome_and_has_report(), std::pair(int{ULPGATE_GREEN}, true));
  EXPECT_EQ(function.changed_inputs(), 0);
  EXPECT_EQ(function.results_out, 0);
  EXPECT_EQ(function.threads, std::set{std::this_thread::get_id()});
  EXPECT_EQ(function.lengths.size(), 5U);
}

TEST(MeasureArrays, NoCallFollowsAStopAndThereIsNoVerdict) {
  HoardingRoot function;
  function.stop_after = 3;
  EXPECT_EQ(function.outcome_and_has_report(), std::pair(int{ULPGATE_NOTHING_RAN}, false));
  EXPECT_EQ(function.kept.size(), 3U);
  EXPECT_EQ(function.changed_inputs(), 0);
  EXPECT_EQ(function.results_out, 0);
}

}  // namespace
}  // namespace ulpgate::tests
