#pragma once

#include "linalg/simd.hpp"

#define STRUTT_UNROLL _Pragma("GCC unroll 8")

/// Registers for kernels under STRUTT_WIDE_VECTORS. They go by reference, as their calling convention differs from one
/// clone to the next.
namespace strutt {

using Quad __attribute__((vector_size(32))) = double;
/// Only where has_octets(): GCC keeps a vector in memory if it is wider than the registers, which is many times slower.
using Octet __attribute__((vector_size(64))) = double;

inline bool has_octets() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512vl") != 0;
#else
  return false;
#endif
}

template <typename Register>
[[gnu::always_inline]] inline void load(Register& to, const double* from) {
  using Loose __attribute__((vector_size(sizeof(Register)), may_alias, aligned(8))) = double;
  to = *reinterpret_cast<const Loose*>(from);
}

[[gnu::always_inline]] inline void load(Quad& to, const float* from) { to = Quad{from[0], from[1], from[2], from[3]}; }

template <typename Register>
[[gnu::always_inline]] inline void store(double* to, const Register& from) {
  using Loose __attribute__((vector_size(sizeof(Register)), may_alias, aligned(8))) = double;
  *reinterpret_cast<Loose*>(to) = from;
}

[[gnu::always_inline]] inline double total(const Quad& x) { return (x[0] + x[2]) + (x[1] + x[3]); }

}  // namespace strutt
