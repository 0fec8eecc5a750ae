// Tensor operations through `check`, a backend and `judge`.
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Operations : public Program {
 protected:
  Outcome in_own_cache(const std::string& arguments) const {
    return shell("XDG_CACHE_HOME=$PWD/cache ulpgate " + arguments);
  }
  json cases_in(const std::string& name) const {
    expect_valid_report(name);
    json by_id;
    const json report = json::parse(read_text(folder / name));
    for (const json& each : report["cases"]) by_id[each["id"].get<std::string>()] = each;
    return by_id;
  }
  void run_numpy(const std::string& lines) const {
    write("make.py", "import numpy as np\nrandom = np.random.default_rng(0)\n" + lines);
    ASSERT_EQ(shell(ULPGATE_PYTHON " make.py").status, 0);
  }
};

TEST_F(Operations, CheckCatchesWhatOnlyACompiledKernelCanDo) {
  write("kernels.hpp", R"(
template <class Index = long long>
void row_sums(const float* x, float* y, long long rows, long long n, long long row_stride, long long stride = 1) {
  for (long long row = 0; row < rows; ++row) {
    y[row] = 0;
    for (long long i = 0; i < n; ++i) y[row] += x[Index(row * row_stride) + i * stride];
  }
})");
  write("checks.json", R"json({"schema": "ulpgate.checks/1", "include": "kernels.hpp", "checks": [
    {"name": "strided", "truth": "sum", "type": "f32", "expr": "row_sums(x, out, rows, n, x_strides[0], x_strides[1])"},
    {"name": "dense", "truth": "sum", "type": "f32", "shapes": "few", "expr": "row_sums(x, out, rows, n, n)"},
    {"name": "half_strided", "truth": "sum", "type": "f32", "shapes": "few", "expr": "row_sums(x, out, rows, n, x_strides[0])"},
    {"name": "unwritten", "truth": "sum", "type": "f32", "shapes": "5x9", "expr": "row_sums(x, out, rows - 1, n, n)"},
    {"name": "overruns", "truth": "sum", "type": "f32", "shapes": "5x9", "expr": "row_sums(x, out, rows + 1, n, n)"},
    {"name": "overreads", "truth": "sum", "type": "f32", "shapes": "1x9", "expr": "row_sums(x, out, rows, n + 1, n)"},
    {"name": "long", "truth": "sum", "type": "f32", "shapes": "16400x4096", "expr": "row_sums(x, out, rows, n, n)"},
    {"name": "short_index", "truth": "sum", "type": "f32", "shapes": ["2x3", "16400x4096"],
     "expr": "row_sums<unsigned short>(x, out, rows, n, n)"}]})json");
  const Outcome outcome = in_own_cache("check checks.json --platform host --effort quick --out r.json");
  ASSERT_EQ(outcome.status, 1) << outcome.err;
  json cases = cases_in("r.json");
  const auto of = [&](const std::string& name) { return cases["check/user/" + name + "/f32"]; };
  for (const char* name : {"strided", "dense", "long"}) EXPECT_EQ(of(name)["status"], "pass") << name;
  EXPECT_GT(of("strided")["tensor"]["shapes"], 100);
  EXPECT_THAT(outcome.out, HasSubstr("zeros, a dropped term and 11-bit arithmetic would fail"));
  EXPECT_THAT(of("half_strided")["worst"][0]["check"], HasSubstr(", transposed, with"));
  EXPECT_TRUE(of("unwritten")["mismatches"].contains("unwritten"));
  EXPECT_THAT(of("overruns")["reason"], HasSubstr("written outside the output"));
  EXPECT_TRUE(of("overreads")["mismatches"].contains("nan"));
  EXPECT_THAT(of("short_index")["tensor"]["likely_cause"], HasSubstr("an index"));
  EXPECT_EQ(of("short_index")["worst"][0]["args"][0], "8200");

  const std::string saved = of("overreads")["tensor"]["saved_input"];
  EXPECT_THAT(outcome.out, HasSubstr(saved));
  EXPECT_EQ(ulpgate("judge sum f32 " + saved + "/x.npy " + saved + "/got.npy").status, 1);
}

