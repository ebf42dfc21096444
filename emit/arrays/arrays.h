// Array functions become kernels in the kernel language. A first pass over the file reads its declarations
// and writes the kernels' text; the whole pipeline then runs on the file with that text after it.
#pragma once

#include "emit/translation.h"
#include "src/parse/syntax.h"

typedef struct cw_array_expansion {
    const cw_request *request;      // has the text as its epilogue, and the generated kernels' own names
    CW_LIST(cw_named_text) origins; // for each of those names, the one that was asked for
} cw_array_expansion;

// Whether the request may want generated kernels of the file with these tokens.
bool cw_wants_array_kernels(cw_unit *unit, const cw_token *tokens);

// The result lives as long as the unit.
cw_array_expansion cw_expand_array_functions(cw_unit *unit, cw_syntax *syntax);

// Names each kernel as it was asked for. Its symbol alone would not tell it from its other variants.
void cw_restore_requested_names(const cw_array_expansion *expansion, cw_translation *translation);
