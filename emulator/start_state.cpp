#include "emulator/start_state.hpp"

#include "emulator/fault.hpp"

namespace ulpgate::emulator {
namespace {

// One block holds the packet that describes the launch, the queue's description, and the arguments.
constexpr u64 packet_offset = 0;
constexpr u64 queue_offset = 64;
constexpr u64 arguments_offset = 256;
// A scalar load of 16 words may begin at the last argument.
constexpr u64 padding = 64;

constexpr u32 shared_granule = 512;
// For a kernel whose calls the compiler could not follow.
constexpr u32 dynamic_stack_bytes = 16384;

u32 field(u32 word, int first, int width) { return word >> first & ((1U << width) - 1); }

void put(const Block& block, u64 offset, u64 value, std::size_t size) {
  std::memcpy(block.storage.get() + offset, &value, std::min(size, sizeof value));
}

u32 dimensions_of(const Launch& launch) {
  return launch.groups.z * launch.threads.z > 1 ? 3 : launch.groups.y * launch.threads.y > 1 ? 2 : 1;
}

u64 hidden_argument(std::string_view kind, const Launch& launch, u64 queue) {
  const auto along = [&](const Extent& extent) {
    return kind.back() == 'x' ? extent.x : kind.back() == 'y' ? extent.y : extent.z;
  };
  if (kind.starts_with("block_count_")) return along(launch.groups);
  if (kind.starts_with("group_size_")) return along(launch.threads);
  if (kind == "grid_dims") return dimensions_of(launch);
  if (kind == "dynamic_lds_size") return launch.more_shared_bytes;
  if (kind == "shared_base") return shared_aperture >> 32;
  if (kind == "private_base") return private_aperture >> 32;
  if (kind == "queue_ptr") return queue;
  if (kind == "hostcall_buffer" || kind == "printf_buffer" || kind == "heap_v1") return host_services_address;
  // An ordinary launch has no offset and no partial groups, and HIP gives it none of the rest.
  if (kind.starts_with("global_offset_") || kind.starts_with("remainder_") || kind == "none" ||
      kind == "multigrid_sync_arg" || kind == "default_queue" || kind == "completion_action")
    return 0;
  throw lack_of("the kernel argument hidden_" + std::string(kind));
}

}  // namespace

StartState::StartState(const Kernel& kernel, const Launch& launch)
    : kernel_(kernel),
      descriptor_(*kernel.descriptor),
      groups_(launch.groups),
      threads_(launch.threads.count()),
      shared_bytes_((descriptor_.shared_bytes + launch.more_shared_bytes + shared_granule - 1) /
                    shared_granule * shared_granule),
      private_bytes_((descriptor_.private_bytes + 15) / 16 * 16 +
                     field(descriptor_.properties, 11, 1) * dynamic_stack_bytes),
      arguments_(Block::of_size(arguments_offset + kernel.argument_bytes + padding)),
      // A kernel whose arguments may be put into registers begins with 256 bytes for hardware that cannot do
      // so.
      entry_(&kernel.program->instruction_at(reinterpret_cast<u64>(&descriptor_) + descriptor_.entry_offset +
                                             (descriptor_.preloaded_arguments != 0 ? 256 : 0))),
      thread_ids_((threads_ + lane_count - 1) / lane_count) {
  write_dispatch_packet(launch);
  write_arguments(launch);
  choose_user_registers();
  const auto [x, y, z] = launch.threads;
  const u32 wanted = ~0U >> (22 - 10 * std::min(field(descriptor_.resources_2, 11, 2), 2U));
  for (u32 thread = 0; thread < threads_; ++thread)
    thread_ids_[thread / lane_count][thread % lane_count] =
        (thread % x | thread / x % y << 10 | thread / x / y << 20) & wanted;
}

void StartState::write_dispatch_packet(const Launch& launch) {
  // Compiled code relies on the reserved fields being zero.
  std::memset(arguments_.storage.get(), 0, arguments_offset);
  put(arguments_, packet_offset + 2, dimensions_of(launch), 2);
  const std::array threads{launch.threads.x, launch.threads.y, launch.threads.z};
  const std::array groups{launch.groups.x, launch.groups.y, launch.groups.z};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    put(arguments_, packet_offset + 4 + 2 * axis, threads[axis], 2);
    put(arguments_, packet_offset + 12 + 4 * axis, u64{threads[axis]} * groups[axis], 4);
  }
  put(arguments_, packet_offset + 24, private_bytes_, 4);
  put(arguments_, packet_offset + 28, descriptor_.shared_bytes + launch.more_shared_bytes, 4);
  put(arguments_, packet_offset + 40, arguments_.begin + arguments_offset, 8);
  put(arguments_, queue_offset + 64, shared_aperture >> 32, 4);
  put(arguments_, queue_offset + 68, private_aperture >> 32, 4);
}

