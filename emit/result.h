// Copies what a translation found out of the unit's arena.
#pragma once

#include "emit/interface.h"

cw_message cw_describe_problem(cw_describer *describer, const cw_problem *problem); // without its notes
void cw_copy_output(cw_describer *describer, const cw_output *output, cw_translation *translation);

// Messages, changes and dependencies: what there is to say whether or not it succeeded.
void cw_copy_findings(cw_describer *describer, cw_translation *translation);
