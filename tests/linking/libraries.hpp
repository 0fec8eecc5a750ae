// Small libraries and backends of a user's own, for the tests of this folder.
#pragma once

#include <fmt/format.h>

#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {

class WithLibraries : public Program {
 protected:
  static constexpr const char* sqrt_case = "elementwise/libm/sqrt/f32";

  void must(const std::string& command) const {
    const Outcome outcome = shell(command);
    ASSERT_EQ(outcome.status, 0) << command << "\n" << outcome.out << outcome.err;
  }

  // Its soname is its file's name.
  void make_library(const std::filesystem::path& path, const std::string& c_source) const {
    std::filesystem::create_directories((folder / path).parent_path());
    write("library.c", c_source);
    must(fmt::format("cc -shared -fPIC -O1 -fno-math-errno library.c -Wl,-soname,{} -o {}",
                     path.filename().string(), shell_word(path)));
  }

  // A backend of one kernel, for `sqrt_case`, whose body is in x.
  void make_backend(const std::string& name, const std::string& declarations, const std::string& body,
                    const std::string& link_flags = "") const {
    write("backend.cpp", fmt::format(R"(#include <ctype.h>
#include <dlfcn.h>
#include <ulpgate_abi.h>
{}
static float kernel(float x) {{ {} }}
static ulpgate_status run(const ulpgate_call* call, ulpgate_message*) {{
  for (int64_t i = 0; i < call->inputs->shape[0]; ++i)
    ((float*)call->outputs->data)[i] = kernel(((float*)call->inputs->data)[i]);
  return ULPGATE_OK;
}}
static const ulpgate_kernel row = {{"{}", run}};
static const ulpgate_module table = {{ULPGATE_ABI_VERSION, "host", nullptr, nullptr, 0, &row, 1, nullptr}};
const ulpgate_module* ulpgate_module_entry() {{ return &table; }}
)",
                                     declarations, body, sqrt_case));
    must(fmt::format("mkdir -p {0} && g++ -shared -fPIC -fno-builtin -I{1} backend.cpp {2} -o {0}/kernels.so",
                     name, shell_word(ULPGATE_SOURCE_DIR "/backends/abi"), link_flags));
  }

  static std::string linking(const std::string& directory, const std::string& file) {
    return fmt::format("{0}/{1} -Wl,-rpath,$PWD/{0}", directory, file);
  }

  // Runs `sqrt_case` with these variables, and writes r.json.
  int run_backend(const std::string& name, const std::string& variables = "",
                  const std::string& options = "") {
    last = shell(
        fmt::format("ASAN_OPTIONS=verify_asan_link_order=0 {} ulpgate run {} --backend {} --out r.json {}",
                    variables, sqrt_case, name, options));
    return last.status;
  }

  std::string file_of(const std::string& function) const {
    return results_in("r.json")["backend"]["functions"].value(function, nlohmann::json::array({""}))[0];
  }
};

}  // namespace ulpgate::tests
