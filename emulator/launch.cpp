#include "emulator/launch.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cfenv>

#include "emulator/fault.hpp"
#include "emulator/start_state.hpp"

namespace ulpgate::emulator {
namespace {

// The waves and the memory of one group, which a thread uses for one group after another.
class Group {
 public:
  Group(const StartState& start, const Launch& launch, const Blocks& blocks, u8 junk)
      : start_(start),
        most_instructions_(launch.most_instructions),
        shared_memory_(start.shared_bytes(), std::byte{junk}),
        private_memory_(start.wave_count() * lane_count * start.private_bytes(), std::byte{junk}) {
    // Waves are too large to allocate each time.
    thread_local std::vector<Wave> waves;
    if (waves.size() < start.wave_count()) waves.resize(start.wave_count());
    waves_ = std::span(waves).first(start.wave_count());
    const std::size_t private_size = private_memory_.size() / waves_.size();
    for (std::size_t index = 0; Wave & wave : waves_) {
      start.fill_with_junk(wave, junk);
      wave.model = launch.model;
      wave.approximations = 0;
      wave.blocks = &blocks;
      wave.shared_memory = shared_memory_;
      wave.private_memory = std::span(private_memory_).subspan(index++ * private_size, private_size);
    }
  }

  // The waves take turns, so that one may wait in a loop for another.
  void run(u64 group_index) {
    constexpr u64 turn = 1 << 16;
    for (std::size_t index = 0; index < waves_.size(); ++index)
      start_.begin(waves_[index], group_index, index);
    for (u64 executed = 0; !all_are(Wave::State::ended);) {
      const bool barrier_opens = all_are(Wave::State::at_barrier);
      for (Wave& wave : waves_) {
        if (wave.state == Wave::State::sleeping || (wave.state == Wave::State::at_barrier && barrier_opens))
          wave.state = Wave::State::running;
        executed += wave.run(turn);
      }
      if (executed > most_instructions_) {
        throw Fault(
            fmt::format("the kernel seems endless: a group of its threads has run more than {} instructions",
                        most_instructions_));
      }
    }
  }

  u32 approximations() const {
    u32 all = 0;
    for (const Wave& wave : waves_) all |= wave.approximations;
    return all;
  }

 private:
  // A barrier does not wait for the waves that have ended.
  bool all_are(Wave::State state) const {
    return std::ranges::all_of(
        waves_, [&](const Wave& wave) { return wave.state == state || wave.state == Wave::State::ended; });
  }

  const StartState& start_;
  u64 most_instructions_;
  std::vector<std::byte> shared_memory_;
  std::vector<std::byte> private_memory_;
  std::span<Wave> waves_;
};

// The module under test may have turned on flush-to-zero, which must not reach the emulated arithmetic.
class DefaultEnvironment {
 public:
  DefaultEnvironment() {
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultEnvironment(const DefaultEnvironment&) = delete;
  DefaultEnvironment& operator=(const DefaultEnvironment&) = delete;
  ~DefaultEnvironment() { std::fesetenv(&before_); }

 private:
  std::fenv_t before_{};
};

}  // namespace

u32 run_kernel(const Kernel& kernel, const Launch& launch, const Blocks& blocks) {
  const DefaultEnvironment of_this_thread;
  const StartState start(kernel, launch);
  const u64 group_count = launch.groups.count();
  // A kernel that depends on the order gets a fixed one, on one thread. The others run in fixed batches, each
  // of which begins with fresh junk.
  const bool is_ordered = kernel.program->may_depend_on_order(start.entry().address);
  const u64 batch = is_ordered ? group_count : std::clamp<u64>(group_count / 8, 1, 64);
  std::atomic<u32> approximations = 0;
  const auto run_batch = [&](u64 first) {
    const DefaultEnvironment environment;
    Group group(start, launch, blocks, junk_byte(first / batch + (launch.starts_last_group_first ? 1 : 0)));
    for (u64 index = first; index < std::min(first + batch, group_count); ++index)
      group.run(is_ordered && launch.starts_last_group_first ? group_count - 1 - index : index);
    approximations |= group.approximations();
  };
  // The caller may hold a lock, so this thread must not take up other work of its process while it waits.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context own_context(tbb::task_group_context::isolated);
    tbb::parallel_for(u64{0}, group_count, batch, run_batch, own_context);
  });
  return approximations;
}

}  // namespace ulpgate::emulator
