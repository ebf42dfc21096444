// Intrinsics that treat a 32-bit word as four bytes or two half words.
#include "../core/macros.inc"

template <class Lane> __device__ int __cw_lane(unsigned word, int index)
{
    return (Lane)(word >> 8 * sizeof(Lane) * index);
}

template <class Lane> __device__ unsigned __cw_in_lane(int value, int index)
{
    return ((unsigned)value & ((1u << 8 * sizeof(Lane)) - 1)) << 8 * sizeof(Lane) * index;
}

template <class Lane> __device__ int __cw_clamp_to(int value)
{
    return min(max(value, (int)__cw_smallest_integer<Lane>), (int)__cw_largest_integer<Lane>);
}

#pragma cw cuda_builtin

#define OPERANDS_1 unsigned x
#define OPERANDS_2 unsigned x, unsigned y
#define OPERANDS_3 unsigned x, unsigned y, unsigned z
#define LANES_1 a = __cw_lane<Lane>(x, i)
#define LANES_2 LANES_1, b = __cw_lane<Lane>(y, i)
#define LANES_3 LANES_2, c = __cw_lane<Lane>(z, i)

// Sums `term` over the lanes, which it knows as a, b and c.
#define OVER_LANES(name, Type, operands, term)            \
    __device__ unsigned name(OPERANDS_##operands)         \
    {                                                     \
        typedef Type Lane;                                \
        unsigned result = 0;                              \
        for (int i = 0; i < 4 / (int)sizeof(Lane); i++) { \
            int LANES_##operands;                         \
            result += term;                               \
        }                                                 \
        return result;                                    \
    }

#define LANEWISE(name, Type, operands, value) OVER_LANES(name, Type, operands, __cw_in_lane<Lane>(value, i))

#define BOTH_WIDTHS(name, sign, operands, value)   \
    LANEWISE(name##2, sign short, operands, value) \
    LANEWISE(name##4, sign char, operands, value)

#define BOTH_SIGNS(name, value)            \
    BOTH_WIDTHS(name##s, signed, 2, value) \
    BOTH_WIDTHS(name##u, unsigned, 2, value)

BOTH_WIDTHS(__vabs, signed, 1, abs(a))
BOTH_WIDTHS(__vabsss, signed, 1, __cw_clamp_to<Lane>(abs(a)))
BOTH_WIDTHS(__vneg, signed, 1, -a)
BOTH_WIDTHS(__vnegss, signed, 1, __cw_clamp_to<Lane>(-a))
BOTH_WIDTHS(__vadd, signed, 2, a + b)
BOTH_WIDTHS(__vaddss, signed, 2, __cw_clamp_to<Lane>(a + b))
BOTH_WIDTHS(__vaddus, unsigned, 2, __cw_clamp_to<Lane>(a + b))
BOTH_WIDTHS(__vsub, signed, 2, a - b)
BOTH_WIDTHS(__vsubss, signed, 2, __cw_clamp_to<Lane>(a - b))
BOTH_WIDTHS(__vsubus, unsigned, 2, __cw_clamp_to<Lane>(a - b))
BOTH_WIDTHS(__vhaddu, unsigned, 2, (a + b) >> 1)
BOTH_SIGNS(__vavg, (a + b + (a + b >= 0 ? 1 : 0)) >> 1)
BOTH_SIGNS(__vabsdiff, abs(a - b))
BOTH_SIGNS(__vmin, min(a, b))
BOTH_SIGNS(__vmax, max(a, b))

OVER_LANES(__vsads2, short, 2, abs(a - b))
OVER_LANES(__vsadu2, unsigned short, 2, abs(a - b))
OVER_LANES(__vsads4, signed char, 2, abs(a - b))
OVER_LANES(__vsadu4, unsigned char, 2, abs(a - b))

#define COMPARISONS(name, yes)                           \
    BOTH_WIDTHS(name##eq, unsigned, 2, a == b ? yes : 0) \
    BOTH_WIDTHS(name##ne, unsigned, 2, a != b ? yes : 0) \
    BOTH_SIGNS(name##lt, a < b ? yes : 0)                \
    BOTH_SIGNS(name##le, a <= b ? yes : 0)               \
    BOTH_SIGNS(name##gt, a > b ? yes : 0)                \
    BOTH_SIGNS(name##ge, a >= b ? yes : 0)

COMPARISONS(__vcmp, -1)
COMPARISONS(__vset, 1)

// The dynamic-programming instructions. Their sums wrap.
#define WHOLE_WORD(T, name, value)   \
    __device__ T name(T a, T b, T c) \
    {                                \
        typedef T Lane;              \
        return value;                \
    }

#define THREE_WAY(name, value)                           \
    WHOLE_WORD(int, name##_s32, value)                   \
    WHOLE_WORD(int, name##_s32_relu, max(value, 0))      \
    WHOLE_WORD(unsigned, name##_u32, value)              \
    LANEWISE(name##_s16x2, short, 3, value)              \
    LANEWISE(name##_s16x2_relu, short, 3, max(value, 0)) \
    LANEWISE(name##_u16x2, unsigned short, 3, value)

#define WITH_PREDICATE(T, Half, name, sign, comparison)                                         \
    __device__ T __vib##name##_##sign##32(T a, T b, bool *is_first)                             \
    {                                                                                           \
        *is_first = a comparison b;                                                             \
        return name(a, b);                                                                      \
    }                                                                                           \
    __device__ unsigned __vib##name##_##sign##16x2(unsigned x, unsigned y, bool *is_high_first, \
                                                   bool *is_low_first)                          \
    {                                                                                           \
        *is_high_first = __cw_lane<Half>(x, 1) comparison __cw_lane<Half>(y, 1);                \
        *is_low_first = __cw_lane<Half>(x, 0) comparison __cw_lane<Half>(y, 0);                 \
        return __v##name##sign##2(x, y);                                                        \
    }

#define DYNAMIC_PROGRAMMING(name, comparison)                            \
    THREE_WAY(__vi##name##3, name(name(a, b), c))                        \
    THREE_WAY(__viadd##name, name((Lane)((unsigned)a + (unsigned)b), c)) \
    LANEWISE(__vi##name##_s16x2_relu, short, 2, max(name(a, b), 0))      \
    WITH_PREDICATE(int, short, name, s, comparison)                      \
    WITH_PREDICATE(unsigned, unsigned short, name, u, comparison)        \
    __device__ int __vi##name##_s32_relu(int a, int b)                   \
    {                                                                    \
        return max(name(a, b), 0);                                       \
    }

DYNAMIC_PROGRAMMING(min, <=)
DYNAMIC_PROGRAMMING(max, >=)

// Adds to `sum` the products of a's lanes with b's bytes from `first` on.
#define DOT(name, T, Lane, Byte, first, Lanes, Bytes)                       \
    __device__ T name(T a, T b, T sum)                                      \
    {                                                                       \
        unsigned total = sum;                                               \
        for (int i = 0; i < 4 / (int)sizeof(Lane); i++)                     \
            total += __cw_lane<Lane>(a, i) * __cw_lane<Byte>(b, first + i); \
        return (T)total;                                                    \
    }                                                                       \
    __device__ T name(Lanes a, Bytes b, T sum)                              \
    {                                                                       \
        return name(__cw_bit_cast<T>(a), __cw_bit_cast<T>(b), sum);         \
    }

DOT(__dp4a, int, signed char, signed char, 0, char4, char4)
DOT(__dp4a, unsigned, unsigned char, unsigned char, 0, uchar4, uchar4)
DOT(__dp2a_lo, int, short, signed char, 0, short2, char4)
DOT(__dp2a_lo, unsigned, unsigned short, unsigned char, 0, ushort2, uchar4)
DOT(__dp2a_hi, int, short, signed char, 2, short2, char4)
DOT(__dp2a_hi, unsigned, unsigned short, unsigned char, 2, ushort2, uchar4)
