// Eigen's packet primitives. One file, since parsing Eigen costs more than most of its rows together.
#include "backends/kernels/eigen/packet/rows.hpp"

namespace Eigen::internal {

// Overloads that nothing matches. They let `name<P>(...)` parse in versions that lack the name.
template <class P>
void pload_partial();
template <class P>
void ploadu_partial();

#if defined(ULPGATE_TRIAL) && !EIGEN_VERSION_AT_LEAST(3, 4, 90)
// Eigen 3.4 declares this and never defines it, which only the linker would notice.
template <typename Target, typename Packet>
EIGEN_DEVICE_FUNC inline Target preinterpret(const Packet&) {
  static_assert(sizeof(Packet) == 0, "not defined");
}
#endif

}  // namespace Eigen::internal

namespace ulpgate::kernels::packet::rows {

// A qualified call would miss the overloads for half2, which are in an unnamed namespace.
using namespace Eigen::internal;  // NOLINT(google-build-using-namespace)

template <class P, class T>
ULPGATE_DEVICE P operand(const T* row, int k) {
  return fetch<P>(row + k * lanes_in<P, T>);
}

ULPGATE_COVERAGE(f16)
ULPGATE_COVERAGE(bf16)
ULPGATE_COVERAGE(f32)
ULPGATE_COVERAGE(f64)
ULPGATE_TRAITS(i32)

// Memory.
ULPGATE_REALS(ULPGATE_ALIGNED, pload, put<P>(out, pload<P>(in)))
ULPGATE_REALS(ULPGATE_ANYWHERE, ploadu, put<P>(out, ploadu<P>(in)))
ULPGATE_REALS_AS(ULPGATE_ALIGNED, ploadt_ro, aligned,
                 put<P>(out, ploadt_ro<P, unpacket_traits<P>::alignment>(in)))
ULPGATE_REALS_AS(ULPGATE_ANYWHERE, ploadt_ro, unaligned, put<P>(out, ploadt_ro<P, Eigen::Unaligned>(in)))
ULPGATE_REALS(ULPGATE_ANYWHERE, ploaddup, put<P>(out, ploaddup<P>(in)))
ULPGATE_REALS(ULPGATE_ALIGNED, pstore, pstore(out, fetch<P>(in)))
ULPGATE_REALS(ULPGATE_ANYWHERE, pstoreu, pstoreu(out, fetch<P>(in)))
ULPGATE_REALS(ULPGATE_ALIGNED, pload_partial, put<P>(out, pload_partial<P>(in, at.count, at.offset)))
ULPGATE_REALS(ULPGATE_ANYWHERE, ploadu_partial, put<P>(out, ploadu_partial<P>(in, at.count, at.offset)))
ULPGATE_REALS(ULPGATE_ALIGNED, pstore_partial, pstore_partial(out, fetch<P>(in), at.count, at.offset))
ULPGATE_REALS(ULPGATE_ANYWHERE, pstoreu_partial, pstoreu_partial(out, fetch<P>(in), at.count, at.offset))
ULPGATE_REALS(ULPGATE_ANYWHERE, pgather, put<P>(out, pgather<T, P>(in, at.stride)))
ULPGATE_REALS(ULPGATE_ANYWHERE, pscatter, pscatter<T, P>(out, fetch<P>(in), at.stride))

// Lanes.
template <class P, class T>
ULPGATE_DEVICE void transpose(const T* in, T* out) {
  constexpr int lanes = lanes_in<P, T>;
  PacketBlock<P, lanes> block;
  for (int k = 0; k < lanes; ++k) block.packet[k] = operand<P>(in, k);
  ptranspose(block);
  for (int k = 0; k < lanes; ++k) put<P>(out + k * lanes, block.packet[k]);
}

ULPGATE_REALS(ULPGATE_ANYWHERE, pset1, put<P>(out, pset1<P>(*in)))
ULPGATE_REALS(ULPGATE_ANYWHERE, pfirst, put<T>(out, pfirst(fetch<P>(in))))
ULPGATE_REALS(ULPGATE_ANYWHERE, preverse, put<P>(out, preverse(fetch<P>(in))))
ULPGATE_REALS(ULPGATE_ANYWHERE, ptranspose, transpose<P>(in, out))
ULPGATE_HALF2(ULPGATE_ANYWHERE, ptranspose, transpose<P>(in, out))
ULPGATE_REALS(ULPGATE_ANYWHERE, ptrue, put<P>(out, ptrue(fetch<P>(in))))
ULPGATE_REALS(ULPGATE_ANYWHERE, pzero, put<P>(out, pzero(fetch<P>(in))))
ULPGATE_REALS(ULPGATE_ANYWHERE, plset, put<P>(out, plset<P>(*in)))

#define ULPGATE_REINTERPRET(T, variant, U, Kind) \
  ULPGATE_CONVERSION(preinterpret, T, variant, U, Kind, put<Q>(out, preinterpret<Q>(fetch<P>(in))))
ULPGATE_REINTERPRET(f32, to, i32, Widest)
ULPGATE_REINTERPRET(i32, to, f32, Widest)
ULPGATE_REINTERPRET(f32, to, f64, Widest)
ULPGATE_REINTERPRET(f32, scalar_to, i32, Single)
ULPGATE_REINTERPRET(f64, scalar_to, i64, Single)

// Casts. A target with twice the lanes takes two packets; one with half of them takes the first lanes.
template <class P, class Q, class T, class U>
ULPGATE_DEVICE void convert(const T* in, U* out) {
  if constexpr (lanes_in<Q, U> == 2 * lanes_in<P, T>) {
    put<Q>(out, pcast<P, Q>(operand<P>(in, 0), operand<P>(in, 1)));
  } else {
    put<Q>(out, pcast<P, Q>(fetch<P>(in)));
  }
}

#define ULPGATE_CAST(T, U) ULPGATE_CONVERSION(pcast, T, to, U, Widest, convert<P, Q>(in, out))
ULPGATE_CAST(f32, f16)
ULPGATE_CAST(f16, f32)
ULPGATE_CAST(f32, bf16)
ULPGATE_CAST(bf16, f32)
ULPGATE_CAST(f32, f64)
ULPGATE_CAST(f64, f32)
ULPGATE_CAST(f32, i32)
ULPGATE_CAST(i32, f32)

// Sign and rounding.
#define ULPGATE_OF_ONE(op) ULPGATE_REALS(ULPGATE_LANES, op, 1, op(x))
ULPGATE_OF_ONE(pnegate)
ULPGATE_OF_ONE(pconj)
ULPGATE_OF_ONE(pabs)
ULPGATE_OF_ONE(psign)
ULPGATE_OF_ONE(pfloor)
ULPGATE_OF_ONE(pceil)
ULPGATE_OF_ONE(print)
ULPGATE_OF_ONE(ptrunc)
ULPGATE_OF_ONE(pround)
ULPGATE_SCALAR(ULPGATE_LANES, pfloor, bf16, 1, pfloor(x))

// Arithmetic, minimum and maximum.
#define ULPGATE_OF_TWO(op)                             \
  ULPGATE_REALS(ULPGATE_LANES, op, 2, op(x, y))        \
  ULPGATE_HALF2(ULPGATE_LANES, op, 2, op(x, y))        \
  ULPGATE_SCALAR(ULPGATE_LANES, op, bf16, 2, op(x, y)) \
  ULPGATE_INTEGERS(ULPGATE_ANYWHERE, op, put<P>(out, op(operand<P>(in, 0), operand<P>(in, 1))))
ULPGATE_OF_TWO(padd)
ULPGATE_OF_TWO(psub)
ULPGATE_OF_TWO(pmul)
ULPGATE_OF_TWO(pdiv)
ULPGATE_OF_TWO(pmin)
ULPGATE_OF_TWO(pmax)
ULPGATE_REALS(ULPGATE_LANES, pabsdiff, 2, pabsdiff(x, y))
ULPGATE_SCALAR(ULPGATE_LANES, pabsdiff, bf16, 2, pabsdiff(x, y))
ULPGATE_INTEGERS(ULPGATE_ANYWHERE, pabsdiff, put<P>(out, pabsdiff(operand<P>(in, 0), operand<P>(in, 1))))
ULPGATE_REALS(ULPGATE_LANES, pmadd, 3, pmadd(x, y, z))
ULPGATE_SCALAR(ULPGATE_LANES, pmadd, bf16, 3, pmadd(x, y, z))
ULPGATE_INTEGERS(ULPGATE_ANYWHERE, pmadd,
                 put<P>(out, pmadd(operand<P>(in, 0), operand<P>(in, 1), operand<P>(in, 2))))
ULPGATE_REALS_AS(ULPGATE_LANES, pmin, numbers, 2, pmin<Eigen::PropagateNumbers>(x, y))
ULPGATE_REALS_AS(ULPGATE_LANES, pmax, numbers, 2, pmax<Eigen::PropagateNumbers>(x, y))
ULPGATE_REALS_AS(ULPGATE_LANES, pmin, nan, 2, pmin<Eigen::PropagateNaN>(x, y))
ULPGATE_REALS_AS(ULPGATE_LANES, pmax, nan, 2, pmax<Eigen::PropagateNaN>(x, y))

// Logic and comparisons.
#define ULPGATE_BITWISE(op, ...)                                           \
  ULPGATE_REALS(ULPGATE_ANYWHERE, op, put<P>(out, op(__VA_ARGS__)))        \
  ULPGATE_SCALAR(ULPGATE_ANYWHERE, op, bf16, put<P>(out, op(__VA_ARGS__))) \
  ULPGATE_INTEGERS(ULPGATE_ANYWHERE, op, put<P>(out, op(__VA_ARGS__)))
#define ULPGATE_BITS_OF_TWO(op) ULPGATE_BITWISE(op, operand<P>(in, 0), operand<P>(in, 1))
ULPGATE_BITS_OF_TWO(pand)
ULPGATE_BITS_OF_TWO(por)
ULPGATE_BITS_OF_TWO(pxor)
ULPGATE_BITS_OF_TWO(pandnot)
ULPGATE_BITS_OF_TWO(pcmp_eq)
ULPGATE_BITS_OF_TWO(pcmp_lt)
ULPGATE_BITS_OF_TWO(pcmp_le)
ULPGATE_BITWISE(pselect, operand<P>(in, 0), operand<P>(in, 1), operand<P>(in, 2))

// Horizontal.
#define ULPGATE_REDUCTION(op)                                        \
  ULPGATE_REALS(ULPGATE_ANYWHERE, op, put<T>(out, op(fetch<P>(in)))) \
  ULPGATE_HALF2(ULPGATE_ANYWHERE, op, put<T>(out, op(fetch<P>(in))))
ULPGATE_REDUCTION(predux)
ULPGATE_REDUCTION(predux_mul)
ULPGATE_REDUCTION(predux_min)
ULPGATE_REDUCTION(predux_max)

// Math. A GPU has these six whether or not it advertises them.
ULPGATE_OF_ONE(psqrt)
ULPGATE_OF_ONE(prsqrt)
ULPGATE_OF_ONE(pexp)
ULPGATE_OF_ONE(pexpm1)
ULPGATE_OF_ONE(plog)
ULPGATE_OF_ONE(plog1p)
ULPGATE_SCALAR(ULPGATE_LANES, psqrt, bf16, 1, psqrt(x))

#define ULPGATE_MATH(op, flag) ULPGATE_REALS(ULPGATE_IF_ADVERTISED, op, flag, 1, op(x))
ULPGATE_MATH(preciprocal, HasReciprocal)
ULPGATE_MATH(pcbrt, HasCbrt)
ULPGATE_MATH(pexp2, HasExp)
ULPGATE_MATH(plog2, HasLog)
ULPGATE_MATH(plog10, HasLog10)
ULPGATE_MATH(psin, HasSin)
ULPGATE_MATH(pcos, HasCos)
ULPGATE_MATH(ptan, HasTan)
ULPGATE_MATH(pasin, HasASin)
ULPGATE_MATH(pacos, HasACos)
ULPGATE_MATH(patan, HasATan)
ULPGATE_MATH(psinh, HasSinh)
ULPGATE_MATH(pcosh, HasCosh)
ULPGATE_MATH(ptanh, HasTanh)
ULPGATE_MATH(pasinh, HasASinh)
ULPGATE_MATH(pacosh, HasACosh)
ULPGATE_MATH(patanh, HasATanh)
ULPGATE_REALS(ULPGATE_IF_ADVERTISED, ppow, HasPow, 2, generic_pow(x, y))

#if defined(ULPGATE_TRIAL) && defined(__NVCC__)
static_assert(sizeof(char) == 0, "end of trial");  // nvcc has no other way to stop before it makes code
#endif

}  // namespace ulpgate::kernels::packet::rows
