// Finds the spaces of each function's slots, once for each mix of spaces that it is called with.
#pragma once

#include "emit/spaces/graph.h"

typedef struct cw_instance {
    cw_graph *graph;
    cw_spaces *values;            // for each slot
    struct cw_instance **callees; // for each of the graph's calls
    const cw_token *global_load;  // where it, or what it calls, reads a pointer from global memory
    bool sees_global_pointers;    // it, or what it calls, has an entry that may be global
    cw_function *function;        // the copy that it becomes
} cw_instance;

// Returns an instance for each of the module's kernels. All instances agree on the value of CW_WILD.
cw_instance **cw_solve_spaces(cw_c_module *module, cw_shapes *shapes);
