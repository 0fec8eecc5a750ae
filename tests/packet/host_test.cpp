// The packet suite on the host's own Eigen.
#include "harness/backend/backend.hpp"
#include "harness/backend/installation.hpp"
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using Packets = Program;

TEST_F(Packets, TheHostIsGreenAndRunsWhatEveryEigenHas) {
  std::string arguments = "'packet/*' --backend host --seed 7";
  for (const char* operation :
       {"coverage", "pload", "pstoreu", "pgather", "pscatter", "preverse", "ptranspose", "pfloor", "padd",
        "pmadd", "pmin", "pselect", "pcmp_le", "predux"}) {
    arguments += std::string(" --require 'packet/eigen/") + operation + "/f[36]*'";
  }
  const json report = report_of(arguments + " --require 'packet/*/scalar'", 0);
  for (const json& result : report["cases"]) {
    EXPECT_EQ(result["undecided"], 0) << result["id"];
    EXPECT_EQ(result["inputs"] > 0, result["status"] != "unsupported") << result["id"];
  }
}

TEST_F(Packets, EveryKernelHasACase) {
  const std::string ids = ulpgate("list 'packet/*'").out;
  int kernels = 0;
  for (const std::string& name : harness::Backend(harness::installed_backend("host")).kernel_names()) {
    if (!name.starts_with("packet/") || name.starts_with("packet/eigen/traits/")) continue;
    EXPECT_NE(ids.find(name + "\n"), std::string::npos) << name;
    ++kernels;
  }
  EXPECT_GT(kernels, 150);
}

TEST_F(Packets, ALanewiseKernelTakesAnyLengthAndAlignment) {
  const harness::Backend backend(harness::installed_backend("host"));
  const harness::Kernel* kernel = backend.find("packet/eigen/psub/f32");
  ASSERT_NE(kernel, nullptr);
  alignas(64) std::array<float, 48> x{};
  alignas(64) std::array<float, 48> y{};
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = 3.0F * i;
    y[i] = 1.0F * i;
  }
  for (std::size_t start = 0; start < 9; ++start) {
    for (std::size_t length = 0; length < 34; ++length) {
      alignas(64) std::array<float, 48> out{};
      out.fill(-1);
      const auto view = [&](auto& array) { return harness::vector_view(&array[start], ULPGATE_F32, length); };
      (*kernel)({{view(x), view(y)}}, {{view(out)}});
      for (std::size_t i = 0; i < out.size(); ++i)
        ASSERT_EQ(out[i], i >= start && i < start + length ? 2.0F * i : -1) << start << " " << length;
    }
  }
}

TEST_F(Packets, EvalShowsLanesAndPayloads) {
  const auto got = [&](const std::string& words) {
    return json::parse(ulpgate("eval --json --backend host packet/eigen/" + words).out)["got"]
        .get<std::string>();
  };
  EXPECT_THAT(got("preverse/f32 1 2 3 4"), testing::StartsWith("0x1p+2 0x1.8p+1 0x1p+1 0x1p+0"));
  EXPECT_EQ(got("pfirst/f32 bits:0x7f800123"), "bits:0x7f800123");
  EXPECT_EQ(got("pdiv/i64/scalar -9223372036854775807 2"), "-4611686018427387903");
  EXPECT_EQ(got("psub/u8/scalar 1 2"), "255");
  EXPECT_EQ(got("pabsdiff/f64 1 4"), "0x1.8p+1");
}

TEST_F(Packets, EvalRefusesWhatIsNotAnInput) {
  expect_refusal("eval packet/eigen/pand/f32 1 2 3", 2, {"2 operands"});
  expect_refusal("eval packet/eigen/pdiv/i32/scalar 1 0", 2, {"not defined"});
  expect_refusal("eval packet/eigen/padd/u8/scalar 256 0", 2, {"0 to 255"});
  expect_refusal("eval packet/eigen/pselect/f32 1 2 3", 2, {"mask"});
  expect_refusal("eval packet/eigen/pload/f32 1 stride=2", 2, {"stride"});
  expect_refusal("eval packet/eigen/coverage/f32 1", 2, {"no input"});
}

TEST_F(Packets, ADigestDependsOnTheSeedAlone) {
  const auto digest = [&](const std::string& seed) {
    return report_of("packet/eigen/pxor/f64 --backend host --seed " + seed, 0)["cases"][0]["digest"];
  };
  const json first = digest("1");
  EXPECT_EQ(digest("1"), first);
  EXPECT_NE(digest("2"), first);
}

}  // namespace
}  // namespace ulpgate::tests
