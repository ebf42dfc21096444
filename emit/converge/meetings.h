// What the two searches for code that only CUDA can run have in common.
#pragma once

#include "emit/converge/probe.h"
#include "src/check/check.h"

// Reports loops that wait for another thread of the same block.
void cw_refuse_spinning(cw_probe *probe, const cw_program *program);

// Whether a block's last statement jumps out of it.
bool cw_ends_in_jump(const cw_node *block);
