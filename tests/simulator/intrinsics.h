// CUDA's scalar intrinsics, after the CUDA Math API. The processor's rounding modes do the directed rounding.
#pragma once

#include "common.h"

#include <cfenv>

#define SIM_ORDERED(Result, A, B)                                                         \
    inline Result min(A a, B b) { return (Result)a < (Result)b ? (Result)a : (Result)b; } \
    inline Result max(A a, B b) { return (Result)a > (Result)b ? (Result)a : (Result)b; }
#define SIM_MIXED_SIGNS(T)                          \
    SIM_ORDERED(unsigned T, unsigned T, unsigned T) \
    SIM_ORDERED(unsigned T, T, unsigned T)          \
    SIM_ORDERED(unsigned T, unsigned T, T)

SIM_MIXED_SIGNS(int)
SIM_MIXED_SIGNS(long)
SIM_MIXED_SIGNS(long long)
SIM_ORDERED(long, long, long)
SIM_ORDERED(long long, long long, long long)
inline double min(float a, double b) { return fmin(a, b); }
inline double min(double a, float b) { return fmin(a, b); }
inline double max(float a, double b) { return fmax(a, b); }
inline double max(double a, float b) { return fmax(a, b); }
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

SIM_ATOMIC(long long, atomicMin, min(old, value))
SIM_ATOMIC(long long, atomicMax, max(old, value))
SIM_COMPARE_AND_SWAP(unsigned short, atomicCAS)

inline float __fdividef(float x, float y) { return x / y; }
inline float fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return x > 0 ? fminf(x, 1) : 0; }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
inline void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }

