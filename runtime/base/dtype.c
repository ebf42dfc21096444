#include "runtime/base/dtype.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const struct {
    const char *name, *spelling;
    char family;
    size_t size;
} dtypes[] = {
    [CW_NO_DTYPE] = {"none", "void", 0, 0},
    [CW_BOOL] = {"bool", "bool", 'b', 1},
    [CW_INT8] = {"int8", "signed char", 'i', 1},
    [CW_INT16] = {"int16", "short", 'i', 2},
    [CW_INT32] = {"int32", "int", 'i', 4},
    [CW_INT64] = {"int64", "long long", 'i', 8},
    [CW_UINT8] = {"uint8", "unsigned char", 'u', 1},
    [CW_UINT16] = {"uint16", "unsigned short", 'u', 2},
    [CW_UINT32] = {"uint32", "unsigned int", 'u', 4},
    [CW_UINT64] = {"uint64", "unsigned long long", 'u', 8},
    [CW_FLOAT16] = {"float16", "__half", 'f', 2},
    [CW_BFLOAT16] = {"bfloat16", "__nv_bfloat16", 'B', 2},
    [CW_FLOAT32] = {"float32", "float", 'f', 4},
    [CW_FLOAT64] = {"float64", "double", 'f', 8},
    [CW_COMPLEX64] = {"complex64", "thrust::complex<float>", 'c', 8},
    [CW_COMPLEX128] = {"complex128", "thrust::complex<double>", 'c', 16},
};

static cw_dtype known(cw_dtype dtype)
{
    return (unsigned)dtype < CW_COUNT(dtypes) ? dtype : CW_NO_DTYPE;
}

size_t cw_dtype_size(cw_dtype dtype)
{
    return dtypes[known(dtype)].size;
}

const char *cw_dtype_name(cw_dtype dtype)
{
    return dtypes[known(dtype)].name;
}

const char *cw_dtype_spelling(cw_dtype dtype)
{
    return dtypes[known(dtype)].spelling;
}

char cw_dtype_family(cw_dtype dtype)
{
    return dtypes[known(dtype)].family;
}

size_t cw_dtype_alignment(cw_dtype dtype)
{
    return cw_dtype_size(dtype) / (cw_dtype_family(dtype) == 'c' ? 2 : 1);
}

cw_dtype cw_find_dtype(char family, size_t size)
{
    for (int i = 1; i < CW_COUNT(dtypes); i++)
        if (dtypes[i].family == family && dtypes[i].size == size)
            return (cw_dtype)i;
    return CW_NO_DTYPE;
}

bool cw_check_dtype(cw_dtype dtype, cw_error **error)
{
    return known(dtype) || cw_set_error(error, CW_ERROR_ARGUMENT, "%d is not an element type", (int)dtype);
}

bool cw_is_number(const cw_arg *arg)
{
    return arg->kind >= CW_ARG_SIGNED && arg->kind <= CW_ARG_COMPLEX;
}

cw_dtype cw_number_dtype(const cw_arg *number)
{
    if (known(number->dtype))
        return number->dtype;
    switch (number->kind) {
    case CW_ARG_SIGNED: return number->as.integer == (int32_t)number->as.integer ? CW_INT32 : CW_INT64;
    case CW_ARG_UNSIGNED: return number->as.natural <= UINT32_MAX ? CW_UINT32 : CW_UINT64;
    case CW_ARG_REAL: return CW_FLOAT64;
    default: return CW_COMPLEX128;
    }
}

static bool refuse_value(const cw_arg *number, cw_dtype dtype, cw_error **error)
{
    const char *name = cw_dtype_name(dtype);
    switch (number->kind) {
    case CW_ARG_SIGNED:
        return cw_set_error(error, CW_ERROR_ARGUMENT, "%" PRId64 " does not fit in %s", number->as.integer,
                            name);
    case CW_ARG_UNSIGNED:
        return cw_set_error(error, CW_ERROR_ARGUMENT, "%" PRIu64 " does not fit in %s", number->as.natural,
                            name);
    case CW_ARG_REAL:
        return cw_set_error(error, CW_ERROR_ARGUMENT, "%.15g does not fit in %s", number->as.real, name);
    default:
        return cw_set_error(error, CW_ERROR_ARGUMENT, "%.15g%+.15gj does not fit in %s", number->as.parts[0],
                            number->as.parts[1], name);
    }
}

