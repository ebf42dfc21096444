// Bessel functions of whole orders, in float or double. Small arguments use series and recurrences, and large
// ones Hankel's expansions.

// From here on the expansions reach full precision before they diverge.
template <class T> constexpr T __cw_hankel_limit = sizeof(T) == 4 ? 9 : 19;

// The ratio between terms k and k - 1 of the expansions.
template <class T> __device__ T __cw_hankel_ratio(int order, int k, T x)
{
    return (T)(4 * order * order - (2 * k - 1) * (2 * k - 1)) / (T)(8 * k) / x;
}

// J, or Y, of order 0 or 1 for a large x.
template <class T> __device__ T __cw_hankel(int order, T x, bool is_second_kind)
{
    if (isinf(x))
        return 0;
    T term = 1, even = 0, odd = 0;
    for (int k = 1; k < 2 * __cw_hankel_limit<T>; k += 2) {
        term *= __cw_hankel_ratio(order, k, x);
        odd += term;
        term *= -__cw_hankel_ratio(order, k + 1, x);
        even += term;
    }
    // The phase is x less an odd number of eighth turns; subtracting that from x would round.
    T sum = sin(x) + cos(x), difference = sin(x) - cos(x);
    T cosine = order == 0 ? sum : difference, sine = order == 0 ? difference : -sum;
    T wave = is_second_kind ? sine + (even * sine + odd * cosine) : cosine + (even * cosine - odd * sine);
    return wave / (__cw_root_pi<T> * sqrt(x));
}

template <class T> struct __cw_bessel_sums {
    T j;           // J of the order asked for
    T even_series; // the sum of (-1)^k J(2k) / k
    T odd_series;  // the sum of (-1)^k (2k + 1) J(2k + 1) / (k (k + 1))
};

// Miller's method for x >= 1: recurs downwards from an order where J is negligible, and then scales by
// J(0) + 2 J(2) + 2 J(4) + ... = 1.
template <class T> __device__ __cw_bessel_sums<T> __cw_miller(int order, T x)
{
    int top = max(order, (int)x);
    T above = 0, j = 1, total = 0;
    __cw_bessel_sums<T> sums = {0, 0, 0};
    for (int n = top + 4 + (int)sqrt((T)(10 * sizeof(T)) * (top + 2)); n > 0; n--) {
        int k = n / 2;
        T signed_j = k & 1 ? -j : j;
        if (n % 2 == 0) {
            total += 2 * j;
            sums.even_series += signed_j / k;
        } else if (k > 0) {
            sums.odd_series += signed_j * n / ((T)k * (k + 1));
        }
        T below = 2 * n * j / x - above;
        above = j;
        j = below;
        if (n - 1 == order)
            sums.j = j;
        if (fabs(j) > (T)0x1p40) {
            const T shrink = (T)0x1p-40;
            sums = {sums.j * shrink, sums.even_series * shrink, sums.odd_series * shrink};
            above *= shrink;
            j *= shrink;
            total *= shrink;
        }
    }
    total += j;
    return {sums.j / total, sums.even_series / total, sums.odd_series / total};
}

// The power series of I, or of J if `sign` is -1.
template <class T> __device__ T __cw_bessel_series(int order, T x, T sign)
{
    T half = x / 2, sum = 1;
    for (int k = 5 + (int)sizeof(T) + (int)(3 * half); k > 0; k--)
        sum = fma(sum * half / k * half, sign / (k + order), (T)1);
    for (int k = 1; k <= order && sum != 0; k++)
        sum *= half / k;
    return sum;
}

// Raises the order from 0 and 1, which is stable for Y, and for J while the order stays below x.
template <class T> __device__ T __cw_recur_upwards(int order, T x, T below, T value)
{
    for (int n = 1; n < order && !isinf(value); n++) {
        T above = 2 * (T)n * value / x - below;
        below = value;
        value = above;
    }
    return order == 0 ? below : value;
}

template <class T> __device__ T __cw_bessel_j(int order, T x)
{
    if (order < 0 || isnan(x))
        return nanf("");
    T size = fabs(x), value;
    if (size < 2)
        value = __cw_bessel_series(order, size, (T)-1);
    else if (size < __cw_hankel_limit<T> || size < order)
        value = __cw_miller(order, size).j;
    else if (order < 2)
        value = __cw_hankel(order, size, false);
    else
        value = __cw_recur_upwards(order, size, __cw_hankel(0, size, false), __cw_hankel(1, size, false));
    return order & 1 && signbit(x) ? -value : value;
}

template <class T> __device__ T __cw_bessel_y(int order, T x)
{
    if (order < 0 || !(x >= 0))
        return nanf("");
    if (x == 0)
        return -1 / fabs(x);
    if (x >= __cw_hankel_limit<T>)
        return __cw_recur_upwards(order, x, __cw_hankel(0, x, true), __cw_hankel(1, x, true));

    // Neumann's series. For a tiny x their sums vanish, and the recurrence would overflow.
    __cw_bessel_sums<T> sums = {0, 0, 0};
    if (x > (T)0x1p-30)
        sums = __cw_miller(0, x);
    T logarithm = log(x) - (T)0.11593151565841244881; // log(x / 2) plus Euler's constant
    T first = __cw_bessel_j(0, x), second = __cw_bessel_j(1, x), scale = 2 / __cw_pi<T>;
    return __cw_recur_upwards(order, x, scale * (logarithm * first - 2 * sums.even_series),
                              scale * ((logarithm - 1) * second - sums.odd_series) - scale * first / x);
}

// I of order 0 or 1.
template <class T> __device__ T __cw_bessel_i(int order, T x)
{
    T size = fabs(x), value = size;
    if (size < __cw_hankel_limit<T>) {
        value = __cw_bessel_series(order, size, (T)1);
    } else if (isfinite(size)) {
        T sum = 1;
        for (int k = (int)(2 * __cw_hankel_limit<T>); k > 0; k--)
            sum = 1 - sum * __cw_hankel_ratio(order, k, size);
        T root = exp(size / 2); // exp(size) overflows before the result does
        value = root * (sum / (T)2.50662827463100050242 / sqrt(size)) * root;
    }
    return order == 1 ? copysign(value, x) : value;
}
