// The functions of a 16-bit float type that the toolkit defines only for the device.
#pragma once

#define SIM_NARROW(T, from_double)                                                                         \
    inline T __hfma(T a, T b, T c) { return from_double(fma((double)(float)a, (float)b, (float)c)); }      \
    inline T hsqrt(T x) { return T(sqrtf(x)); }                                                            \
    inline T hrsqrt(T x) { return T(rsqrtf(x)); }                                                          \
    inline T hrcp(T x) { return T(1 / (float)x); }                                                         \
    inline T hexp(T x) { return T(expf(x)); }                                                              \
    inline T hlog(T x) { return T(logf(x)); }                                                              \
    inline T hsin(T x) { return T(sinf(x)); }                                                              \
    inline T hcos(T x) { return T(cosf(x)); }                                                              \
    inline T hfloor(T x) { return T(floorf(x)); }                                                          \
    inline T hceil(T x) { return T(ceilf(x)); }                                                            \
    inline T htrunc(T x) { return T(truncf(x)); }                                                          \
    inline T hrint(T x) { return T(rintf(x)); }                                                            \
    inline T##2 __hfma2(T##2 a, T##2 b, T##2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; } \
    SIM_ATOMIC(T, atomicAdd, old + value)                                                                  \
    SIM_ATOMIC(T##2, atomicAdd, old + value)

#define SIM_NARROW_TO(prefix, T, name, Integer)                                 \
    inline Integer prefix##2##name##_rn(T x) { return __float2##name##_rn(x); } \
    inline Integer prefix##2##name##_ru(T x) { return __float2##name##_ru(x); } \
    inline Integer prefix##2##name##_rd(T x) { return __float2##name##_rd(x); }