// Hosts and devices are little-endian, so the low bytes come first.
static bool store_integer(const cw_arg *number, cw_dtype dtype, void *destination)
{
    uint64_t bits = number->as.natural;
    bool is_negative = number->kind == CW_ARG_SIGNED && number->as.integer < 0;
    if (number->kind >= CW_ARG_REAL) {
        double real = number->as.real;
        if (!(real >= -0x1p63 && real < 0x1p64) || real != trunc(real))
            return false;
        is_negative = real < 0;
        bits = is_negative ? (uint64_t)(int64_t)real : (uint64_t)real;
    }
    bool is_signed = dtypes[dtype].family == 'i';
    uint64_t largest = dtype == CW_BOOL ? 1 : UINT64_MAX >> (64 - 8 * dtypes[dtype].size + is_signed);
    if (is_negative ? !is_signed || ~bits > largest : bits > largest)
        return false;
    memcpy(destination, &bits, dtypes[dtype].size);
    return true;
}

// Rounds to the nearest 16-bit float with that many bits of fraction, ties to even.
static bool store_narrow(long double value, int fraction_bits, void *destination)
{
    int infinity = 0x7fff >> fraction_bits << fraction_bits, bias = infinity >> (fraction_bits + 1), bits = 0;
    if (!isfinite(value)) {
        bits = isnan(value) ? 0x7fff : infinity;
    } else if (value != 0) {
        int exponent = ilogbl(value) > 1 - bias ? ilogbl(value) : 1 - bias;
        // A significand that rounds up to the next power of two carries into the exponent.
        bits = ((exponent + bias - 1) << fraction_bits) +
               (int)rintl(ldexpl(fabsl(value), fraction_bits - exponent));
        if (bits >= infinity)
            return false;
    }
    memcpy(destination, &(uint16_t){(uint16_t)(bits | (signbit(value) ? 0x8000 : 0))}, sizeof(uint16_t));
    return true;
}

// A long double holds every 64-bit integer, so nothing is rounded twice.
static bool store_real(long double value, cw_dtype dtype, void *destination)
{
    if (dtype == CW_FLOAT16 || dtype == CW_BFLOAT16)
        return store_narrow(value, dtype == CW_FLOAT16 ? 10 : 7, destination);
    if (dtype == CW_FLOAT64) {
        memcpy(destination, &(double){(double)value}, sizeof(double));
        return true;
    }
    float single = (float)value;
    if (isinf(single) && !isinf((double)value))
        return false;
    memcpy(destination, &single, sizeof single);
    return true;
}

static bool store(const cw_arg *number, cw_dtype dtype, void *destination)
{
    char family = dtypes[dtype].family;
    double imaginary = number->kind == CW_ARG_COMPLEX ? number->as.parts[1] : 0;
    if (family != 'c' && imaginary != 0)
        return false;
    if (dtype <= CW_UINT64)
        return store_integer(number, dtype, destination);
    long double real = number->kind == CW_ARG_SIGNED     ? (long double)number->as.integer
                       : number->kind == CW_ARG_UNSIGNED ? (long double)number->as.natural
                                                         : (long double)number->as.real;
    if (family != 'c')
        return store_real(real, dtype, destination);
    cw_dtype part = dtype == CW_COMPLEX64 ? CW_FLOAT32 : CW_FLOAT64;
    return store_real(real, part, destination) &&
           store_real(imaginary, part, (char *)destination + dtypes[part].size);
}

bool cw_store_number(const cw_arg *number, cw_dtype dtype, void *destination, cw_error **error)
{
    if (!cw_is_number(number))
        return cw_set_error(error, CW_ERROR_ARGUMENT, "the value is not a number");
    return cw_check_dtype(dtype, error) &&
           (store(number, dtype, destination) || refuse_value(number, dtype, error));
}

bool cw_arg_store(const cw_arg *number, cw_dtype dtype, void *destination, cw_error **error)
{
    CW_ENTER(error, false);
    return CW_GIVEN(number, error) && CW_GIVEN(destination, error) &&
           cw_store_number(number, dtype, destination, error);
}
