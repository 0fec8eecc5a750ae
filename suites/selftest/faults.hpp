// The faults that `ulpgate selftest` plants. Their kernels are in backends/kernels/faulty/selftest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ulpgate::suites {

enum class Trait : std::uint8_t {
  none,
  swept,         // it runs on all inputs
  wrong_screen,  // likewise, and beside a screen that shares it
  fatal,         // it costs the worker, and the twin must pass in the one that takes its place
};

struct Fault {
  std::string name;  // as the kernels know it
  std::string case_id;
  std::vector<std::string> diagnoses;  // globs; what `diagnosis_of` says must match one
  Trait trait = Trait::none;
  std::optional<double> max_steps{};  // in place of the shipped budget

  // The suite and the name.
  std::string id() const { return case_id.substr(0, case_id.find('/') + 1) + name; }
  bool is_swept() const { return trait == Trait::swept || trait == Trait::wrong_screen; }
};

// All of them where there are no globs. Throws BadInput for a glob that matches no id.
std::vector<Fault> select_faults(const std::vector<std::string>& globs);

}  // namespace ulpgate::suites
