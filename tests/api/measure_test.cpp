// ulpgate_measure, on functions of the host.
#include <mpfr.h>

#include <cfenv>
#include <cmath>
#include <future>
#include <set>
#include <thread>

#include "tests/api/host_function.hpp"
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using testing::HasSubstr;

const std::string swept_root = R"({"truth": "sqrt", "type": "f32", "range": "1:2", "max_steps": 0})";

float root(float x) { return std::sqrt(x); }
float root_with_one_fault(float x) { return x == 0x1.234568p0F ? std::nextafter(root(x), 2.0F) : root(x); }

using Measure = Program;

TEST_F(Measure, FindsOneWrongOutputAmongAllInputsWhereverTheOutputLies) {
  for (const bool own_output : {false, true}) {
    SCOPED_TRACE(own_output);
    const Measurement right = elementwise<float>(root, own_output).measure(swept_root);
    EXPECT_EQ(right.outcome, ULPGATE_GREEN) << right.text;
    EXPECT_EQ(right.result()["status"], "pass");
    EXPECT_EQ(right.result()["inputs"], (1 << 23) + 1);
    EXPECT_EQ(right.result()["exhaustive"], true);

    const Measurement wrong = elementwise<float>(root_with_one_fault, own_output).measure(swept_root);
    EXPECT_EQ(wrong.outcome, ULPGATE_RED);
    EXPECT_EQ(wrong.result()["failed"], 1);
    EXPECT_THAT(wrong.text, HasSubstr("at (0x1.234568p+0) got"));
    EXPECT_THAT(wrong.text, testing::Not(HasSubstr("--backend")));
  }
}

TEST_F(Measure, SearchesADoubleAlikeWhereverTheOutputLies) {
  const auto measure = [](bool own_output) {
    return elementwise<double>([](double x) { return x * 0.1 * 10; }, own_output)
        .measure(R"({"truth": "x", "type": "f64", "range": "1:2"})")
        .result();
  };
  const nlohmann::json offered = measure(false);
  const nlohmann::json own = measure(true);
  EXPECT_EQ(offered["status"], "measured");
  EXPECT_GT(offered["search"]["scanned"], 0);
  for (const char* key : {"digest", "worst", "search"}) EXPECT_EQ(own[key], offered[key]) << key;
}

TEST_F(Measure, AnOperationGetsItsOperandsWithTheirStrides) {
  const auto measure = [&](bool uses_strides) {
    HostFunction sums{[=](const ulpgate_view* x, ulpgate_output& output) -> ulpgate_status {
      const std::int64_t row_stride = uses_strides ? x->strides[0] : x->shape[1];
      const std::int64_t stride = uses_strides ? x->strides[1] : 1;
      for (std::int64_t row = 0; row < x->shape[0]; ++row) {
        float sum = 0;
        for (std::int64_t i = 0; i < x->shape[1]; ++i)
          sum += static_cast<float*>(x->data)[row * row_stride + i * stride];
        static_cast<float*>(output.view.data)[row] = sum;
      }
      return ULPGATE_OK;
    }};
    return sums.measure(R"({"truth": "sum", "type": "f32", "shapes": "5x33", "effort": "quick"})");
  };
  setenv("XDG_CACHE_HOME", folder.c_str(), 1);
  EXPECT_EQ(measure(true).result()["status"], "pass");
  const Measurement wrong = measure(false);
  EXPECT_EQ(wrong.outcome, ULPGATE_RED);
  EXPECT_THAT(wrong.text, HasSubstr("it ignores its operands' strides"));
  unsetenv("XDG_CACHE_HOME");
}

TEST_F(Measure, AFunctionMayWorkInPlace) {
  HostFunction in_place{[](const ulpgate_view* inputs, ulpgate_output& output) -> ulpgate_status {
    for (float& x : std::span(static_cast<float*>(inputs->data), inputs->shape[0])) x = root(x);
    output.view = *inputs;
    return ULPGATE_OK;
  }};
  EXPECT_EQ(in_place.measure(swept_root).result()["status"], "pass");
}

TEST_F(Measure, AnArrayThatNobodyReleasesMayBeUsedAgainInTheNextCall) {
  std::vector<float> reused;
  HostFunction function{[&](const ulpgate_view* inputs, ulpgate_output& output) -> ulpgate_status {
                          reused.assign(inputs->shape[0], 0);
                          output.view.data = reused.data();
                          return elementwise<float>(root_with_one_fault).run(inputs, output);
                        },
                        1};
  EXPECT_EQ(function.measure(swept_root).result()["failed"], 1);
}

