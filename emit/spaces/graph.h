// What one function's body says about address spaces, whoever calls it.
#pragma once

#include "emit/spaces/shapes.h"

// Slots that every graph has. They follow CW_WILD, in the order of the CW_SPACE_ bits.
enum { CW_GLOBAL_SLOT = 1, CW_SHARED_SLOT, CW_PRIVATE_SLOT, CW_CONSTANT_SLOT, CW_FIXED_SLOTS };

typedef struct cw_flow {
    int to;
    struct cw_flow *next;
} cw_flow;

// A slot that a function shares with its callers: one of a parameter or of the result.
typedef struct cw_port {
    int slot;
    bool flows_in, flows_out;
} cw_port;

typedef struct cw_call_site {
    cw_node *call;
    CW_LIST(int) slots; // the caller's, one for each of the callee's ports
} cw_call_site;

// Tagged addresses count on CUDA's layout, so if `pointer` is mixed, the pointers behind it are wild.
typedef struct cw_gate {
    cw_term pointer;
    int slot_count;
} cw_gate;

typedef struct cw_pointer_load {
    int slot; // of the memory that it is read from
    const cw_token *at;
} cw_pointer_load;

typedef struct cw_graph {
    cw_function *function;
    CW_LIST(cw_flow *) flows; // for each slot, the slots that hold at least its spaces
    CW_LIST(cw_port) ports;
    CW_LIST(cw_call_site) calls;
    CW_LIST(cw_gate) gates;
    CW_LIST(cw_pointer_load) loads;
    CW_LIST(int) entries; // the slots of kernel parameters and casts that first show memory to hold pointers
    cw_map terms;         // from nodes and variables
    cw_term result;
} cw_graph;

// Marks the structs that `function` reaches by a cast from another type: their objects may be anywhere.
// Notes too whether it turns an address into an integer that it keeps.
void cw_survey_casts(cw_shapes *shapes, cw_function *function);

// Copies of a function get the same slot numbers, and their calls come in the same order.
cw_graph *cw_build_graph(cw_shapes *shapes, cw_function *function);

bool cw_is_null(const cw_node *node);
