// Runs the built ulpgate as a user would, in a folder of the test's own.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

namespace ulpgate::tests {

struct Outcome {
  int status = -1;
  std::string out;
  std::string err;
};

std::string read_text(const std::filesystem::path& path);
std::filesystem::path build_folder();
// As words of a command line.
std::string faulty_kernels();
std::string faulty_screen();

class Program : public testing::Test {
 protected:
  Program();
  ~Program() override;

  // `ulpgate` is on the PATH.
  Outcome shell(const std::string& command) const;
  Outcome ulpgate(const std::string& arguments) const { return shell("ulpgate " + arguments); }
  // Runs `ulpgate run`, expects the exit status, checks the report against the published schema and returns
  // it.
  nlohmann::json report_of(const std::string& arguments, int status);
  // Runs `ulpgate diff`, expects the exit status, and returns the cases by their ids less
  // "elementwise/libm/".
  nlohmann::json diff_of(const std::string& arguments, int status);
  void expect_valid_report(const std::string& name) const;
  // A report less its date and times.
  nlohmann::json results_in(const std::string& name) const;
  // Makes a backend in the folder `pretend`: the host's libm, on support/pretend_gpu.cpp.
  void make_pretend_gpu() const;
  // One line on standard error, and nothing on standard output.
  void expect_refusal(const std::string& arguments, int status, const std::vector<std::string>& words) const;

  void write(const std::string& name, const std::string& text) const;
  void write_budgets(const std::string& name, const std::string& entries) const;

  std::filesystem::path folder;
  Outcome last;  // of `report_of` or `diff_of`
};

}  // namespace ulpgate::tests
