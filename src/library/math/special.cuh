// Algorithms for the functions that OpenCL or C lacks. Each computes in T, which is float or double.

template <class T> constexpr T __cw_pi = (T)3.14159265358979323846;
template <class T> constexpr T __cw_root_pi = (T)1.77245385090551602730;

// The sine of pi * (x + quarters / 2). Taking whole half turns out of x first is exact.
template <class T> __device__ T __cw_sine_of_turns(T x, int quarters)
{
    T turn = x - 2 * trunc(x / 2);
    T halves = rint(2 * turn);
    T angle = __cw_pi<T> * (turn - halves / 2);
    int quadrant = (int)halves + quarters;
    T value = quadrant & 1 ? cos(angle) : sin(angle);
    return quadrant & 2 ? 0 - value : value;
}

template <class T> __device__ T __cw_sinpi(T x)
{
    T value = __cw_sine_of_turns(x, 0);
    return value == 0 ? copysign(value, x) : value;
}

template <class T> __device__ T __cw_cospi(T x)
{
    return __cw_sine_of_turns(x, 1);
}

// A step of Newton's method makes up for the errors of cbrt and of the division.
template <class T> __device__ T __cw_rcbrt(T x)
{
    T root = 1 / cbrt(x);
    return x == 0 || isinf(x) ? root : fma(root / 3, fma(-x * root, root * root, (T)1), root);
}

// Scales by a power of two, so that no square overflows or vanishes.
template <bool IsReciprocal, class T> __device__ T __cw_norm(int count, const T *values)
{
    T largest = 0;
    for (int i = 0; i < count; i++)
        largest = fmax(largest, fabs(values[i]));
    if (isinf(largest))
        return IsReciprocal ? 0 : largest;

    int exponent;
    frexp(largest, &exponent);
    T sum = 0;
    for (int i = 0; i < count; i++) {
        T scaled = ldexp(values[i], -exponent);
        sum = fma(scaled, scaled, sum);
    }
    return IsReciprocal ? ldexp(1 / sqrt(sum), -exponent) : ldexp(sqrt(sum), exponent);
}

// exp(x * x), without the error of rounding the square.
template <class T> [[cw::no_contraction]] __device__ T __cw_exp_of_square(T x)
{
    T square = x * x, power = exp(square);
    return isinf(power) ? power : fma(power, fma(x, x, -square), power);
}

// Before erfc underflows, Laplace's continued fraction takes over.
template <class T> __device__ T __cw_erfcx(T x)
{
    if (!(x > 8))
        return __cw_exp_of_square(x) * erfc(x);
    T fraction = x;
    for (int k = sizeof(T) == 4 ? 6 : 14; k > 0; k--)
        fraction = x + (T)k / 2 / fraction;
    return 1 / __cw_root_pi<T> / fraction;
}

// In the lower tail erfc magnifies the rounding of x / sqrt(2), so that error is taken out again.
template <class T> [[cw::no_contraction]] __device__ T __cw_normcdf(T x)
{
    const T root_half = (T)0.70710678118654752440;
    const T root_half_rest = sizeof(T) == 4 ? (T)1.2101617e-8 : (T)-4.833646656726457e-17;
    T z = -x * root_half, tail = erfc(z) / 2;
    if (x > -1 || tail == 0)
        return tail;
    T error = fma(-x, root_half, -z) - x * root_half_rest;
    return fma(tail, -2 * z * error, tail);
}

// The inverse of erf for |y| <= 1/2: the start of its series, then Halley's method.
template <class T> __device__ T __cw_central_erfinv(T y)
{
    T z = y * (__cw_root_pi<T> / 2);
    T x = z * (1 + z * z * ((T)1 / 3 + z * z * ((T)7 / 30)));
    for (int i = 0; i < (sizeof(T) == 4 ? 1 : 2); i++) {
        T step = (erf(x) - y) * (__cw_root_pi<T> / 2) * exp(x * x);
        x -= step / (1 + x * step);
    }
    return y == 0 ? y : x;
}

// The inverse of erfc for y <= 1/2: Halley's method on its logarithm, which is nearly a parabola and does
// not underflow.
template <class T> __device__ T __cw_tail_erfcinv(T y)
{
    T depth = -log(y);
    if (!isfinite(depth))
        return depth;
    T x = sqrt(depth - log(1 + (T)2.2 * depth) / 2);
    for (int i = 0; i < (sizeof(T) == 4 ? 2 : 3); i++) {
        T scaled = __cw_erfcx(x);
        T step = (log(scaled) + fma(-x, x, depth)) * scaled * (__cw_root_pi<T> / 2);
        x += step / (1 + step * (1 / (__cw_root_pi<T> * scaled) - x));
    }
    return x;
}

template <class T> __device__ T __cw_erfinv(T y)
{
    return fabs(y) <= (T)0.5 ? __cw_central_erfinv(y) : copysign(__cw_tail_erfcinv(1 - fabs(y)), y);
}

template <class T> __device__ T __cw_erfcinv(T y)
{
    return y < (T)0.5 ? __cw_tail_erfcinv(y) : __cw_erfinv(1 - y);
}

template <class T> __device__ T __cw_normcdfinv(T chance)
{
    return 0 - (T)1.41421356237309504880 * __cw_erfcinv(2 * chance);
}
