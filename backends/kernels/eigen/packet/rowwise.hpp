// Turns a primitive that moves or combines lanes into a kernel that calls it once for each row of its views.
#pragma once

#include <cstdint>
#include <cstring>

#include "backends/kernels/eigen/packet/packets.hpp"
#include "backends/kernels/eigen/packet/protocol.hpp"

namespace ulpgate::kernels::packet {

using ulpgate::packet::Setting;

struct PacketRows {
  const void* input;
  void* output;
  std::int64_t count;
  std::int64_t input_pitch;
  std::int64_t output_pitch;
  Setting setting;

  __attribute__((noinline)) bool read(const ulpgate_call& call, ulpgate_type from, ulpgate_type to) {
    const ulpgate_attribute* given = abi::find_attribute(call, ulpgate::packet::setting_attribute);
    if (call.input_count != 1 || call.output_count != 1 || given == nullptr || given->type != ULPGATE_U8 ||
        given->count != sizeof setting) {
      return false;
    }
    std::memcpy(&setting, given->values, sizeof setting);
    input = call.inputs->data;
    output = call.outputs->data;
    count = call.outputs->shape[0];
    input_pitch = call.inputs->strides[0];
    output_pitch = call.outputs->strides[0];
    const auto fits = [&](const ulpgate_view& view, ulpgate_type type) {
      return view.type == type && view.rank == 2 && view.strides[1] == 1 && view.shape[0] == count;
    };
    return fits(*call.inputs, from) && fits(*call.outputs, to) && setting.count >= 0 && setting.offset >= 0 &&
           setting.count + setting.offset <= setting.lanes && setting.stride > 0;
  }

  // An aligned primitive would fault on any other rows.
  bool are_aligned(std::size_t element_size) const {
    return (reinterpret_cast<std::uintptr_t>(input) | reinterpret_cast<std::uintptr_t>(output) |
            (input_pitch * element_size) | (output_pitch * element_size)) %
               ulpgate::packet::row_alignment ==
           0;
  }
};

template <class Row>
struct Rowwise {
  using T = typename Row::From::Scalar;
  using U = typename Row::To::Scalar;

  PacketRows rows;

  ULPGATE_DEVICE void operator()([[maybe_unused]] std::int64_t group, [[maybe_unused]] int lane) const {
#ifdef ULPGATE_DEVICE_PASS
    static_assert(Row::From::exists && Row::To::exists, "no such packet");
    if constexpr (Row::From::exists && Row::To::exists) {
      using Q = typename Row::To::Packet;
      const std::int64_t i = group * platform::group_size + lane;
      if (i >= rows.count || rows.setting.lanes != lanes_in<Q, U>) return;
      Row::template apply<typename Row::From::Packet, Q>(
          static_cast<const T*>(rows.input) + i * rows.input_pitch,
          static_cast<U*>(rows.output) + i * rows.output_pitch, rows.setting);
    }
#endif
  }

  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    Rowwise body{};
    if (!body.rows.read(*call, type_code<T>, type_code<U>) ||
        (Row::aligned && !body.rows.are_aligned(sizeof(T))))
      return refuse_views(message);
    platform::launch((body.rows.count + platform::group_size - 1) / platform::group_size, body);
    return finish(message);
  }
};

}  // namespace ulpgate::kernels::packet
