// The packets under test, and a way in and out of them that uses none of Eigen's primitives, so that a broken
// load fails one case and not all.
#pragma once

#include <cstdint>

#include "backends/kernels/eigen/eigen.hpp"

// The host pass of a GPU compiler sees other packets, or none. It must not look into a kernel's body.
#if ULPGATE_PLATFORM_HOST || defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define ULPGATE_DEVICE_PASS 1
#endif

namespace ulpgate::kernels {

template <>
inline constexpr ulpgate_type type_code<std::int64_t> = ULPGATE_I64;
template <>
inline constexpr ulpgate_type type_code<std::uint8_t> = ULPGATE_U8;
template <>
inline constexpr ulpgate_type type_code<bool> = ULPGATE_BOOL;

namespace packet {

using eigen::bf16;
using eigen::f16;
using i64 = std::int64_t;
using u8 = std::uint8_t;

// The packet that Eigen's expressions use.
template <class T>
struct Widest {
  using Scalar = T;
  using Packet = typename Eigen::internal::packet_traits<T>::type;
  static constexpr bool exists = Eigen::internal::packet_traits<T>::Vectorizable != 0;
};

// A scalar in a packet's place, which takes the generic form of each primitive.
template <class T>
struct Single {
  using Scalar = T;
  using Packet = T;
  static constexpr bool exists = true;
};

#if ULPGATE_PLATFORM_GPU
template <class T>
struct Pair {
  using Scalar = T;
  using Packet = half2;
  static constexpr bool exists = true;
};
#endif

template <class P, class T>
inline constexpr int lanes_in = sizeof(P) / sizeof(T);  // NOLINT(bugprone-sizeof-expression)

// At any alignment. Lanes past `count` repeat the first.
template <class P, class T>
ULPGATE_DEVICE_COLD P fetch(const T* from, std::int64_t count = lanes_in<P, T>) {
  P packet;
  auto* bytes = reinterpret_cast<unsigned char*>(&packet);
  constexpr int size = sizeof(T);
  for (int i = 0; i < size * lanes_in<P, T>; ++i)
    bytes[i] = reinterpret_cast<const unsigned char*>(from)[i / size < count ? i : i % size];
  return packet;
}

template <class P, class T>
ULPGATE_DEVICE_COLD void put(T* to, P packet, std::int64_t count = lanes_in<P, T>) {
  constexpr int size = sizeof(T);
  for (int i = 0; i < size * lanes_in<P, T> && i / size < count; ++i)
    reinterpret_cast<unsigned char*>(to)[i] = reinterpret_cast<const unsigned char*>(&packet)[i];
}

// Hundreds of kernels share one copy of each.
__attribute__((noinline)) inline ulpgate_status finish(ulpgate_message* message) {
  return platform::finish(message);
}
__attribute__((noinline)) inline ulpgate_status refuse_views(ulpgate_message* message) {
  return abi::answer(message, ULPGATE_FAULT, "the views do not fit the kernel");
}

}  // namespace packet
}  // namespace ulpgate::kernels
