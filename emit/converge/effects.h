// What a lowered function does with pointers, and which code is harmless for an inactive thread to run.
#pragma once

#include "emit/lower/module.h"

typedef struct cw_effects {
    cw_unit *unit;
    cw_map functions; // to their summaries, made on demand
} cw_effects;

bool cw_is_addressed(cw_effects *effects, const cw_function *function, const cw_variable *variable);

// Whether the variable may change through a pointer.
bool cw_is_exposed(cw_effects *effects, const cw_function *function, const cw_variable *variable);

// Whether what the pointer points to may change through it.
bool cw_is_written_through(cw_effects *effects, const cw_function *function, const cw_variable *pointer);

// Whether it has no effect, reads no memory and cannot trap, whatever the variables hold.
bool cw_is_harmless(cw_effects *effects, const cw_node *expression);

// The same for an assignment or step of a whole automatic variable, apart from that change.
bool cw_is_harmless_update(cw_effects *effects, const cw_node *expression);

// Whether a native's result depends on nothing but its arguments' values and the thread's position.
bool cw_is_pure_native(const cw_node *call);
