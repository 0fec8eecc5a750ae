#include "tests/support/program.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "harness/backend/installation.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {

namespace fs = std::filesystem;

std::string read_text(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

fs::path build_folder() { return harness::own_file().parent_path(); }
std::string faulty_kernels() { return " --backend " + shell_word(build_folder() / "faulty/host/kernels"); }
std::string faulty_screen() { return " --backend " + shell_word(build_folder() / "faulty/host/screen"); }

Program::Program() : folder(fs::temp_directory_path() / fmt::format("ulpgate-test-{}", getpid())) {
  fs::create_directories(folder);
}

Program::~Program() { fs::remove_all(folder); }

Outcome Program::shell(const std::string& command) const {
  const int status = std::system(fmt::format("cd {} && PATH={}:$PATH && ({}) >.out 2>.err",
                                             shell_word(folder), shell_word(build_folder()), command)
                                     .c_str());
  return {WEXITSTATUS(status), read_text(folder / ".out"), read_text(folder / ".err")};
}

nlohmann::json Program::report_of(const std::string& arguments, int status) {
  fs::remove(folder / "report.json");
  last = ulpgate("run --out report.json " + arguments);
  EXPECT_EQ(last.status, status) << last.out << last.err;
  expect_valid_report("report.json");
  return nlohmann::json::parse(read_text(folder / "report.json"));
}

nlohmann::json Program::diff_of(const std::string& arguments, int status) {
  fs::remove(folder / "diff.json");
  last = ulpgate("diff --out diff.json " + arguments);
  EXPECT_EQ(last.status, status) << arguments << "\n" << last.out << last.err;
  const nlohmann::json diff = nlohmann::json::parse(read_text(folder / "diff.json"));
  EXPECT_EQ(diff["schema"], "ulpgate.diff/1");
  nlohmann::json cases;
  for (const nlohmann::json& each : diff["cases"]) cases[each["id"].get<std::string>().substr(17)] = each;
  return cases;
}

void Program::expect_valid_report(const std::string& name) const {
  const Outcome validation =
      shell(fmt::format("{} -m jsonschema --instance {} {}", shell_word(ULPGATE_PYTHON), name,
                        shell_word(ULPGATE_SOURCE_DIR "/docs/report.schema.json")));
  EXPECT_EQ(validation.status, 0) << validation.err.substr(0, 2000);
}

nlohmann::json Program::results_in(const std::string& name) const {
  nlohmann::json report = nlohmann::json::parse(read_text(folder / name));
  report.erase("date");
  for (nlohmann::json& each : report["cases"]) each.erase("seconds");
  return report;
}

void Program::make_pretend_gpu() const {
  fs::create_directory(folder / "pretend");
  fs::copy(build_folder() / "backends/host/libm.so", folder / "pretend");
  fs::copy(build_folder() / "pretend_gpu.so", folder / "pretend/platform.so");
}

void Program::expect_refusal(const std::string& arguments, int status,
                             const std::vector<std::string>& words) const {
  SCOPED_TRACE(arguments);
  const Outcome outcome = ulpgate(arguments);
  EXPECT_EQ(outcome.status, status);
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  for (const std::string& word : words) EXPECT_THAT(outcome.err, testing::HasSubstr(word));
}

void Program::write(const std::string& name, const std::string& text) const {
  std::ofstream(folder / name, std::ios::binary) << text;
}

void Program::write_budgets(const std::string& name, const std::string& entries) const {
  write(name, R"({"schema": "ulpgate.budgets/1", "budgets": [)" + entries + "]}");
}

}  // namespace ulpgate::tests
