// The emulator against a real GPU. fixtures/mi300x-worst-inputs.csv has the worst known input of 54
// functions, with its error on an MI300X, rounded up to three digits. They were measured with ROCm 7.2.4 by
// Gladman, Innocente, Mather, Ozaki and Zimmermann, for "Accuracy of Mathematical Functions in Single,
// Double, Double Extended, and Quadruple Precision" (September 2026).
#include <cmath>
#include <fstream>
#include <set>

#include "tests/emulated/emulated.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

struct PublishedError {
  std::string function;
  std::string type;
  std::string input;
  double ulp = 0;

  bool is_rounded_up_from(double measured) const {
    const double last_digit = ulp <= 1 ? 0.001 : ulp <= 10 ? 0.01 : 0.1;
    return measured <= ulp && measured > ulp - last_digit;
  }
};

std::vector<PublishedError> published_errors() {
  std::ifstream file(ULPGATE_SOURCE_DIR "/tests/fixtures/mi300x-worst-inputs.csv");
  std::vector<PublishedError> rows;
  std::string heading;
  std::getline(file, heading);
  for (PublishedError row; std::getline(file >> std::ws, row.function, ',') &&
                           std::getline(file, row.type, ',') && std::getline(file, row.input, ',') &&
                           file >> row.ulp;)
    rows.push_back(row);
  return rows;
}

class EmulatedAsHardware : public Emulated, public testing::WithParamInterface<const char*> {};

TEST_P(EmulatedAsHardware, GivesThePublishedErrors) {
  const std::filesystem::path backend = build_folder() / GetParam();
  if (!std::filesystem::exists(backend)) GTEST_SKIP() << "scripts/test builds " << backend;
  // No model gives these. Each runs a modelled instruction, and that ROCm may also have other code for it.
  const std::set<std::string> unexplained{"log/f32",    "log10/f32", "tanh/f32",
                                          "tgamma/f32", "rsqrt/f64", "tgamma/f64"};
  const std::vector<PublishedError> rows = published_errors();
  ASSERT_EQ(rows.size(), 54U);
  for (const PublishedError& row : rows) {
    const std::string name = row.function + "/" + row.type;
    const bool is_special = row.function.starts_with("erf") || row.function == "tgamma";
    const auto result = nlohmann::json::parse(
        ulpgate(std::string("eval --emulate --json ") + (is_special ? "special" : "elementwise") + "/libm/" +
                name + " " + row.input + " --backend " + shell_word(backend))
            .out);
    bool some_model_agrees = row.is_rounded_up_from(result["ulp"]);
    for (const nlohmann::json& other : result.value("other_models", nlohmann::json::array()))
      some_model_agrees = some_model_agrees || row.is_rounded_up_from(other["ulp"]);
    EXPECT_TRUE(some_model_agrees || (unexplained.contains(name) && result.contains("approximations")))
        << name << " gives " << result["ulp"] << " ulp, and not " << row.ulp;
  }
}

INSTANTIATE_TEST_SUITE_P(EachRocm, EmulatedAsHardware, testing::Values("backends/hip", "newer-rocm/backend"));

}  // namespace
}  // namespace ulpgate::tests
