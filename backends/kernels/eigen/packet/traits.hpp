// A kernel that reports a type's packet traits as device code sees them.
#pragma once

#include <cstdint>
#include <type_traits>

#include "backends/kernels/eigen/packet/packets.hpp"
#include "backends/kernels/eigen/packet/protocol.hpp"
#include "packet_flags.hpp"

namespace ulpgate::kernels::packet {

using ulpgate::packet::Traits;

#define ULPGATE_DETECT(flag)               \
  template <class Declared, class = void>  \
  struct sets_##flag : std::false_type {}; \
  template <class Declared>                \
  struct sets_##flag<Declared, std::enable_if_t<Declared::flag != 0>> : std::true_type {};
ULPGATE_PACKET_FLAGS(ULPGATE_DETECT)

#define ULPGATE_FLAG_NAME(flag) #flag " "
static_assert(sizeof(ULPGATE_PACKET_FLAGS(ULPGATE_FLAG_NAME)) <= sizeof(Traits::flags));

template <class T>
constexpr Traits traits_of() {
  using Declared = Eigen::internal::packet_traits<T>;
  using P = typename Declared::type;
  Traits traits{
      Declared::Vectorizable, Declared::size, Eigen::internal::unpacket_traits<P>::size, sizeof(P), {}};
  std::size_t length = 0;
#define ULPGATE_APPEND(flag)                                                                    \
  for (const char* name = sets_##flag<Declared>::value ? #flag " " : ""; *name != '\0'; ++name) \
    traits.flags[length++] = *name;
  ULPGATE_PACKET_FLAGS(ULPGATE_APPEND)
  return traits;
}

template <class Row>
struct TraitsReader {
  Traits* output;

  ULPGATE_DEVICE void operator()(std::int64_t /*group*/, [[maybe_unused]] int lane) const {
#ifdef ULPGATE_DEVICE_PASS
    static constexpr Traits traits = traits_of<typename Row::Scalar>();
    for (int i = lane; i < static_cast<int>(sizeof traits); i += platform::group_size)
      reinterpret_cast<char*>(output)[i] = reinterpret_cast<const char*>(&traits)[i];
#endif
  }

  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    if (call->output_count != 1 || call->outputs->type != ULPGATE_U8 ||
        call->outputs->shape[0] != sizeof(Traits))
      return refuse_views(message);
    platform::launch(1, TraitsReader{static_cast<Traits*>(call->outputs->data)});
    return finish(message);
  }
};

}  // namespace ulpgate::kernels::packet
