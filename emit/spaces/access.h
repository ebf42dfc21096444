// Which variables a piece of code writes, and whose addresses it lets go.
#pragma once

#include "emit/lower/module.h"

typedef struct cw_access {
    int writes;   // assignments, steps and calls that change it or a part of it; an initialiser is none
    bool is_lent; // its address is passed to a function that does not keep it
    bool escapes; // its address is taken for any other purpose than to index it
} cw_access;

// The variable that a place is, or is a member or element of; NULL if a pointer leads to the place.
cw_variable *cw_root_variable(const cw_node *place);

// Adds what `code` does to `accesses`. An address escapes into any function that is not surveyed there yet.
void cw_note_accesses(cw_unit *unit, cw_map *accesses, cw_node *code);
void cw_survey_function(cw_unit *unit, cw_map *accesses, cw_function *function);
cw_access cw_access_to(const cw_map *accesses, const cw_variable *variable);

static inline bool cw_is_write(const cw_node *node)
{
    return node->kind == CW_NODE_ASSIGN || node->kind == CW_NODE_COMPOUND || node->kind == CW_NODE_STEP;
}
