// The text that tree-sitter reads for one block: its own tokens, with every bracket emptied, and one operator
// in place of each stretch of a statement that the grammar would leave undecided anyway.
//
//     if (i < n) { y[i] = 0; } return f(x) * 2;   ->   if () {} return + ;
//
// Each pair of braces is then parsed in its turn, unless it is a host function's body, and so host code
// is never parsed at all.
#pragma once

#include "src/base/unit.h"

typedef struct cw_outline {
    cw_text text;
    CW_LIST(cw_token *) tokens; // for each byte of the text, and one more, the token at or after it
} cw_outline;

// Outlines `first` up to but not including `end`. Statements are put in braces, as the grammar wants them.
void cw_write_outline(cw_arena *arena, cw_outline *outline, cw_token *first, cw_token *end,
                      bool holds_statements);
