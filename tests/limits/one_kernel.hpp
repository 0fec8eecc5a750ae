// Backends of one kernel, for the tests of this folder.
#pragma once

#include <fmt/format.h>

#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {

class OneKernel : public Program {
 protected:
  // Makes the folder `one`. The expression is in x, and has the C type `result`. A library is given as
  // R"({"library.glibc", "2.36"})".
  void make_kernel(const std::string& id, const std::string& argument, const std::string& result,
                   const std::string& expression, const std::string& library = "") {
    id_ = id;
    write("one.cpp", fmt::format(R"(#include <math.h>
#include <ulpgate_abi.h>
static ulpgate_status run(const ulpgate_call* call, ulpgate_message*) {{
  for (int64_t i = 0; i < call->inputs->shape[0]; ++i) {{
    const {0} x = (({0}*)call->inputs->data)[i];
    (({1}*)call->outputs->data)[i] = {2};
  }}
  return ULPGATE_OK;
}}
static const ulpgate_kernel row = {{"{3}", run}};
static const ulpgate_fact facts[] = {{{{"compiler", "g++"}}, {4}}};
static const ulpgate_module table = {{ULPGATE_ABI_VERSION, "host", nullptr, facts, sizeof facts / sizeof *facts, &row, 1, nullptr}};
const ulpgate_module* ulpgate_module_entry() {{ return &table; }}
)",
                                 argument, result, expression, id, library));
    const Outcome built = shell(fmt::format("mkdir -p one && g++ -shared -fPIC -I{} one.cpp -o one/one.so",
                                            shell_word(ULPGATE_SOURCE_DIR "/backends/abi")));
    ASSERT_EQ(built.status, 0) << built.err;
  }

  // Runs it, expects the exit status, and returns its case.
  nlohmann::json run_kernel(int status, const std::string& options = "") {
    return report_of(id_ + " --backend ./one " + options, status)["cases"][0];
  }

 private:
  std::string id_;
};

}  // namespace ulpgate::tests
