// Floating point in integers, for rounding modes and formats that a device lacks.
//
// An operation yields a __cw_exact, and __cw_round turns that into the bits of any format. No step depends on
// the compiler's floating-point options, and float never needs double.

enum __cw_rounding {
    __cw_to_nearest,
    __cw_toward_zero,
    __cw_upward,
    __cw_downward,
};

template <int Precision, int ExponentBits> struct __cw_binary {
    static constexpr int precision = Precision;
    static constexpr int width = Precision + ExponentBits;
    static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
    static constexpr unsigned long long infinity = ((1ull << ExponentBits) - 1) << (Precision - 1);
};

template <class T> struct __cw_format;
template <> struct __cw_format<float> : __cw_binary<24, 8> {
    typedef unsigned Bits;
    static constexpr float smallest_normal = 0x1p-126f;
};
template <> struct __cw_format<double> : __cw_binary<53, 11> {
    typedef unsigned long long Bits;
    static constexpr double smallest_normal = 0x1p-1022;
};

// The number digits * 2^exponent. If bits were lost on the way, the lowest digit is set.
struct __cw_exact {
    unsigned long long digits;
    int exponent;
    bool is_negative;
};

// Shifts right, and sets the lowest bit if any that fall off were set.
__device__ unsigned long long __cw_shift_sticky(unsigned long long digits, int count)
{
    if (count >= 64)
        return digits != 0;
    return digits >> count | ((digits & ((1ull << count) - 1)) != 0);
}

// Moves the leading digit of a non-zero number to bit 62.
__device__ __cw_exact __cw_normalize(__cw_exact x)
{
    int shift = __clzll((long long)x.digits) - 1;
    x.digits = shift < 0 ? __cw_shift_sticky(x.digits, 1) : x.digits << shift;
    x.exponent -= shift;
    return x;
}

// x is finite.
template <class T> __device__ __cw_exact __cw_unpack(T x)
{
    if constexpr (__cw_is_integer<T>) {
        return __cw_normalize({x < 0 ? 0 - (unsigned long long)x : (unsigned long long)x, 0, x < 0});
    } else {
        typedef __cw_format<T> Format;
        const int fraction_bits = Format::precision - 1;
        unsigned long long bits = __cw_bit_cast<typename Format::Bits>(x), leading = 1ull << fraction_bits;
        int field = (int)((bits & Format::infinity) >> fraction_bits);
        return __cw_normalize({(bits & (leading - 1)) | (field ? leading : 0),
                               max(field, 1) - Format::bias - fraction_bits,
                               bits >> (Format::width - 1) != 0});
    }
}

template <class Format> __device__ unsigned long long __cw_round(__cw_exact x, __cw_rounding mode)
{
    unsigned long long sign = (unsigned long long)x.is_negative << (Format::width - 1);
    if (x.digits == 0)
        return sign;
    x = __cw_normalize(x);
    int field = x.exponent + 62 + Format::bias;

    // Two bits stay below the last place: its half, and whether anything lies beneath that.
    unsigned long long kept = __cw_shift_sticky(x.digits, 61 - Format::precision + max(1 - field, 0));
    bool is_away = mode == (x.is_negative ? __cw_downward : __cw_upward);
    kept += mode == __cw_to_nearest ? 1 + (kept >> 2 & 1) : is_away ? 3 : 0;

    // The leading digit adds one to the exponent field, and so does a carry.
    unsigned long long below = min(max(field - 1, 0), 2 * Format::bias);
    unsigned long long limit = Format::infinity - (mode == __cw_to_nearest || is_away ? 0 : 1);
    return sign | min((below << (Format::precision - 1)) + (kept >> 2), limit);
}

template <class T> __device__ T __cw_round_to(__cw_exact x, __cw_rounding mode)
{
    return __cw_bit_cast<T>((typename __cw_format<T>::Bits)__cw_round<__cw_format<T>>(x, mode));
}

// A number like __cw_exact with 128 digits.
struct __cw_wide {
    unsigned long long high, low;
    int exponent;
    bool is_negative;
};

__device__ __cw_wide __cw_align(__cw_wide x, int exponent)
{
    int count = exponent - x.exponent;
    if (count >= 64) {
        x.low = __cw_shift_sticky(x.high, count - 64) | (x.low != 0);
        x.high = 0;
    } else if (count > 0) {
        x.low = x.high << (64 - count) | __cw_shift_sticky(x.low, count);
        x.high >>= count;
    }
    x.exponent = exponent;
    return x;
}

