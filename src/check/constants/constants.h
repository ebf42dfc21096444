// Constant evaluation.
#pragma once

#include "src/check/checker.h"

// The value of an expression or initialiser as literal nodes, or NULL. `blocker`, if given, gets the reason.
cw_node *cw_evaluate(cw_checker *c, const cw_node *expression, cw_problem **blocker);

// Throws "`what` is not a constant" if it is not one.
cw_node *cw_require_constant(cw_checker *c, const cw_node *expression, const char *what);
int64_t cw_require_integer(cw_checker *c, cw_node *expression, const char *what);

// arithmetic.c: scalars, as CUDA computes them.
typedef struct cw_number {
    int64_t integer;
    double real;
} cw_number;

bool cw_is_comparison(cw_token_kind op);
int64_t cw_wrap_bits(int64_t value, int width, bool is_signed);
int64_t cw_wrap_integer(int64_t value, const cw_type *type);
cw_number cw_convert_number(cw_number value, const cw_type *from, const cw_type *to);

// `type` is that of the left operand. Returns NULL, or why the result is undefined.
const char *cw_compute(cw_token_kind op, const cw_type *type, cw_number left, cw_number right,
                       cw_number *result);
