// The built-in library: declarations in the kernel language, embedded in the binary and indexed by name.
#pragma once

#include "src/parse/syntax.h"

// The RUNs that declare `name` in the namespace `prefix` ("" or "cuda::std::"), in the order written,
// those of the target's registered overloads last. Each is parsed once, when first asked for.
// Specialisations are listed under their template, and operators under names like "operator+".
cw_syntax_list cw_library_find(cw_unit *unit, const char *prefix, const cw_name *name);

bool cw_library_has_namespace(cw_unit *unit, const char *prefix, const cw_name *name);

// The names declared in the global namespace, for "did you mean". NULL past the last.
const char *cw_library_name(int index);
