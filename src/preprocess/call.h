// One use of a macro while it is being replaced.
#pragma once

#include "src/preprocess/state.h"

typedef struct cw_token_range {
    int start, end;
} cw_token_range;

typedef struct cw_macro_argument {
    cw_token_range written, expanded;
    bool is_expanded;
} cw_macro_argument;

// Calls are reused with their buffers, so that memory follows the result and not the work.
typedef struct cw_macro_call {
    struct cw_macro_call *next_spare;
    const cw_macro *macro;
    cw_expansion *expansion;
    const cw_expansion *surroundings; // the expansion that the whole call lies in
    CW_LIST(cw_macro_argument) arguments;
    bool omits_variadic;
    cw_token_buffer written, expanded, result;
} cw_macro_call;

// substitute.c
cw_expansion *cw_new_expansion(cw_preprocessor *pp, const cw_expansion *contents);
void cw_substitute(cw_preprocessor *pp, cw_macro_call *call); // fills in `result`
void cw_spell_string(cw_preprocessor *pp, cw_token *token, const char *contents);
