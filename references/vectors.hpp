// Runs a loop with the widest vector instructions that the processor has, in a program that is built for any
// processor of its architecture.
//
// The work is compiled once for each set of instructions, with all that it calls inlined where the compiler
// can see it. Nothing is contracted or reordered, so each copy gives the same bits.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace ulpgate::references {

enum class Vectors : std::uint8_t { baseline, avx2, avx512 };

#if defined(__x86_64__)

inline Vectors widest_vectors() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Vectors::baseline;
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
  return has_avx512 ? Vectors::avx512 : Vectors::avx2;
}

template <class Work>
[[gnu::target("avx2,fma"), gnu::flatten]] auto with_avx2(Work work) {
  return work();
}

template <class Work>
[[gnu::target("avx2,fma,avx512f,avx512dq,avx512vl,avx512bw"), gnu::flatten]] auto with_avx512(Work work) {
  return work();
}

#else

inline Vectors widest_vectors() { return Vectors::baseline; }

#endif

// Returns work(). `vectors` is no wider than the processor's, and only tests ask for narrower ones. A
// loop should capture its numbers by value, or the compiler must assume that its stores change them.
template <class Work>
auto with_vectors(const Work& work, [[maybe_unused]] Vectors vectors = widest_vectors()) {
#if defined(__x86_64__)
  if (vectors == Vectors::avx512) return with_avx512(work);
  if (vectors == Vectors::avx2) return with_avx2(work);
#endif
  return work();
}

// `condition ? yes : no`, for a type of 4 or 8 bytes. GCC makes a branch of that expression, moves arithmetic
// into it, and then may not vectorise the loop, since the arithmetic could raise a flag.
template <class T>
T either(bool condition, T yes, T no) {
  using Word = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  const Word mask = -static_cast<Word>(condition);
  return std::bit_cast<T>((std::bit_cast<Word>(yes) & mask) | (std::bit_cast<Word>(no) & ~mask));
}

}  // namespace ulpgate::references
