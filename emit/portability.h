// Code that is translated correctly but probably does not do what its author wants on this target.
#pragma once

#include "src/check/check.h"

// Adds remarks of the kind "portability".
void cw_remark_on_portability(cw_unit *unit, cw_program *program);