// The tall shape and the huge ones are judged at a few places, and reach the device by a path of their own.
TEST_F(Operations, EveryShapeComesInADeclaredLayout) {
  write("kernels.hpp", R"(
using Index = long long;
inline void sums(const float* x, float* y, Index rows, Index n, Index row_stride, Index stride) {
  for (Index row = 0; row < rows; ++row) {
    y[row] = 0;
    for (Index i = 0; i < n; ++i) y[row] += x[row * row_stride + i * stride];
  }
}
inline void product_by_columns(const float* a, const float* b, float* c, Index m, Index k, Index n) {
  for (Index i = 0; i < m * n; ++i) {
    c[i] = 0;
    for (Index j = 0; j < k; ++j) c[i] += a[i / n + j * m] * b[j + i % n * k];
  }
})");
  write("checks.json", R"json({"schema": "ulpgate.checks/1", "include": "kernels.hpp", "checks": [
    {"name": "columns", "truth": "sum", "type": "f32", "shapes": "few", "layouts": "transposed",
     "expr": "sums(x, out, rows, n, 1, rows)"},
    {"name": "padded", "truth": "sum", "type": "f32", "shapes": "few", "layouts": "padded",
     "expr": "sums(x, out, rows, n, n + 16, 1)"},
    {"name": "product", "truth": "matmul", "type": "f32", "shapes": "few", "layouts": "transposed",
     "expr": "product_by_columns(a, b, out, m, k, n)"},
    {"name": "stops", "truth": "sum", "type": "f32", "shapes": "few", "layouts": "transposed",
     "expr": "sums(x, out, rows < 1000 ? rows : 1000, n, 1, rows)"}]})json");
  const Outcome outcome = in_own_cache("check checks.json --platform host --effort quick --out r.json");
  ASSERT_EQ(outcome.status, 1) << outcome.err;
  json cases = cases_in("r.json");
  for (const std::string name : {"columns", "padded", "product"})
    EXPECT_EQ(cases["check/user/" + name + "/f32"]["status"], "pass") << name;
  EXPECT_THAT(cases["check/user/stops/f32"]["worst"][0]["check"], HasSubstr("4507x64, transposed"));
}

TEST_F(Operations, AUsersBackendServesThemAndMayDeclineALayout) {
  write("module.c", R"(
#include <math.h>
#include "ulpgate_abi.h"
static ulpgate_status row_maxima(const ulpgate_call* call, ulpgate_message* message) {
  const ulpgate_view* x = call->inputs;
  if (x->strides[1] != 1 || x->shape[1] > WIDEST) return ULPGATE_UNSUPPORTED;
  for (int64_t row = 0; row < x->shape[0]; ++row) {
    float top = START;
    for (int64_t i = 0; i < x->shape[1]; ++i) top = fmaxf(top, ((float*)x->data)[row * x->strides[0] + i]);
    ((float*)call->outputs->data)[row] = top;
  }
  return ULPGATE_OK;
}
static const ulpgate_kernel kernels[] = {{"reduction/user/max/f32", row_maxima}};
static const ulpgate_module module = {ULPGATE_ABI_VERSION, "host", 0, 0, 0, kernels, 1, 0};
const ulpgate_module* ulpgate_module_entry(void) { return &module; })");
  ASSERT_EQ(shell("mkdir right wrong narrow && build() { cc -O2 -shared -fPIC -I " ULPGATE_SOURCE_DIR
                  "/backends/abi module.c -DSTART=$2 -DWIDEST=$3 -o $1/mine.so -lm; } && build right "
                  "-INFINITY 5000 && "
                  "build wrong -1e30f 5000 && build narrow -INFINITY 1")
                .status,
            0);
  const Outcome right = in_own_cache("run --backend right reduction/user/max/f32 --all");
  EXPECT_EQ(right.status, 0) << right.out;
  EXPECT_THAT(right.out, HasSubstr("\n0 pass, 0 fail, 0 known, 1 measured"));
  const Outcome required = in_own_cache("run --backend right reduction/user/max/f32 --require '*'");
  EXPECT_EQ(required.status, 1);
  EXPECT_THAT(required.out, HasSubstr("shapes: no reason was given, at "));
  EXPECT_THAT(right.out, HasSubstr("it declined transposed operands"));
  const Outcome narrow = in_own_cache("run --backend narrow");
  EXPECT_NE(narrow.status, 0);
  EXPECT_THAT(narrow.out, HasSubstr("too few for a verdict"));
  const Outcome wrong = in_own_cache("run --backend wrong 'reduction/*'");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.out, HasSubstr("likely cause: it starts from a finite number"));
  EXPECT_THAT(ulpgate("list").out, testing::Not(HasSubstr("/user/")));
}

