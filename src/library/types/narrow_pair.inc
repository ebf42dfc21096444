// PAIR, which holds two SCALARs, and its functions. This continues narrow_scalar.inc.
#define PAIR_RAW JOIN(PAIR, _raw, )
#define MAKE NAMED(make_, 2)

struct alignas(4) PAIR_RAW {
    unsigned short x, y;
};

struct alignas(4) PAIR {
    SCALAR x, y;

    PAIR() = default;
    __device__ constexpr PAIR(const SCALAR &x, const SCALAR &y) : x(x), y(y) {}
    __device__ PAIR(const PAIR_RAW &raw) : x(FROM_BITS(raw.x)), y(FROM_BITS(raw.y)) {}
    RETURNING(, operator PAIR_RAW, () const, PAIR_RAW{x.bits, y.bits})

    OPERATORS(PAIR, 2, __h2div, __hb, NAMED(__float2, 2_rn)(1.0f))
};

__device__ PAIR MAKE(SCALAR x, SCALAR y)
{
    PAIR pair;
    pair.x = x;
    pair.y = y;
    return pair;
}

RETURNING(PAIR, NAMED(__halves2, 2), (SCALAR x, SCALAR y), MAKE(x, y))
RETURNING(PAIR, JOIN(NAMED(__, 2), STEM, 2), (SCALAR x), MAKE(x, x))
RETURNING(PAIR, NAMED(__floats2, 2_rn), (float x, float y), MAKE(NARROW(x), NARROW(y)))
RETURNING(PAIR, NAMED(__float2, 2_rn), (float x), MAKE(NARROW(x), NARROW(x)))
RETURNING(PAIR, NAMED(__float22, 2_rn), (float2 a), MAKE(NARROW(a.x), NARROW(a.y)))
RETURNING(float2, NAMED(__, 22float2), (PAIR a), make_float2(WIDEN(a.x), WIDEN(a.y)))
RETURNING(PAIR, __lowhigh2highlow, (PAIR a), MAKE(a.y, a.x))

#define ELEMENT(side, field)                                                 \
    RETURNING(float, __##side##2float, (PAIR a), WIDEN(a.field))             \
    RETURNING(SCALAR, NAMED(__##side##2, ), (PAIR a), a.field)               \
    RETURNING(PAIR, NAMED(__##side##2, 2), (PAIR a), MAKE(a.field, a.field)) \
    RETURNING(PAIR, NAMED(__##side##s2, 2), (PAIR a, PAIR b), MAKE(a.field, b.field))

ELEMENT(low, x)
ELEMENT(high, y)

#define OF_ONE(name, scalar) RETURNING(PAIR, name, (PAIR a), MAKE(scalar(a.x), scalar(a.y)))
#define OF_TWO(name, scalar) RETURNING(PAIR, name, (PAIR a, PAIR b), MAKE(scalar(a.x, b.x), scalar(a.y, b.y)))
#define OF_THREE(name, scalar) \
    RETURNING(PAIR, name, (PAIR a, PAIR b, PAIR c), MAKE(scalar(a.x, b.x, c.x), scalar(a.y, b.y, c.y)))

#define PAIR_OPERATION(name)      \
    OF_TWO(name##2, name)         \
    OF_TWO(name##2_rn, name##_rn) \
    OF_TWO(name##2_sat, name##_sat)

PAIR_OPERATION(__hadd)
PAIR_OPERATION(__hsub)
PAIR_OPERATION(__hmul)
OF_TWO(__h2div, __hdiv)
OF_TWO(__hmin2, __hmin)
OF_TWO(__hmax2, __hmax)
OF_TWO(__hmin2_nan, __hmin_nan)
OF_TWO(__hmax2_nan, __hmax_nan)
OF_ONE(__hneg2, __hneg)
OF_ONE(__habs2, __habs)
OF_THREE(__hfma2, __hfma)
OF_THREE(__hfma2_sat, __hfma_sat)
OF_THREE(__hfma2_relu, __hfma_relu)

#define PAIR_MATH(name, function) OF_ONE(h2##name, h##name)
EACH_MATH(PAIR_MATH)

// a * b + c, as complex numbers.
RETURNING(PAIR, __hcmadd, (PAIR a, PAIR b, PAIR c),
          __hfma2(MAKE(__hneg(a.y), a.y), __lowhigh2highlow(b), __hfma2(MAKE(a.x, a.x), b, c)))

RETURNING(PAIR, __hisnan2, (PAIR a), NAMED(__floats2, 2_rn)(__hisnan(a.x), __hisnan(a.y)))

// A comparison's answer as ones and zeros, as masks, and for both elements together.
#define PAIR_TEST(name)                                                                      \
    RETURNING(PAIR, __h##name##2, (PAIR a, PAIR b),                                          \
              NAMED(__floats2, 2_rn)(__h##name(a.x, b.x), __h##name(a.y, b.y)))              \
    RETURNING(unsigned, __h##name##2_mask, (PAIR a, PAIR b),                                 \
              (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0)) \
    RETURNING(bool, __hb##name##2, (PAIR a, PAIR b), __h##name(a.x, b.x) && __h##name(a.y, b.y))

#define PAIR_ORDER(name) PAIR_TEST(name) PAIR_TEST(name##u)
PAIR_ORDER(eq)
PAIR_ORDER(ne)
PAIR_ORDER(lt)
PAIR_ORDER(le)
PAIR_ORDER(gt)
PAIR_ORDER(ge)

ATOMIC_ADD(PAIR, unsigned)
