// How many threads the file's warps have.
#pragma once

#include "src/base/unit.h"

// Sets unit->warp_size from the parsed tokens, or throws if the request's width cannot be honoured.
void cw_settle_warp_size(cw_unit *unit, const cw_token *tokens);