#define SIM_FOR_FLOAT(name) \
    inline float name(float x) { return name##f(x); }
SIM_FOR_FLOAT(rsqrt)
SIM_FOR_FLOAT(rcbrt)
SIM_FOR_FLOAT(sinpi)
SIM_FOR_FLOAT(cospi)
SIM_FOR_FLOAT(erfinv)
SIM_FOR_FLOAT(erfcinv)
SIM_FOR_FLOAT(erfcx)
SIM_FOR_FLOAT(normcdf)
SIM_FOR_FLOAT(normcdfinv)

namespace sim
{

struct Rounding {
    explicit Rounding(int mode) { fesetround(mode); }
    ~Rounding() { fesetround(FE_TONEAREST); }
};

// NaN becomes 0 from float to 32 bits, and otherwise the top bit alone.
template <class Integer, class T> Integer saturate(T x)
{
    if (x != x)
        return sizeof(T) == 4 && sizeof(Integer) == 4 ? 0 : (Integer)(1ull << (8 * sizeof(Integer) - 1));
    return (Integer)x; // saturates, by a compiler flag
}

} // namespace sim

#define SIM_ROUNDED(T, name, parameters, mode, value) \
    inline T name parameters                          \
    {                                                 \
        sim::Rounding rounding(mode);                 \
        volatile T result = (T)(value);               \
        return result;                                \
    }
#define SIM_EACH_ROUNDING(T, name, parameters, value)           \
    SIM_ROUNDED(T, name##_rn, parameters, FE_TONEAREST, value)  \
    SIM_ROUNDED(T, name##_rz, parameters, FE_TOWARDZERO, value) \
    SIM_ROUNDED(T, name##_ru, parameters, FE_UPWARD, value)     \
    SIM_ROUNDED(T, name##_rd, parameters, FE_DOWNWARD, value)
#define SIM_ARITHMETIC(T, prefix, fused)                    \
    SIM_EACH_ROUNDING(T, prefix##add, (T a, T b), a + b)    \
    SIM_EACH_ROUNDING(T, prefix##sub, (T a, T b), a - b)    \
    SIM_EACH_ROUNDING(T, prefix##mul, (T a, T b), a *b)     \
    SIM_EACH_ROUNDING(T, prefix##div, (T a, T b), a / b)    \
    SIM_EACH_ROUNDING(T, prefix##rcp, (T x), 1 / x)         \
    SIM_EACH_ROUNDING(T, prefix##sqrt, (T x), std::sqrt(x)) \
    SIM_EACH_ROUNDING(T, fused, (T a, T b, T c), std::fma(a, b, c))
#define SIM_CONVERSIONS(T, name, Integer)                                                        \
    SIM_EACH_ROUNDING(Integer, __##T##2##name, (T x), sim::saturate<Integer>(std::nearbyint(x))) \
    SIM_EACH_ROUNDING(T, __##name##2##T, (Integer x), (long double)x)
#define SIM_ALL_CONVERSIONS(T)         \
    SIM_CONVERSIONS(T, int, int)       \
    SIM_CONVERSIONS(T, uint, unsigned) \
    SIM_CONVERSIONS(T, ll, long long)  \
    SIM_CONVERSIONS(T, ull, unsigned long long)

SIM_ARITHMETIC(float, __f, __fmaf)
SIM_ARITHMETIC(double, __d, __fma)
SIM_ALL_CONVERSIONS(float)
SIM_ALL_CONVERSIONS(double)
SIM_EACH_ROUNDING(float, __double2float, (double x), x)

inline int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return (int)__double_as_longlong(x); }
inline double __hiloint2double(int high, int low)
{
    return sim::bits<double>((uint64_t)high << 32 | (unsigned)low);
}

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
inline int __mul24(int a, int b) { return (int)((long)(a << 8 >> 8) * (b << 8 >> 8)); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mulhi(int a, int b) { return (int)((long)a * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned)((uint64_t)a * b >> 32); }
inline long long __mul64hi(long long a, long long b) { return (long long)((__int128)a * b >> 64); }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b)
{
    return (unsigned __int128)a * b >> 64;
}
inline int __hadd(int a, int b) { return (int)(((long)a + b) >> 1); }
inline int __rhadd(int a, int b) { return (int)(((long)a + b + 1) >> 1); }
inline unsigned __uhadd(unsigned a, unsigned b) { return (unsigned)(((long)a + b) >> 1); }
inline unsigned __urhadd(unsigned a, unsigned b) { return (unsigned)(((long)a + b + 1) >> 1); }
inline unsigned __sad(int a, int b, unsigned sum) { return sum + (unsigned)labs((long)a - b); }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (unsigned)labs((long)a - b); }

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift)
{
    return ((uint64_t)high << 32 | low) << min(shift, 32) >> 32;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift)
{
    return ((uint64_t)high << 32 | low) >> min(shift, 32);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift)
{
    return __funnelshift_lc(low, high, shift & 31);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)
{
    return __funnelshift_rc(low, high, shift & 31);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
{
    unsigned words[] = {low, high};
    unsigned char chosen[4];
    for (int i = 0; i < 4; i++)
        chosen[i] = ((unsigned char *)words)[selector >> 4 * i & 7];
    return *(unsigned *)chosen;
}

#define SIM_DOT(T, Bytes)                                                                                    \
    inline T __dp4a(Bytes a, Bytes b, T sum) { return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; } \
    inline T __dp4a(T a, T b, T sum) { return __dp4a(sim::bits<Bytes>(a), sim::bits<Bytes>(b), sum); }
SIM_DOT(int, char4)
SIM_DOT(unsigned, uchar4)

#define SIM_LOAD(name) \
    template <class T> T name(const T *address) { return *address; }
#define SIM_STORE(name) \
    template <class T> void name(T *address, std::decay_t<T> value) { *address = value; }
SIM_LOAD(__ldg)
SIM_LOAD(__ldca)
SIM_LOAD(__ldcg)
SIM_LOAD(__ldcs)
SIM_LOAD(__ldlu)
SIM_LOAD(__ldcv)
SIM_STORE(__stwb)
SIM_STORE(__stcg)
SIM_STORE(__stcs)
SIM_STORE(__stwt)