__device__ __cw_wide __cw_wide_sum(__cw_wide a, __cw_wide b)
{
    int exponent = max(a.exponent, b.exponent);
    a = __cw_align(a, exponent);
    b = __cw_align(b, exponent);
    if (a.is_negative == b.is_negative)
        return {a.high + b.high + (a.low + b.low < a.low), a.low + b.low, exponent, a.is_negative};
    if (a.high < b.high || (a.high == b.high && a.low < b.low))
        return {b.high - a.high - (b.low < a.low), b.low - a.low, exponent, b.is_negative};
    return {a.high - b.high - (a.low < b.low), a.low - b.low, exponent, a.is_negative};
}

// a * b + c, for normalised operands or zeros.
__device__ __cw_exact __cw_exact_fma(__cw_exact a, __cw_exact b, __cw_exact c, __cw_rounding mode)
{
    __cw_wide sum = {__umul64hi(a.digits, b.digits), a.digits * b.digits, a.exponent + b.exponent,
                     a.is_negative != b.is_negative};
    bool signs_differ = sum.is_negative != c.is_negative;
    if (c.digits != 0) {
        if (sum.high == 0)
            return c;
        sum = __cw_wide_sum(sum, {c.digits >> 1, 0, c.exponent - 63, c.is_negative});
    }
    if (sum.high == 0 && sum.low == 0)
        return {0, 0, signs_differ ? mode == __cw_downward : c.is_negative};
    sum = __cw_align(sum, sum.exponent + 64 - __clzll((long long)sum.high));
    return {sum.low, sum.exponent, sum.is_negative};
}

__device__ __cw_exact __cw_exact_quotient(__cw_exact a, __cw_exact b, int precision)
{
    unsigned long long quotient = 0, rest = a.digits;
    for (int i = 0; i < precision + 3; i++) {
        bool fits = rest >= b.digits;
        quotient = quotient << 1 | fits;
        rest = (fits ? rest - b.digits : rest) << 1;
    }
    return {quotient | (rest != 0), a.exponent - b.exponent - (precision + 2),
            a.is_negative != b.is_negative};
}

// The schoolbook method, which brings down two digits for each digit of the root.
__device__ __cw_exact __cw_exact_root(__cw_exact x, int precision)
{
    int odd = x.exponent & 1;
    unsigned long long digits = x.digits << odd, root = 0, rest = 0;
    for (int i = 0; i < precision + 2; i++) {
        rest = rest << 2 | digits >> 62;
        digits <<= 2;
        bool fits = rest > root << 2;
        rest -= fits ? (root << 2) + 1 : 0;
        root = root << 1 | fits;
    }
    return {root | (rest != 0 || digits != 0), (x.exponent - odd) / 2 + 30 - precision, false};
}

// With an infinite or NaN operand nothing is rounded, so the device's own operation serves.
template <class T> __device__ T __cw_rounded_fma(T a, T b, T c, __cw_rounding mode)
{
    if (!isfinite(a) || !isfinite(b))
        return a * b + c;
    if (!isfinite(c))
        return c;
    return __cw_round_to<T>(__cw_exact_fma(__cw_unpack(a), __cw_unpack(b), __cw_unpack(c), mode), mode);
}

// Adds the zero that changes no sign in this mode.
template <class T> __device__ T __cw_rounded_product(T a, T b, __cw_rounding mode)
{
    return __cw_rounded_fma(a, b, mode == __cw_downward ? (T)0 : -(T)0, mode);
}

template <class T> __device__ T __cw_rounded_quotient(T a, T b, __cw_rounding mode)
{
    if (!isfinite(a) || !isfinite(b) || b == 0)
        return a / b;
    return __cw_round_to<T>(__cw_exact_quotient(__cw_unpack(a), __cw_unpack(b), __cw_format<T>::precision),
                            mode);
}

template <class T> __device__ T __cw_rounded_root(T x, __cw_rounding mode)
{
    if (!isfinite(x) || x <= 0)
        return sqrt(x);
    return __cw_round_to<T>(__cw_exact_root(__cw_unpack(x), __cw_format<T>::precision), mode);
}

// The root of a quotient that has over twice a float's digits rounds as the root of the true one does.
__device__ float __cw_rounded_reciprocal_root(float x)
{
    if (!isfinite(x) || x <= 0)
        return 1 / sqrt(x);
    __cw_exact reciprocal = __cw_normalize(__cw_exact_quotient(__cw_unpack(1), __cw_unpack(x), 58));
    return __cw_round_to<float>(__cw_exact_root(reciprocal, 24), __cw_to_nearest);
}
