// A sweep does not take its screen's word that nothing failed.
#include <gtest/gtest.h>

#include "harness/backend/installation.hpp"
#include "harness/runner.hpp"
#include "suites/catalogue.hpp"
#include "tests/support/decided.hpp"

namespace ulpgate::harness {
namespace {

TEST(AuditSample, FindsWhatABrokenFastPathWavesThrough) {
  const Backend backend(installed_backend("host"));
  Case subject = suites::case_named("elementwise/libm/sqrt/f32");
  subject.ranges = {{0, false, 1, 1.25}};
  budgets::Budget budget;
  budget.entries.emplace_back().limit.max_steps = 0;

  const auto outputs_of = [](const ulpgate_view& view) {
    return std::span(static_cast<float*>(view.data), view.shape[0]);
  };
  const Kernel& sound = *backend.find(subject.kernel);
  const Kernel doubled([&](const KernelCall& call) {
    sound(call.inputs, call.outputs);
    for (float& output : outputs_of(call.outputs[0])) output *= 2;
  });
  // Its enclosures are right, but it sees every output as the right one.
  const Screen screen = find_screen(backend, subject).value();
  Screen blind = screen;
  blind.screen_outputs = Kernel([&](const KernelCall& call) {
    for (float& output : outputs_of(call.inputs[0])) output /= 2;
    screen.screen_outputs(call.inputs, call.outputs, call.attributes);
  });

  EXPECT_EQ(tests::decided(Sweeper(backend).sweep(subject, doubled, blind, budget, std::nullopt)).status,
            reports::Status::pass);
  const reports::CaseResult audited =
      tests::decided(Sweeper(backend).sweep(subject, doubled, blind, budget, 0));
  EXPECT_EQ(audited.status, reports::Status::fail);
  EXPECT_EQ(audited.figures.worst.at(0).verdict, "fail");
  EXPECT_EQ(tests::decided(Sweeper(backend).sweep(subject, sound, screen, budget, 0)).status,
            reports::Status::pass);
}

}  // namespace
}  // namespace ulpgate::harness
