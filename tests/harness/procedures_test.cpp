// The procedures for lengths, complex numbers and fills, on kernels with planted faults.
#include <gmock/gmock.h>

#include <complex>
#include <cstring>

#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "harness/runner.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::harness {
namespace {

using reports::Status;
using testing::ElementsAre;
using testing::Key;

// Runs the case's procedure with `body(call, length)` as its kernel.
template <auto body>
reports::Case run_with(const std::string& id) {
  static const Backend backend(installed_backend("host"));
  const ulpgate_kernel entry{"", [](const ulpgate_call* call, ulpgate_message*) -> ulpgate_status {
                               body(*call, call->outputs->shape[0]);
                               return ULPGATE_OK;
                             }};
  const Case& subject = suites::case_named(id);
  Request request;
  request.budget = budgets::budget_for(id, {"host", "", {}}, budgets::read_folder(installed_budgets()));
  Runner runner(backend);
  return subject.procedure->run(runner, subject, {backend.find("prepare/f32")->module, &entry}, request);
}

template <class T>
T* data(const ulpgate_view& view) {
  return static_cast<T*>(view.data);
}

template <int packet>
void abs_of_whole_packets(const ulpgate_call& call, std::int64_t length) {
  for (std::int64_t i = 0; i < length / packet * packet; ++i)
    data<float>(*call.outputs)[i] = std::abs(data<float>(*call.inputs)[i]);
}

TEST(Lengths, FindAForgottenTail) {
  EXPECT_EQ(run_with<abs_of_whole_packets<1>>("elementwise/eigen/abs/f32/lengths").status, Status::pass);
  EXPECT_THAT(run_with<abs_of_whole_packets<4>>("elementwise/eigen/abs/f32/lengths").figures.mismatches,
              ElementsAre(Key("unwritten")));
}

template <int sign>
void complex_sum(const ulpgate_call& call, std::int64_t length) {
  using Complex = std::complex<float>;
  for (std::int64_t i = 0; i < length; ++i) {
    const Complex y = data<Complex>(call.inputs[1])[i];
    data<Complex>(*call.outputs)[i] = data<Complex>(call.inputs[0])[i] + (sign > 0 ? y : std::conj(y));
  }
}

TEST(Complex, JudgesBothParts) {
  const reports::Case sound = run_with<complex_sum<1>>("elementwise/libm/add/c64");
  EXPECT_EQ(sound.status, Status::pass);
  EXPECT_NEAR(sound.max_normwise_ulp.value(), 0.7071, 0.01);  // half an ulp in each part
  EXPECT_EQ(run_with<complex_sum<-1>>("elementwise/libm/add/c64").status, Status::fail);
}

template <int extra>
void constant(const ulpgate_call& call, std::int64_t length) {
  for (std::int64_t i = 0; i < length + extra; ++i)
    std::memcpy(data<float>(*call.outputs) + i, call.attributes->values, sizeof(float));
}

TEST(Fills, MustBeWholeAndStayInside) {
  const std::string id = "elementwise/eigen/constant/f32";
  EXPECT_EQ(run_with<constant<0>>(id).status, Status::pass);
  EXPECT_THAT(run_with<constant<-1>>(id).figures.mismatches, ElementsAre(Key("unwritten")));
  EXPECT_THAT(run_with<constant<1>>(id).figures.mismatches, ElementsAre(Key("overrun")));
}

// A ramp has the moments of a uniform variable, and only its neighbours give it away.
template <int top>
void ramp(const ulpgate_call& call, std::int64_t length) {
  for (std::int64_t i = 0; i < length; ++i)
    data<float>(*call.outputs)[i] = top * static_cast<float>(i) / static_cast<float>(length);
}

TEST(Fills, MustBeRandomAndInRange) {
  const std::string id = "elementwise/eigen/random/f32";
  EXPECT_THAT(run_with<ramp<0>>(id).reason, testing::HasSubstr("mean"));
  EXPECT_THAT(run_with<ramp<1>>(id).reason, testing::StartsWith("the centred product of neighbours"));
  EXPECT_EQ(run_with<ramp<1>>(id).status, Status::fail);
  EXPECT_THAT(run_with<ramp<2>>(id).figures.mismatches, ElementsAre(Key("range")));
}

}  // namespace
}  // namespace ulpgate::harness
