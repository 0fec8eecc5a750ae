// How a case is run when it is not one real function of up to three arguments, called once on one array.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "budgets/budget.hpp"
#include "harness/backend/backend.hpp"
#include "harness/case.hpp"
#include "harness/mutation/mutation.hpp"
#include "references/values.hpp"

namespace ulpgate::harness {

struct Request {
  Effort effort = Effort::quick;
  std::uint64_t seed = 0;
  std::vector<std::string> arguments;  // of `eval`: one input, in place of the case's own
  budgets::Budget budget;
  std::size_t copies = 1;    // of that input, side by side: a compiler may give a long array other code
  std::uint64_t starts = 1;  // of a search
  std::vector<std::vector<std::string>> seeds{};  // inputs that it begins with
  std::uint64_t first_start = 0;                  // the earlier ones are other shards'
  Mutation mutation = Mutation::none;
  int input_edition = latest_input_edition;  // an earlier one repeats a baseline's inputs
  std::optional<emulator::Model> model{};    // the only one under which the emulator is to run it
};

class Runner;

class Procedure {
 public:
  virtual ~Procedure() = default;

  // Throws BadInput. Called before a backend is loaded.
  virtual void check_arguments(const Case& subject, const std::vector<std::string>& arguments) const {
    parse_point(subject.signature, arguments);
  }

  // Whether one input, given as arguments, takes the path that it takes in a run.
  virtual bool repeats_an_input() const { return true; }

  // Whether it may take gigabytes, on the host or the device. No two such cases run at once.
  virtual bool takes_much_memory(const Case& /*subject*/, const Request& /*request*/) const { return false; }

  // Runs in the worker, and may throw Refusal. Given arguments, it answers with them as the first of `worst`.
  virtual reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                                  const Request& request) const = 0;
};

}  // namespace ulpgate::harness
