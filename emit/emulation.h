// Tells the author which built-ins cost more here than on CUDA, because the target has no instruction for
// them.
#pragma once

#include "src/check/check.h"

// Adds remarks of the kind "emulated".
void cw_remark_on_emulation(cw_unit *unit, cw_program *program);
