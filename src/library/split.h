// Splits a library file into its outermost declarations, and lists them by namespace and name.
#pragma once

#include "src/parse/syntax.h"

typedef struct cw_library_item {
    const char *prefix; // "" or "cuda::std::"
    const cw_name *name;
    cw_syntax *run; // NULL if the name is a namespace's
} cw_library_item;

typedef CW_LIST(cw_library_item) cw_library_items;

// Appends to `items`, and fills in each RUN's library fields. Throws for what a library may not hold.
void cw_split_library(cw_unit *unit, cw_token *tokens, cw_library_items *items);
