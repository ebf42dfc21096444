// Arithmetic on scalars, as CUDA does it. An integer is held extended by the sign of its type.
#include <math.h>

#include "src/check/constants/constants.h"

static int width_of(const cw_type *type)
{
    return 8 * (int)cw_size_of(type);
}

int64_t cw_wrap_bits(int64_t value, int width, bool is_signed)
{
    uint64_t high = (uint64_t)value << (64 - width);
    return is_signed ? (int64_t)high >> (64 - width) : (int64_t)(high >> (64 - width));
}

int64_t cw_wrap_integer(int64_t value, const cw_type *type)
{
    if (cw_underlying(type)->kind == CW_TYPE_BOOL)
        return value != 0;
    return cw_wrap_bits(value, width_of(type), cw_is_signed(type));
}

// CUDA saturates at 32 or 64 bits, and then cuts the result down to a narrower type.
static int64_t saturate(double value, const cw_type *type)
{
    bool is_signed = cw_is_signed(type);
    int digits = (width_of(type) == 64 ? 64 : 32) - is_signed;
    uint64_t largest = UINT64_MAX >> (64 - digits);
    if (isnan(value) || (!is_signed && value < 0))
        return 0;
    if (fabs(value) >= ldexp(1, digits))
        return (int64_t)(value > 0 ? largest : ~largest);
    return is_signed ? (int64_t)value : (int64_t)(uint64_t)value;
}

static double round_to(double value, const cw_type *type)
{
    return type->kind == CW_TYPE_FLOAT ? (float)value : value;
}

// Going through double would round twice.
static double integer_to_real(int64_t value, bool is_signed, const cw_type *type)
{
    if (type->kind == CW_TYPE_FLOAT)
        return is_signed ? (float)value : (float)(uint64_t)value;
    return is_signed ? (double)value : (double)(uint64_t)value;
}

cw_number cw_convert_number(cw_number value, const cw_type *from, const cw_type *to)
{
    if (cw_is_floating(to) && cw_is_floating(from))
        return (cw_number){.real = round_to(value.real, to)};
    if (cw_is_floating(to))
        return (cw_number){.real = integer_to_real(value.integer, cw_is_signed(from), to)};
    if (cw_is_floating(from))
        value.integer = cw_underlying(to)->kind == CW_TYPE_BOOL ? value.real != 0 : saturate(value.real, to);
    return (cw_number){.integer = cw_wrap_integer(value.integer, to)};
}

bool cw_is_comparison(cw_token_kind op)
{
    return op >= CW_TOKEN_EQUAL && op <= CW_TOKEN_GREATER_EQUAL;
}

static bool compare(cw_token_kind op, const cw_type *type, cw_number left, cw_number right)
{
    bool is_real = cw_is_floating(type);
    bool is_equal = is_real ? left.real == right.real : left.integer == right.integer;
    if (op == CW_TOKEN_EQUAL || op == CW_TOKEN_NOT_EQUAL)
        return is_equal == (op == CW_TOKEN_EQUAL);
    if (is_equal)
        return op == CW_TOKEN_LESS_EQUAL || op == CW_TOKEN_GREATER_EQUAL;
    bool asks_less = op == CW_TOKEN_LESS || op == CW_TOKEN_LESS_EQUAL;
    cw_number low = asks_less ? left : right, high = asks_less ? right : left;
    if (is_real)
        return low.real < high.real;
    return cw_is_signed(type) ? low.integer < high.integer : (uint64_t)low.integer < (uint64_t)high.integer;
}

// A double has more than twice the digits of a float, so rounding this again gives float's own result.
static double compute_real(cw_token_kind op, double left, double right)
{
    switch (op) {
    case CW_TOKEN_PLUS: return left + right;
    case CW_TOKEN_MINUS: return left - right;
    case CW_TOKEN_STAR: return left * right;
    default: return left / right;
    }
}

static uint64_t divide(cw_token_kind op, bool is_signed, uint64_t left, uint64_t right)
{
    if (!is_signed)
        return op == CW_TOKEN_SLASH ? left / right : left % right;
    if ((int64_t)right == -1)
        return op == CW_TOKEN_SLASH ? 0 - left : 0;
    return (uint64_t)(op == CW_TOKEN_SLASH ? (int64_t)left / (int64_t)right : (int64_t)left % (int64_t)right);
}

// Signed overflow wraps: nvcc only warns of it.
static uint64_t compute_bits(cw_token_kind op, bool is_signed, uint64_t left, uint64_t right)
{
    switch (op) {
    case CW_TOKEN_PLUS: return left + right;
    case CW_TOKEN_MINUS: return left - right;
    case CW_TOKEN_STAR: return left * right;
    case CW_TOKEN_AMPERSAND: return left & right;
    case CW_TOKEN_PIPE: return left | right;
    case CW_TOKEN_CARET: return left ^ right;
    case CW_TOKEN_SHIFT_LEFT: return left << right;
    case CW_TOKEN_SHIFT_RIGHT: return is_signed ? (uint64_t)((int64_t)left >> right) : left >> right;
    default: return divide(op, is_signed, left, right);
    }
}

const char *cw_compute(cw_token_kind op, const cw_type *type, cw_number left, cw_number right,
                       cw_number *result)
{
    if ((op == CW_TOKEN_SHIFT_LEFT || op == CW_TOKEN_SHIFT_RIGHT) &&
        (right.integer < 0 || right.integer >= width_of(type)))
        return "this shifts by a negative count, or by the width of the type or more";
    if ((op == CW_TOKEN_SLASH || op == CW_TOKEN_PERCENT) && !cw_is_floating(type) && !right.integer)
        return "this divides by zero";
    *result = (cw_number){0};
    if (cw_is_comparison(op))
        result->integer = compare(op, type, left, right);
    else if (cw_is_floating(type))
        result->real = round_to(compute_real(op, left.real, right.real), type);
    else
        result->integer = cw_wrap_integer(
            (int64_t)compute_bits(op, cw_is_signed(type), (uint64_t)left.integer, (uint64_t)right.integer),
            type);
    return NULL;
}
