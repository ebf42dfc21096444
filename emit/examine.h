// Asks a question of a parsed file, in place of translating it.
#pragma once

#include "emit/interface.h"

// It may report or throw errors. What it allocates in the describer's arena lives as long as the result.
typedef void cw_examiner(cw_describer *describer, cw_syntax *syntax, void *argument);

// The result has only its messages, and `succeeded`. NULL if memory runs out.
cw_translation *cw_examine(const cw_request *request, cw_examiner *examine, void *argument);
