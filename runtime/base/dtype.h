// Element types, and numbers as bytes.
#pragma once

#include "runtime/base/error.h"

enum { CW_LARGEST_DTYPE_SIZE = 16 };

// NumPy's letter for its family: b, i, u, f or c. bfloat16 has none there, and gets B.
char cw_dtype_family(cw_dtype dtype);
cw_dtype cw_find_dtype(char family, size_t size); // CW_NO_DTYPE if there is none
const char *cw_dtype_spelling(cw_dtype dtype);    // in the kernel language
size_t cw_dtype_alignment(cw_dtype dtype);        // of its parts, which is the least that NumPy gives
bool cw_check_dtype(cw_dtype dtype, cw_error **error);

bool cw_is_number(const cw_arg *arg);
cw_dtype cw_number_dtype(const cw_arg *number); // its own, or that of a C++ literal of its value
bool cw_store_number(const cw_arg *number, cw_dtype dtype, void *destination, cw_error **error);
