// What a declaration in a namespace declares, as far as its tokens show without a scope.
#pragma once

#include "src/parse/syntax.h"

typedef CW_LIST(cw_name *) cw_declared_names;

// In the order written. An operator is named like "operator+", and an unscoped enum also declares its
// enumerators. A `<` after a name is taken to open template arguments.
cw_declared_names cw_find_declared_names(cw_unit *unit, const cw_syntax *run);