TEST_F(Operations, JudgeReadsArraysAsUsersSaveThem) {
  run_numpy(R"(
x = random.normal(size=(2, 3, 50)).astype('f4')
w = random.normal(size=50).astype('f4')
y = x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-6) * w
np.save('x', x), np.save('w', w), np.save('y', y), np.save('half', y.astype('f2').astype('f4'))
np.save('fortran', np.asfortranarray(x).astype('>f4')), np.save('flat', y.reshape(6, 50)), np.save('turned', y.T)
middle = np.zeros((99, 50), 'f4')
middle[50] = x[0, 0]
np.save('middle', middle), np.save('middle_sums', middle.sum(-1))
np.save('swapped', y.swapaxes(0, 1))
np.save('sums', x.sum(-1, keepdims=True)), np.save('empty', x[:0]), np.save('zeros', 0 * x), np.save('huge', x * 1e30)
)");
  EXPECT_EQ(ulpgate("judge rms_norm f32 x.npy w.npy y.npy --eps 1e-6 --out r.json").status, 0);
  EXPECT_EQ(cases_in("r.json")["judge/file/rms_norm/f32"]["inputs"], 300);
  EXPECT_EQ(ulpgate("judge rms_norm f32 fortran.npy w.npy flat.npy --eps 1e-6 --baseline r.json").status, 0);
  EXPECT_EQ(ulpgate("judge rms_norm f32 x.npy w.npy y.npy --eps 1e-3").status, 1);
  EXPECT_EQ(ulpgate("judge sum f32 x.npy sums.npy").status, 0);
  EXPECT_EQ(ulpgate("judge sum f32 middle.npy middle_sums.npy").status, 0);
  const Outcome narrow = ulpgate("judge rms_norm f32 x.npy w.npy half.npy --eps 1e-6");
  EXPECT_EQ(narrow.status, 1);
  EXPECT_THAT(narrow.out, HasSubstr("intermediate_bits=11"));
  for (const auto& [input, why] : {std::pair("zeros", "zeros would have passed"), {"huge", "may overflow"}}) {
    const Outcome weak = ulpgate(std::string("judge rms_norm f32 ") + input + ".npy w.npy zeros.npy");
    EXPECT_EQ(weak.status, 1);
    EXPECT_THAT(weak.out, HasSubstr(why));
  }
  expect_refusal("judge rms_norm f32 x.npy y.npy", 2, {"3 .npy files: x, weight, and then the result"});
  expect_refusal("judge rms_norm f32 x.npy x.npy y.npy", 2, {"weight must be [50]"});
  expect_refusal("judge rms_norm f32 x.npy w.npy turned.npy", 2, {"turned.npy", "[50, 3, 2]"});
  expect_refusal("judge rms_norm f32 x.npy w.npy swapped.npy", 2, {"must be [2, 3, 50]"});
  expect_refusal("judge layernorm f32 x.npy y.npy", 2, {"layer_norm"});
  expect_refusal("judge softmax f16 x.npy y.npy", 2, {"x.npy", "float32"});
  expect_refusal("judge softmax f32 empty.npy empty.npy", 2, {"empty.npy", "is empty"});
  expect_refusal("judge softmax f32 x.npy y.npy --max-ulp 4", 2, {"takes no tolerance"});
  expect_refusal("inputs softmax f32 out.npy", 2, {"use ulpgate check"});
}

TEST_F(Operations, ABudgetFileDeclaresTheArithmeticOrAKnownFailure) {
  run_numpy(R"(
a, b = random.normal(size=(9, 20)).astype('f4'), random.normal(size=(20, 7)).astype('f4')
c = a.astype('f2').astype('f4') @ b.astype('f2').astype('f4')
np.save('a', a), np.save('b', b), np.save('c', c), np.save('off', c + 0.1)
)");
  const std::string command = "judge matmul f32 a.npy b.npy ";
  EXPECT_THAT(ulpgate(command + "c.npy").out, HasSubstr("(TF32)"));
  EXPECT_EQ(ulpgate(command + "c.npy --input-bits 11").status, 0);
  write_budgets("tf32.json", R"({"cases": "judge/*", "accumulator_bits": 24, "input_bits": 11})");
  EXPECT_EQ(ulpgate(command + "c.npy --budgets tf32.json").status, 0);
  EXPECT_EQ(ulpgate(command + "c.npy --budgets tf32.json --accumulator-bits 24").status, 1);
  write_budgets("known.json",
                R"({"cases": "judge/*", "accumulator_bits": 24, "input_bits": 11, "known_failure": "TF32"})");
  EXPECT_EQ(ulpgate(command + "c.npy --budgets known.json --out r.json").status, 0);
  EXPECT_EQ(cases_in("r.json")["judge/file/matmul/f32"]["status"], "known");
  EXPECT_EQ(ulpgate(command + "off.npy --budgets known.json").status, 1);
  for (const auto& [elements, status] : {std::pair("180", 0), {"181", 1}}) {
    write_budgets(
        "large.json",
        R"({"cases": "judge/*", "accumulator_bits": 24}, {"cases": "judge/*", "accumulator_bits": 24,
        "input_bits": 11, "known_failure": "TF32", "range": {"y": [)" +
            std::string(elements) + R"(, "inf"]}})");
    EXPECT_EQ(ulpgate(command + "c.npy --budgets large.json").status, status);
  }
  write_budgets("ulps.json", R"({"cases": "judge/*", "max_ulp": 1e6})");
  expect_refusal(command + "c.npy --budgets ulps.json", 2, {"ulps.json", "takes no tolerance"});
}

}  // namespace
}  // namespace ulpgate::tests