TEST_F(Measure, ALoopThatForgetsItsTailFailsEvenWhereAllInputsFitOneCall) {
  for (const int lanes : {1, 2, 64}) {
    HostFunction negate{[&](const ulpgate_view* inputs, ulpgate_output& output) -> ulpgate_status {
      const std::int64_t body = inputs->shape[0] / lanes * lanes;
      for (std::int64_t i = 0; i < inputs->shape[0]; ++i) {
        static_cast<std::uint16_t*>(output.view.data)[i] =
            static_cast<const std::uint16_t*>(inputs->data)[i] ^ (i < body ? 0x8000 : 0);
      }
      return ULPGATE_OK;
    }};
    for (const std::string type : {"f16", "bf16"}) {
      EXPECT_EQ(negate.measure(R"({"truth": "-x", "max_steps": 0, "type": ")" + type + "\"}").outcome,
                lanes == 1 ? ULPGATE_GREEN : ULPGATE_RED);
    }
  }
}

TEST_F(Measure, ALackOfMemoryDoesNotEraseWhatWasWrongBefore) {
  int long_calls = 0;
  HostFunction function{
      [&](const ulpgate_view* inputs, ulpgate_output& output) -> ulpgate_status {
        if (inputs->shape[0] <= 1 << 13) return elementwise<float>(root, true).run(inputs, output);
        if (++long_calls == 3) return ULPGATE_OUT_OF_MEMORY;
        const bool is_wrong = long_calls == 1;
        return elementwise<float>([=](float x) { return is_wrong ? x : root(x); }).run(inputs, output);
      },
      1};
  EXPECT_EQ(function.measure(swept_root).result()["status"], "fail");
}

TEST_F(Measure, AnExceptionOrAStrangeStatusIsRed) {
  HostFunction throws{
      [](const ulpgate_view*, ulpgate_output&) -> ulpgate_status { throw std::runtime_error("boom"); }};
  HostFunction strange{[](const ulpgate_view*, ulpgate_output&) { return 77; }};
  for (const auto& [function, words] :
       {std::pair(&throws, "exception: boom"), std::pair(&strange, "status 77")}) {
    const Measurement measurement = function->measure(swept_root);
    EXPECT_EQ(measurement.outcome, ULPGATE_RED);
    EXPECT_THAT(measurement.text, HasSubstr(words));
  }
}

TEST_F(Measure, ItsReportIsAnOrdinaryOneAndServesAsABaseline) {
  const std::string options = R"({"truth": "sqrt", "type": "f32", "range": "1:2", "max_ulp": 2)";
  write("old.json", elementwise<float>(root).measure(options + "}").report.dump());
  expect_valid_report("old.json");
  const std::string gated = options + R"(, "baseline": )" + nlohmann::json(folder / "old.json").dump() + "}";
  EXPECT_EQ(elementwise<float>(root).measure(gated).outcome, ULPGATE_GREEN);
  const Measurement worse = elementwise<float>(root_with_one_fault).measure(gated);
  EXPECT_EQ(worse.outcome, ULPGATE_RED);
  write("new.json", worse.report.dump());
  EXPECT_THAT(ulpgate("diff old.json new.json").out, HasSubstr("1 worse"));
}

TEST_F(Measure, WithOneThreadEveryCallAndReleaseIsOnTheCallers) {
  std::set<std::thread::id> threads;
  int held = 0;
  HostFunction function = elementwise<float>(root, true);
  function.run = [&, run = function.run](const ulpgate_view* inputs, ulpgate_output& output) {
    threads.insert(std::this_thread::get_id());
    ++held;
    return run(inputs, output);
  };
  function.on_release = [&] {
    threads.insert(std::this_thread::get_id());
    --held;
  };
  function.max_threads = 1;
  EXPECT_EQ(function.measure(swept_root).outcome, ULPGATE_GREEN);
  EXPECT_THAT(threads, testing::ElementsAre(std::this_thread::get_id()));
  EXPECT_EQ(held, 0);
}

