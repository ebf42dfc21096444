// The headers that need not exist on disk.
#pragma once

#include "src/target/target.h"

typedef enum cw_header_kind {
    CW_HEADER_UNKNOWN,
    CW_HEADER_EMPTY,    // for host code only, or all that it declares is in the library anyway
    CW_HEADER_EMBEDDED, // one of the files in headers/
    CW_HEADER_VENDOR,   // has device code that only its vendor's compiler knows
} cw_header_kind;

// For an embedded one, sets `embedded` to its name in headers/.
cw_header_kind cw_classify_header(const char *path, const char **embedded);

const char *cw_embedded_header(const char *name);

// Generated from headers/. Ends in a NULL name.
extern const cw_named_text cw_embedded_headers[];
