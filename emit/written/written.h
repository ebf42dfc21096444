// CUDA and HIP output: the declarations that the kernels reach, as their author wrote them.
#pragma once

#include "emit/output.h"

void cw_emit_written(cw_output *output, cw_program *program);