TEST_F(Measure, AnOutputThatDoesNotFitOrWasNotWrittenIsNamed) {
  const std::vector<std::pair<void (*)(ulpgate_view&), std::string>> faults{
      {[](ulpgate_view& view) { view.type = ULPGATE_F64; }, "ulpgate_type 3"},
      {[](ulpgate_view& view) { view.rank = 2; }, "rank 2"},
      {[](ulpgate_view& view) { --view.shape[0]; }, "results for"},
      {[](ulpgate_view& view) { view.strides[0] = 2; }, "stride of 2"},
      {[](ulpgate_view& view) { view.data = nullptr; }, "no data"},
      {[](ulpgate_view& /*view*/) {}, "unwritten"}};
  for (const auto& fault : faults) {
    HostFunction function{[&](const ulpgate_view*, ulpgate_output& output) -> ulpgate_status {
      fault.first(output.view);
      return ULPGATE_OK;
    }};
    const Measurement measurement = function.measure(swept_root);
    EXPECT_EQ(measurement.outcome, ULPGATE_RED);
    EXPECT_THAT(measurement.text, HasSubstr(fault.second));
  }
}

TEST_F(Measure, AFaultStopsItAndALackOfMemoryShortensTheArrays) {
  int calls = 0;
  HostFunction faulty{[&](const ulpgate_view*, ulpgate_output&) { return ++calls, ULPGATE_FAULT; }, 1};
  EXPECT_EQ(faulty.measure(swept_root).result()["status"], "error");
  EXPECT_EQ(calls, 1);

  HostFunction small = elementwise<float>(root);
  small.run = [run = small.run](const ulpgate_view* inputs, ulpgate_output& output) {
    return inputs->shape[0] > 1 << 13 ? ULPGATE_OUT_OF_MEMORY : run(inputs, output);
  };
  EXPECT_EQ(small.measure(swept_root).result()["status"], "pass");
}

TEST_F(Measure, TheFunctionHasTheCallersRoundingAndTheCallerKeepsItsOwn) {
  for (const int max_threads : {0, 1}) {
    std::thread([&] {
      HostFunction function = elementwise<float>(root);
      function.run = [run = function.run](const ulpgate_view* inputs, ulpgate_output& output) {
        const ulpgate_status status = run(inputs, output);
        std::fesetround(FE_UPWARD);
        mpfr_set_emax(2);
        return status;
      };
      function.max_threads = max_threads;
      std::fesetround(FE_DOWNWARD);
      std::feclearexcept(FE_ALL_EXCEPT);
      feenableexcept(FE_INVALID);
      mpfr_set_emax(20);
      const Measurement measurement =
          function.measure(R"({"truth": "sqrt", "type": "f32", "effort": "quick"})");
      EXPECT_EQ(std::fegetround(), FE_DOWNWARD);
      EXPECT_EQ(fegetexcept(), FE_INVALID);
      EXPECT_EQ(mpfr_get_emax(), 20);
      EXPECT_EQ(measurement.outcome, ULPGATE_GREEN) << measurement.text;
      EXPECT_EQ(measurement.result()["max_steps"], 1);
    }).join();
  }
}

TEST_F(Measure, TwoCallersAtOnceGetTheirOwnVerdicts) {
  auto wrong = std::async([] { return elementwise<float>(root_with_one_fault).measure(swept_root).outcome; });
  EXPECT_EQ(elementwise<float>(root).measure(swept_root).outcome, ULPGATE_GREEN);
  EXPECT_EQ(wrong.get(), ULPGATE_RED);
}

TEST_F(Measure, BadOptionsAreRefusedBeforeAnyCall) {
  HostFunction never{[](const ulpgate_view*, ulpgate_output&) -> ulpgate_status { std::abort(); }};
  const std::string start = R"({"truth": "sqrt", "type": "f32", )";
  for (const auto& [options, words] : std::vector<std::pair<std::string, std::string>>{
           {"[]", "must be an object"},
           {R"({"type": "f32"})", "key 'truth' is missing"},
           {start + R"("max_ulps": 1})", "nearest: max_ulp"},
           {start + R"("max_ulp": "1"})", "key 'max_ulp' must be a number"},
           {start + R"("max_ulp": 1, "max_ulp": 9})", "twice"},
           {start + R"("seed": -1})", "key 'seed'"},
           {start + R"("platform": "cpu"})", "unknown platform"},
           {start + R"("regressions_only": true})", "need a baseline"},
           {start + R"("budgets": "no such file"})", "no such file"}}) {
    const Measurement measurement = never.measure(options);
    EXPECT_EQ(measurement.outcome, ULPGATE_BAD_INPUT) << options;
    EXPECT_THAT(measurement.text, HasSubstr(words));
  }
}

}  // namespace
}  // namespace ulpgate::tests
