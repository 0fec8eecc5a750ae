#include "harness/inputs/inputs.hpp"

#include <set>

#include "cli/commands.hpp"
#include "gate/file_measurement.hpp"
#include "harness/outputs/npy.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {

ExitStatus inputs(const Options& options) {
  const harness::Case subject = gate::case_of_files(options.as_check());
  if (subject.tensor)
    throw BadInput("a tensor operation's inputs take many calls; use ulpgate check, or Python");
  const harness::Request request = gate::request_of(options.effort);
  const Signature& signature = subject.signature;
  const int parts = gate::part_counts_of(subject).of_argument;
  const int arity = signature.arity / parts;
  if (std::ssize(options.files) != arity) {
    throw BadInput(fmt::format("this function needs {} .npy file{}, one for each argument, not {}", arity,
                               arity == 1 ? "" : "s", options.files.size()));
  }
  std::vector<reports::OutputFile> outputs;
  std::set<std::filesystem::path> targets;
  for (const std::string& path : options.files) {
    if (!path.ends_with(".npy")) throw BadInput(fmt::format("'{}' must end in .npy", path));
    outputs.emplace_back(path);
    if (!targets.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path))).second)
      throw BadInput(fmt::format("'{}' is given twice", path));
  }

  const harness::Inputs chosen = harness::fixed_inputs(subject, request.effort, request.seed);
  for (int argument = 0; argument < arity; ++argument) {
    std::vector<Bits> values;
    values.reserve(chosen.points.size() * parts);
    for (const Point& point : chosen.points) {
      for (int part = 0; part < parts; ++part) values.push_back(point[argument * parts + part]);
    }
    const Type type = signature.arguments[argument];
    outputs[argument].replace_with(parts == 2 ? harness::complex_npy_bytes(type, values)
                                              : harness::npy_bytes(type, values));
  }
  fmt::print("wrote {}{} inputs to {}\n", chosen.exhaustive ? "all " : "", chosen.points.size(),
             one_line(fmt::format("{}", fmt::join(options.files, " "))));
  return success;
}

}  // namespace ulpgate::cli
