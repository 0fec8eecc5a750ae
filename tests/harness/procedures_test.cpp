// The procedures for lengths, complex numbers and fills, on kernels with planted faults.
#include <gmock/gmock.h>

#include <complex>
#include <cstring>
#include <random>

#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "harness/runner.hpp"
#include "harness/tensor/past_32_bits.hpp"
#include "suites/catalogue.hpp"
#include "tests/support/decided.hpp"
#include "tests/support/plain_kernel.hpp"

namespace ulpgate::harness {
namespace {

using reports::Status;
using testing::ElementsAre;
using testing::Key;

// Runs the case's procedure with `body(call, length)` as its kernel.
template <auto body>
reports::CaseResult run_with(const std::string& id, const std::string& known_failure = "",
                             const Procedure* at_full_effort = nullptr) {
  static const Backend backend(installed_backend("host"));
  const ulpgate_kernel entry{"", [](const ulpgate_call* call, ulpgate_message*) -> ulpgate_status {
                               body(*call, call->outputs->shape[0]);
                               return ULPGATE_OK;
                             }};
  const Case& subject = suites::case_named(id);
  Request request;
  request.budget = budgets::budget_for(id, {"host", "", {}}, budgets::read_folder(installed_budgets()));
  if (!known_failure.empty()) {
    budgets::Entry& known = request.budget.entries.emplace_back();
    known.known_failure = known_failure;
    known.limit.allow(Mismatch::bits);
  }
  Runner runner(backend);
  if (at_full_effort != nullptr) request.effort = Effort::full;
  return tests::decided((at_full_effort != nullptr ? *at_full_effort : *subject.procedure)
                            .run(runner, subject, plain_kernel(entry), request));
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
  const reports::CaseResult sound = run_with<complex_sum<1>>("elementwise/libm/add/c64");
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
  // The second is judged on the device.
  for (const char* id :
       {"elementwise/eigen/constant/f32", "elementwise/eigen/constant/f32/largest_index16"}) {
    EXPECT_EQ(run_with<constant<0>>(id).status, Status::pass);
    EXPECT_THAT(run_with<constant<-1>>(id).figures.mismatches, ElementsAre(Key("unwritten")));
    EXPECT_THAT(run_with<constant<1>>(id).figures.mismatches, ElementsAre(Key("overrun")));
  }
  EXPECT_THAT(run_with<constant<-2>>("elementwise/eigen/constant/f32/largest_index16").reason,
              testing::HasSubstr("first element 32765 of 32767"));
}

constexpr std::int64_t stand_in_length = (1 << 21) + 99;

// The index is cut to `bits` bits, as a 32-bit one is in the real case.
template <int bits>
void sum_by_short_index(const ulpgate_call& call, std::int64_t /*length*/) {
  float sum = 0;
  for (std::int64_t i = 0; i < call.inputs->shape[0] % (1 << bits); ++i) sum += data<float>(*call.inputs)[i];
  *data<float>(*call.outputs) = sum;
}

template <int bits>
void abs_by_short_index(const ulpgate_call& call, std::int64_t length) {
  for (std::int64_t i = 0; i < length; ++i)
    data<std::uint16_t>(*call.outputs)[i] = data<std::uint16_t>(*call.inputs)[i % (1 << bits)] & 0x7fff;
}

TEST(Past32Bits, FindAnIndexThatWraps) {
  const std::string sum_id = "reduction/eigen/sum/f32/past_index32";
  const tensor::SumPast32Bits sum(stand_in_length);
  EXPECT_EQ(run_with<sum_by_short_index<22>>(sum_id, "", &sum).status, Status::pass);
  EXPECT_EQ(run_with<sum_by_short_index<21>>(sum_id, "", &sum).status, Status::fail);
  const std::string abs_id = "elementwise/eigen/abs/f16/past_index32";
  const tensor::AbsPast32Bits abs(stand_in_length);
  EXPECT_EQ(run_with<abs_by_short_index<22>>(abs_id, "", &abs).figures.inputs, stand_in_length);
  EXPECT_EQ(run_with<abs_by_short_index<22>>(abs_id, "", &abs).status, Status::pass);
  EXPECT_THAT(run_with<abs_by_short_index<21>>(abs_id, "", &abs).reason,
              testing::HasSubstr("first element 2097152 of"));
}

TEST(Past32Bits, SayHowMuchMemoryTheyNeed) {
  const tensor::SumPast32Bits sum(std::int64_t{1} << 44);
  const reports::CaseResult result =
      run_with<sum_by_short_index<22>>("reduction/eigen/sum/f32/past_index32", "", &sum);
  EXPECT_EQ(result.status, Status::unsupported);
  EXPECT_THAT(result.reason, testing::HasSubstr("needs 67108865 MiB"));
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

template <int left_out>
void random_bytes(const ulpgate_call& call, std::int64_t length) {
  std::mt19937 generator(1);
  std::generate_n(data<std::uint8_t>(*call.outputs), length - left_out, generator);
}

TEST(Fills, ARandomByteThatIsNeverWrittenShows) {
  const std::string id = "elementwise/eigen/random/i8";
  EXPECT_EQ(run_with<random_bytes<0>>(id).status, Status::measured);
  EXPECT_THAT(run_with<random_bytes<1>>(id).figures.mismatches, ElementsAre(testing::Pair("unwritten", 1)));
}

TEST(Fills, AMendedGeneratorIsPointedOut) {
  const reports::CaseResult broken = run_with<ramp<1>>("elementwise/eigen/random/f32", "why");
  EXPECT_EQ(broken.status, Status::known);
  EXPECT_THAT(broken.not_reproduced, testing::IsEmpty());
  EXPECT_THAT(run_with<random_bytes<0>>("elementwise/eigen/random/i8", "why").not_reproduced,
              ElementsAre("why"));
}

// Copies the width of the output and `extra` elements more.
template <int extra>
void copy_rows(const ulpgate_call& call, std::int64_t rows) {
  for (std::int64_t row = 0; row < rows; ++row) {
    std::memcpy(data<float>(*call.outputs) + row * call.outputs->strides[0],
                data<float>(*call.inputs) + row * call.inputs->strides[0],
                (call.outputs->shape[1] + extra) * sizeof(float));
  }
}

TEST(BitRules, ACopyPastBothEndsBreaksAGuard) {
  EXPECT_EQ(run_with<copy_rows<0>>("packet/eigen/pstoreu/f32").status, Status::pass);
  EXPECT_THAT(run_with<copy_rows<1>>("packet/eigen/pstoreu/f32").figures.mismatches,
              ElementsAre(Key("overrun")));
}

TEST(BitRules, AMendedFailureIsPointedOut) {
  const reports::CaseResult broken = run_with<copy_rows<0>>("packet/eigen/preverse/f32", "why");
  EXPECT_EQ(broken.status, Status::known);
  EXPECT_THAT(broken.not_reproduced, testing::IsEmpty());
  const reports::CaseResult mended = run_with<copy_rows<0>>("packet/eigen/pload/f32", "why");
  EXPECT_EQ(mended.status, Status::pass);
  EXPECT_THAT(mended.not_reproduced, ElementsAre("why"));
}

// Wrong at 1, but only after 0.625, which is what the pass over every lane puts beside it.
template <bool faulty>
void exp_beside_neighbour(const ulpgate_call& call, std::int64_t length) {
  const float* x = data<float>(*call.inputs);
  for (std::int64_t i = 0; i < length; ++i)
    data<float>(*call.outputs)[i] = faulty && i > 0 && x[i] == 1 && x[i - 1] == 0.625F ? 3 : std::exp(x[i]);
}

TEST(Lanes, AnErrorInOneLaneJoinsTheMainRunsFigures) {
  const reports::CaseResult sound = run_with<exp_beside_neighbour<false>>("packet/eigen/pexp/f32");
  const reports::CaseResult faulty = run_with<exp_beside_neighbour<true>>("packet/eigen/pexp/f32");
  EXPECT_LT(sound.figures.max_ulp, 1);
  EXPECT_NEAR(faulty.figures.max_abs / sound.figures.max_abs, 1, 1e-9);  // the main run's, near overflow
  EXPECT_GT(faulty.figures.max_ulp, 1e6);
  EXPECT_EQ(faulty.figures.worst.at(0).got, "0x1.8p+1");
  EXPECT_EQ(faulty.figures.inputs, sound.figures.inputs);
  EXPECT_EQ(faulty.digest, sound.digest);
}

}  // namespace
}  // namespace ulpgate::harness
