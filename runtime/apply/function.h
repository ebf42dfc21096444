// What a module needs of its array functions.
#pragma once

#include "crosswarp.h"

void cw_free_array_functions(cw_array_function *first);