void StartState::write_arguments(const Launch& launch) {
  constexpr std::string_view hidden = "hidden_";
  void* const* next = launch.arguments;
  for (const auto& [kind, offset, size] : kernel_.arguments) {
    if (kind.starts_with(hidden)) {
      put(arguments_, arguments_offset + offset,
          hidden_argument(kind.substr(hidden.size()), launch, arguments_.begin + queue_offset), size);
    } else {
      std::memcpy(arguments_.storage.get() + arguments_offset + offset, *next++, size);
    }
  }
}

// Each bit of the descriptor's properties asks for some registers, in this order.
void StartState::choose_user_registers() {
  const auto pair = [](u64 value) {
    return std::vector{static_cast<u32>(value), static_cast<u32>(value >> 32)};
  };
  const std::array<std::vector<u32>, 7> offered{std::vector<u32>{0, 0, ~0U, private_buffer_format},
                                                pair(arguments_.begin + packet_offset),
                                                pair(arguments_.begin + queue_offset),
                                                pair(arguments_.begin + arguments_offset),
                                                pair(0),  // the number of the launch
                                                pair(0),  // the base of private memory
                                                {private_bytes_}};
  for (int bit = 0; const std::vector<u32>& registers : offered) {
    if (field(descriptor_.properties, bit++, 1) != 0)
      std::ranges::copy(registers, std::back_inserter(user_registers_));
  }
  const auto* const words = reinterpret_cast<const u32*>(arguments_.begin + arguments_offset);
  std::copy_n(words + field(descriptor_.preloaded_arguments, 7, 9),
              field(descriptor_.preloaded_arguments, 0, 7), std::back_inserter(user_registers_));
  user_registers_.resize(field(descriptor_.resources_2, 1, 5));
  if (field(descriptor_.resources_2, 10, 1) != 0) throw lack_of("the register that describes a group");
}

void StartState::fill_with_junk(Wave& wave, u8 junk) const {
  const u32 used = (field(descriptor_.resources_1, 0, 6) + 1) * 8;
  std::memset(wave.scalars.data(), junk, sizeof wave.scalars);
  // The count includes the accumulation registers, which on the GPU follow the ordinary ones.
  const u32 ordinary = std::min((field(descriptor_.resources_3, 0, 6) + 1) * 4, used);
  const auto fill = [&](int first, u32 count) {
    std::memset(&wave.vectors[first], junk, count * sizeof wave.vectors[0]);
  };
  fill(0, ordinary);
  fill(first_accumulation_register,
       std::min<u32>(used - ordinary, spare_register - first_accumulation_register));
}

void StartState::begin(Wave& wave, u64 group_index, std::size_t wave_index) const {
  wave.next = entry_;
  wave.state = Wave::State::running;
  wave.program = kernel_.program;
  wave.arguments = &arguments_;
  const u32 resources = descriptor_.resources_1;
  wave.set_mode(field(resources, 12, 8) | field(resources, 21, 1) * Mode::clamps_nan_to_zero |
                field(resources, 23, 1) * Mode::ieee | field(resources, 26, 1) * Mode::saturates_f16);

  u32* next = std::ranges::copy(user_registers_, wave.scalars.data()).out;
  const std::array group{group_index % groups_.x, group_index / groups_.x % groups_.y,
                         group_index / groups_.x / groups_.y};
  for (int axis = 0; axis < 3; ++axis) {
    if (field(descriptor_.resources_2, 7 + axis, 1) != 0) *next++ = static_cast<u32>(group[axis]);
  }
  *next = 0;  // on gfx90a, where the wave's private memory begins
  const u64 threads = std::min<u64>(threads_ - wave_index * lane_count, lane_count);
  wave.set_pair(exec_register, all_lanes >> (lane_count - threads));
  wave.vectors[0] = thread_ids_[wave_index];
}

}  // namespace ulpgate::emulator
