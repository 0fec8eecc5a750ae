// Turns a function of packets into a kernel over rank-1 views of any length and alignment.
#pragma once

#include <array>
#include <cstdint>

#include "backends/kernels/eigen/packet/packets.hpp"

namespace ulpgate::kernels::packet {

struct Arrays {
  static constexpr int per_group = 4096;  // a multiple of every packet's lanes

  std::array<const void*, 3> inputs;  // those past the arity repeat the last
  void* output;
  std::int64_t count;
  std::uintptr_t addresses;  // all of them, or-ed

  __attribute__((noinline)) bool read(const ulpgate_call& call, std::size_t arity, ulpgate_type type) {
    if (call.input_count != arity || call.output_count != 1) return false;
    output = call.outputs->data;
    count = call.outputs->shape[0];
    addresses = reinterpret_cast<std::uintptr_t>(output);
    const auto fits = [&](const ulpgate_view& view) {
      return view.type == type && view.rank == 1 && view.strides[0] == 1 && view.shape[0] == count;
    };
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      const ulpgate_view& view = call.inputs[k < arity ? k : arity - 1];
      if (!fits(view)) return false;
      inputs[k] = view.data;
      addresses |= reinterpret_cast<std::uintptr_t>(view.data);
    }
    return fits(*call.outputs);
  }
};

template <class Row>
struct Lanewise {
  using T = typename Row::From::Scalar;

  Arrays arrays;

  ULPGATE_DEVICE void operator()([[maybe_unused]] std::int64_t group, [[maybe_unused]] int lane) const {
#ifdef ULPGATE_DEVICE_PASS
    static_assert(Row::From::exists, "no such packet");
    if constexpr (Row::From::exists) {
      using P = typename Row::From::Packet;
      constexpr int lanes = lanes_in<P, T>;
      const Arrays own = arrays;  // which no store can alias
      const bool aligned = own.addresses % alignof(P) == 0;
      const std::int64_t first = group * Arrays::per_group;
      const std::int64_t end = first + Arrays::per_group < own.count ? first + Arrays::per_group : own.count;
      for (std::int64_t i = first + lane * lanes; i < end; i += platform::group_size * lanes) {
        const bool whole = lanes == 1 || (aligned && end - i >= lanes);
        const P x = load<P>(own.inputs[0], i, end, whole);
        const P y = Row::arity > 1 ? load<P>(own.inputs[1], i, end, whole) : x;
        const P z = Row::arity > 2 ? load<P>(own.inputs[2], i, end, whole) : x;
        const P result = Row::template apply<P, T>(x, y, z);
        T* to = static_cast<T*>(own.output) + i;
        if (whole) {
          *reinterpret_cast<P*>(to) = result;
        } else {
          put<P>(to, result, end - i);
        }
      }
    }
#endif
  }

  template <class P>
  static ULPGATE_DEVICE P load(const void* array, std::int64_t i, std::int64_t end, bool whole) {
    const T* from = static_cast<const T*>(array) + i;
    if (whole) return *reinterpret_cast<const P*>(from);
    return fetch<P>(from, end - i);
  }

  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    Lanewise body{};
    if (!body.arrays.read(*call, Row::arity, type_code<T>)) return refuse_views(message);
    platform::launch((body.arrays.count + Arrays::per_group - 1) / Arrays::per_group, body);
    return finish(message);
  }
};

}  // namespace ulpgate::kernels::packet
