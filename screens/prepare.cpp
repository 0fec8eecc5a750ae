// Writes a span's inputs, poisons its outputs and clears its tally.
#include <array>
#include <cstdint>

#include "screens/domain.hpp"
#include "screens/job.hpp"

namespace ulpgate::screen {
namespace {

template <Type type, Type argument = type>
struct Prepare {
  static constexpr int arity = signature_of<type, argument>().arity;
  static constexpr std::uint32_t per_lane = 4 * platform::batch_size;
  static constexpr std::uint32_t per_group = per_lane * platform::group_size;

  std::array<Storage<argument>*, arity> arguments;
  Storage<type>* results;
  ScreenTally* tally;
  std::uint32_t first;
  std::uint32_t count;
  bool poisons;         // not for a kernel that will return an array of its own
  std::uint32_t guard;  // of the Job's result type

  // `poison_for` again, in scalars: a Point would live in a GPU's local memory, and double a sweep's time.
  static constexpr std::uint32_t poison_at(std::uint32_t index) {
    constexpr auto size_mask = static_cast<std::uint32_t>(format_of(type).sign_bit() - 1);
    auto poison = static_cast<std::uint32_t>(guard_value(type));
    for (int pass = 0; type == argument && pass < arity; ++pass) {
      if (arity == 2) poison += ((index >> 16) & size_mask) == poison ? 1 : 0;
      poison += (index & size_mask) == poison ? 1 : 0;
    }
    return poison;
  }

  static constexpr bool poisons_alike() {
    constexpr Signature signature = signature_of<type, argument>();
    const Bits near = guard_value(argument);
    for (Bits offsets = 0; offsets < 9; ++offsets) {
      const Point point{near + offsets % 3, arity == 2 ? near + offsets / 3 : 0};
      if (poison_at(static_cast<std::uint32_t>(index_of(signature, point))) != poison_for(signature, point))
        return false;
    }
    return true;
  }

  template <bool with_poison>
  ULPGATE_DEVICE void write(std::size_t offset, std::uint32_t index) const {
    arguments[0][offset] = static_cast<Storage<argument>>(index >> (32 - width_of(argument)));
    if constexpr (arity == 2) arguments[1][offset] = static_cast<Storage<argument>>(index);
    if constexpr (with_poison)
      results[offset] = static_cast<Storage<type>>(is_narrow(type) ? guard : poison_at(index));
  }

  template <bool with_poison>
  ULPGATE_DEVICE void write_group(std::int64_t group, int lane) const {
    // A copy that the stores below cannot alias, or the host's compiler would not vectorise them.
    const Prepare span = *this;
    const std::uint32_t start = static_cast<std::uint32_t>(group) * per_group + lane;
    if ((group + 1) * per_group <= count) {
      ULPGATE_UNROLL
      for (std::uint32_t k = 0; k < per_group; k += platform::group_size) {
        span.template write<with_poison>(std::size_t{start} + k, span.first + start + k);
      }
    } else {
      for (std::uint32_t i = start; i < count; i += platform::group_size)
        span.template write<with_poison>(i, first + i);
    }
  }

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    if (poisons) {
      write_group<true>(group, lane);
    } else {
      write_group<false>(group, lane);
    }
    if (group != 0) return;
    if (lane == 0) *tally = ScreenTally{};
    for (std::int64_t i = lane; i < guard_length; i += platform::group_size) {
      results[-1 - i] = results[count + i] = static_cast<Storage<type>>(guard);
    }
  }

  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    static_assert(poisons_alike());
    const Job* job = find_job(*call);
    if (job == nullptr) return refuse_job(message);
    const ulpgate_view& results = call->outputs[arity];
    Prepare body{{},
                 static_cast<Storage<type>*>(results.data),
                 static_cast<ScreenTally*>(call->outputs[arity + 1].data),
                 job->first,
                 static_cast<std::uint32_t>(results.shape[0]),
                 job->results_have_guards,
                 static_cast<std::uint32_t>(guard_value(job->task.signature.result))};
    for (int i = 0; i < arity; ++i)
      body.arguments[i] = static_cast<Storage<argument>*>(call->outputs[i].data);
    platform::launch((body.count + per_group - 1) / per_group, body);
    return platform::finish(message);
  }
};

const abi::OnOpen name_the_protocol([] { abi::add_fact("protocol", job_attribute); });

const abi::KernelRegistration prepare_f32("prepare/f32", Prepare<Type::f32>::run);
const abi::KernelRegistration prepare_f16("prepare/f16,f16", Prepare<Type::f16>::run);
const abi::KernelRegistration prepare_bf16("prepare/bf16,bf16", Prepare<Type::bf16>::run);
const abi::KernelRegistration prepare_to_f16("prepare/f32>f16", Prepare<Type::f16, Type::f32>::run);
const abi::KernelRegistration prepare_to_bf16("prepare/f32>bf16", Prepare<Type::bf16, Type::f32>::run);
const abi::KernelRegistration prepare_f16_to_f32("prepare/f16,f16>f32", Prepare<Type::f32, Type::f16>::run);
const abi::KernelRegistration prepare_f16_to_bf16("prepare/f16,f16>bf16",
                                                  Prepare<Type::bf16, Type::f16>::run);
const abi::KernelRegistration prepare_bf16_to_f32("prepare/bf16,bf16>f32",
                                                  Prepare<Type::f32, Type::bf16>::run);
const abi::KernelRegistration prepare_bf16_to_f16("prepare/bf16,bf16>f16",
                                                  Prepare<Type::f16, Type::bf16>::run);
const abi::KernelRegistration prepare_to_narrow("prepare/f32>narrow", Prepare<any_narrow, Type::f32>::run);
const abi::KernelRegistration prepare_f16_to_narrow("prepare/f16,f16>narrow",
                                                    Prepare<any_narrow, Type::f16>::run);
const abi::KernelRegistration prepare_bf16_to_narrow("prepare/bf16,bf16>narrow",
                                                     Prepare<any_narrow, Type::bf16>::run);

}  // namespace
}  // namespace ulpgate::screen
