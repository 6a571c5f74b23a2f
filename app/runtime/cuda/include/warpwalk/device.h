// What device code can call. The maths library, the intrinsics and threadIdx come from headers
// that clang itself ships; this file supplies what those expect from the CUDA Toolkit.
#pragma once

// The order matters: device overloads must be declared before the standard library's.
// clang-format off
#include "no_float128.h"
#include <__clang_cuda_math_forward_declares.h>
#include <cmath>
#include <cstdlib>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "vector_types.h"
typedef unsigned cuuint32_t;
typedef unsigned long cuuint64_t;
#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

extern "C" {
__device__ int vprintf(const char*, const char*);
__device__ int printf(const char*, ...);
__device__ void* malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void*) __attribute__((nothrow));
__device__ void __assertfail(const char*, const char*, unsigned, const char*, size_t);
__WARPWALK_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
    __assertfail(condition, file, line, function, 1);
}
}

#define __WARPWALK_SPACE(Name, name, test, number)                                           \
    __WARPWALK_DEVICE unsigned __is##Name(const void* p) { return __nvvm_isspacep_##test(p); } \
    __WARPWALK_DEVICE size_t __cvta_generic_to_##name(const void* p) {                       \
        return (size_t)(void __attribute__((address_space(number)))*)p;                      \
    }
__WARPWALK_SPACE(Global, global, global, 1)
__WARPWALK_SPACE(Shared, shared, shared, 3)
__WARPWALK_SPACE(Constant, constant, const, 4)
__WARPWALK_SPACE(Local, local, local, 5)
#undef __WARPWALK_SPACE

#include <__clang_cuda_cmath.h>
#include <__clang_cuda_intrinsics.h>
#include <__clang_cuda_complex_builtins.h>
#include <new>

#include "atomics.h"
#include "overloads.h"
// clang-format on

namespace std {
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std

#define __WARPWALK_INDEX(variable)                                                               \
    __device__ inline __cuda_builtin_##variable##_t::operator dim3() const { return {x, y, z}; } \
    __device__ inline __cuda_builtin_##variable##_t::operator uint3() const { return {x, y, z}; }
__WARPWALK_INDEX(threadIdx)
__WARPWALK_INDEX(blockIdx)
__WARPWALK_INDEX(blockDim)
__WARPWALK_INDEX(gridDim)
#undef __WARPWALK_INDEX

// Older textbooks use the forms without a mask, which act on whichever lanes are there.
#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)
#define __ballot(predicate) __ballot_sync(__activemask(), predicate)
#define __any(predicate) __any_sync(__activemask(), predicate)
#define __all(predicate) __all_sync(__activemask(), predicate)

__WARPWALK_DEVICE void __nanosleep(unsigned nanoseconds) {
    asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}

// Loads and stores with a hint for the caches, which the simulator does not model.
#define __WARPWALK_LOAD(name)             \
    template <class T>                    \
    __device__ T name(const T* address) { \
        return *address;                  \
    }
#define __WARPWALK_STORE(name)                  \
    template <class T>                          \
    __device__ void name(T* address, T value) { \
        *address = value;                       \
    }
__WARPWALK_LOAD(__ldca)
__WARPWALK_LOAD(__ldcg)
__WARPWALK_LOAD(__ldcs)
__WARPWALK_LOAD(__ldlu)
__WARPWALK_STORE(__stwb)
__WARPWALK_STORE(__stcg)
__WARPWALK_STORE(__stcs)
__WARPWALK_STORE(__stwt)
#undef __WARPWALK_STORE
#undef __WARPWALK_LOAD

#define __WARPWALK_DOT(T, Bytes, type)                                              \
    __WARPWALK_DEVICE T __dp4a(T a, T b, T sum) {                                   \
        asm("dp4a." type "." type " %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b)); \
        return sum;                                                                 \
    }                                                                               \
    __WARPWALK_DEVICE T __dp4a(Bytes a, Bytes b, T sum) {                           \
        return __dp4a(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum);     \
    }
__WARPWALK_DOT(int, char4, "s32")
__WARPWALK_DOT(unsigned, uchar4, "u32")
#undef __WARPWALK_DOT

// clang declares these overloads and leaves their bodies to the toolkit.
#define __WARPWALK_UNARY(R, name) \
    __WARPWALK_DEVICE R name(float x) { return name##f(x); }
#define __WARPWALK_BINARY(name, Y) \
    __WARPWALK_DEVICE float name(float x, Y y) { return name##f(x, y); }
__WARPWALK_UNARY(float, acosh)
__WARPWALK_UNARY(float, asinh)
__WARPWALK_UNARY(float, atanh)
__WARPWALK_UNARY(float, cbrt)
__WARPWALK_UNARY(float, erf)
__WARPWALK_UNARY(float, erfc)
__WARPWALK_UNARY(float, exp2)
__WARPWALK_UNARY(float, expm1)
__WARPWALK_UNARY(float, lgamma)
__WARPWALK_UNARY(float, log1p)
__WARPWALK_UNARY(float, log2)
__WARPWALK_UNARY(float, logb)
__WARPWALK_UNARY(float, nearbyint)
__WARPWALK_UNARY(float, rint)
__WARPWALK_UNARY(float, round)
__WARPWALK_UNARY(float, tgamma)
__WARPWALK_UNARY(float, trunc)
__WARPWALK_UNARY(int, ilogb)
__WARPWALK_UNARY(long, lrint)
__WARPWALK_UNARY(long, lround)
__WARPWALK_UNARY(long long, llrint)
__WARPWALK_UNARY(long long, llround)
__WARPWALK_BINARY(copysign, float)
__WARPWALK_BINARY(fdim, float)
__WARPWALK_BINARY(fmax, float)
__WARPWALK_BINARY(fmin, float)
__WARPWALK_BINARY(hypot, float)
__WARPWALK_BINARY(nextafter, float)
__WARPWALK_BINARY(remainder, float)
__WARPWALK_BINARY(scalbn, int)
__WARPWALK_BINARY(scalbln, long)
#undef __WARPWALK_BINARY
#undef __WARPWALK_UNARY
__WARPWALK_DEVICE float fma(float x, float y, float z) { return fmaf(x, y, z); }
__WARPWALK_DEVICE float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }
__WARPWALK_DEVICE void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
__WARPWALK_DEVICE double nan(const char*) { return __builtin_nan(""); }
__WARPWALK_DEVICE float nanf(const char*) { return __builtin_nanf(""); }

/// Shared memory of a type with a constructor, which nvcc does not run either.
template <class T>
union __warpwalk_unconstructed {
    T value;
    __device__ __warpwalk_unconstructed() {}
    __device__ ~__warpwalk_unconstructed() {}
};
