#include "tests/emulator/evaluate.hpp"

#include "emulator/program.hpp"

namespace ulpgate::emulator {

std::vector<u64> evaluate(std::string_view target, const Code& code, const std::vector<Arguments>& arguments,
                          Mode mode, Model model) {
  Program program{std::string(target)};
  program.add_function(code);
  const auto wave = std::make_unique<Wave>();
  wave->program = &program;
  wave->mode = mode;
  wave->model = model;
  std::vector<u64> results;
  for (std::size_t first = 0; first < arguments.size(); first += lane_count) {
    const std::size_t count = std::min<std::size_t>(lane_count, arguments.size() - first);
    for (std::size_t lane = 0; lane < count; ++lane) {
      for (std::size_t word = 0; word < 6; ++word)
        wave->vectors[2 + word][lane] = static_cast<u32>(arguments[first + lane][word / 2] >> word % 2 * 32);
    }
    wave->set_pair(exec_register, all_lanes >> (lane_count - count));
    wave->next = &program.instruction_at(reinterpret_cast<u64>(code.data()));
    wave->state = Wave::State::running;
    wave->run(1000);
    for (std::size_t lane = 0; lane < count; ++lane)
      results.push_back(u64{wave->vectors[1][lane]} << 32 | wave->vectors[0][lane]);
  }
  return results;
}

}  // namespace ulpgate::emulator
