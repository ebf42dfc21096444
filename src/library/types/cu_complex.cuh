// The complex numbers of <cuComplex.h>, which are vectors, and HIP's names for them.

#define RETURNING(T, name, parameters, ...) \
    __device__ T name parameters            \
    {                                       \
        return __VA_ARGS__;                 \
    }

#define COMPLEX(prefix, C, T, f)                                                              \
    typedef T##2 C;                                                                           \
    RETURNING(C, make_##C, (T real, T imaginary), {real, imaginary})                          \
    RETURNING(T, prefix##Creal##f, (C z), z.x)                                                \
    RETURNING(T, prefix##Cimag##f, (C z), z.y)                                                \
    RETURNING(T, prefix##Cabs##f, (C z), hypot(z.x, z.y))                                     \
    RETURNING(C, prefix##Conj##f, (C z), {z.x, -z.y})                                         \
    RETURNING(C, prefix##Cadd##f, (C a, C b), {a.x + b.x, a.y + b.y})                         \
    RETURNING(C, prefix##Csub##f, (C a, C b), {a.x - b.x, a.y - b.y})                         \
    RETURNING(C, prefix##Cmul##f, (C a, C b), {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}) \
    RETURNING(C, prefix##Cfma##f, (C a, C b, C c),                                            \
              {a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x})                     \
    RETURNING(C, prefix##Cdiv##f, (C a, C b), __cw_complex_quotient<C>(a.x, a.y, b.x, b.y))

#define FAMILY(prefix)                                                                                   \
    COMPLEX(prefix, prefix##FloatComplex, float, f)                                                      \
    COMPLEX(prefix, prefix##DoubleComplex, double, )                                                     \
    typedef float2 prefix##Complex;                                                                      \
    RETURNING(prefix##Complex, make_##prefix##Complex, (float real, float imaginary), {real, imaginary}) \
    RETURNING(prefix##DoubleComplex, prefix##ComplexFloatToDouble, (float2 z), {z.x, z.y})               \
    RETURNING(prefix##FloatComplex, prefix##ComplexDoubleToFloat, (double2 z), {(float)z.x, (float)z.y})

// (a + bi) / (c + di). Both are first divided by the divisor's size, so that its square cannot overflow.
template <class Complex, class T> __device__ Complex __cw_complex_quotient(T a, T b, T c, T d)
{
    T scale = 1 / (fabs(c) + fabs(d));
    a *= scale;
    b *= scale;
    c *= scale;
    d *= scale;
    T square = c * c + d * d;
    return {(a * c + b * d) / square, (b * c - a * d) / square};
}

FAMILY(hip)

#pragma cw cuda_builtin <cuComplex.h>
FAMILY(cu)
