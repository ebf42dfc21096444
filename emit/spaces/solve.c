// Spaces only ever join a slot, so each function is solved by letting them flow until nothing changes. A call
// is a constraint like any other: it looks up the callee's instance for the spaces that its arguments have so
// far, and takes back what that adds to them and to the result.

#include "emit/spaces/solve.h"
#include "src/base/limits.h"

typedef struct function_state {
    cw_graph *graph;
    cw_map instances; // from the interned spaces of its ports
} function_state;

typedef struct solver {
    cw_unit *unit;
    cw_map functions;
    cw_spaces wild;
    CW_LIST(int) pending;
} solver;

static bool add_spaces(solver *s, cw_instance *instance, int slot, cw_spaces spaces)
{
    cw_spaces *values = instance->values;
    if (!(spaces & ~values[slot]))
        return false;
    values[slot] |= spaces;
    CW_PUSH(&s->unit->arena, s->pending, slot);
    while (s->pending.count) {
        int from = s->pending.items[--s->pending.count];
        for (const cw_flow *flow = instance->graph->flows.items[from]; flow; flow = flow->next)
            if (values[from] & ~values[flow->to]) {
                values[flow->to] |= values[from];
                CW_PUSH(&s->unit->arena, s->pending, flow->to);
            }
    }
    return true;
}

static cw_instance *solve(solver *s, function_state *function, const cw_name *key, const cw_token *at);

static const cw_name *key_of(solver *s, const cw_graph *callee, const cw_call_site *site,
                             const cw_spaces *values)
{
    char small[64];
    size_t count = (size_t)callee->ports.count;
    char *key = count <= sizeof small ? small : cw_alloc(&s->unit->arena, count);
    CW_EACH (port, callee->ports)
        key[port_index] = (char)(port.flows_in ? values[site->slots.items[port_index]] : 0);
    return cw_intern(s->unit, key, count);
}

static bool apply_call(solver *s, cw_instance *caller, int index)
{
    const cw_call_site *site = &caller->graph->calls.items[index];
    function_state *function = cw_map_get(&s->functions, site->call->function);
    cw_instance *callee =
        solve(s, function, key_of(s, function->graph, site, caller->values), site->call->at);
    caller->callees[index] = callee;
    bool changed = false;
    CW_EACH (port, callee->graph->ports)
        if (port.flows_out)
            changed |= add_spaces(s, caller, site->slots.items[port_index], callee->values[port.slot]);
    return changed;
}

static bool apply_gate(solver *s, cw_instance *instance, cw_gate gate)
{
    bool changed = false;
    if (cw_is_mixed(instance->values[gate.pointer[0]]))
        for (int i = 1; i < gate.slot_count; i++) {
            changed |= add_spaces(s, instance, CW_WILD, instance->values[gate.pointer[i]]);
            changed |= add_spaces(s, instance, gate.pointer[i], instance->values[CW_WILD]);
        }
    return changed;
}

// Calls are applied again after any change, so that the last round sees each one's final arguments.
static void reach_fixpoint(solver *s, cw_instance *instance)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < instance->graph->calls.count; i++)
            changed |= apply_call(s, instance, i);
        CW_EACH (gate, instance->graph->gates)
            changed |= apply_gate(s, instance, gate);
    }
    s->wild |= instance->values[CW_WILD];
}

static const cw_token *find_global_load(const cw_instance *instance)
{
    CW_EACH (load, instance->graph->loads)
        if (instance->values[load.slot] & CW_SPACE_GLOBAL)
            return load.at;
    for (int i = 0; i < instance->graph->calls.count; i++)
        if (instance->callees[i]->global_load)
            return instance->callees[i]->global_load;
    return NULL;
}

static bool sees_global_pointers(const cw_instance *instance)
{
    CW_EACH (slot, instance->graph->entries)
        if (cw_or_global(instance->values[slot]) & CW_SPACE_GLOBAL)
            return true;
    for (int i = 0; i < instance->graph->calls.count; i++)
        if (instance->callees[i]->sees_global_pointers)
            return true;
    return false;
}

static cw_instance *solve(solver *s, function_state *function, const cw_name *key, const cw_token *at)
{
    cw_instance *instance = cw_map_get(&function->instances, key);
    if (instance)
        return instance;
    cw_arena *arena = &s->unit->arena;
    cw_graph *graph = function->graph;
    cw_guard_stack(s->unit, at);
    if (function->instances.count >= CW_MAX_SPACE_COPIES)
        cw_abandon(s->unit, at, "'%s' is called with more than %d mixes of address spaces",
                   cw_entity_text(s->unit, &graph->function->entity), CW_MAX_SPACE_COPIES);

    instance = CW_NEW(arena, cw_instance);
    instance->graph = graph;
    instance->values = CW_NEW_ARRAY(arena, cw_spaces, graph->flows.count);
    instance->callees = CW_NEW_ARRAY(arena, cw_instance *, graph->calls.count);
    add_spaces(s, instance, CW_WILD, s->wild);
    for (int slot = CW_GLOBAL_SLOT; slot < CW_FIXED_SLOTS; slot++)
        add_spaces(s, instance, slot, (cw_spaces)(1 << (slot - CW_GLOBAL_SLOT)));
    CW_EACH (port, graph->ports)
        add_spaces(s, instance, port.slot, (cw_spaces)key->text[port_index]);
    reach_fixpoint(s, instance);
    instance->global_load = find_global_load(instance);
    instance->sees_global_pointers = sees_global_pointers(instance);
    cw_map_put(arena, &function->instances, key, instance);
    return instance;
}

cw_instance **cw_solve_spaces(cw_c_module *module, cw_shapes *shapes)
{
    cw_arena *arena = &module->unit->arena;
    solver s = {.unit = module->unit, .wild = CW_SPACE_GLOBAL};
    CW_EACH (function, module->functions)
        cw_survey_casts(shapes, function);
    CW_EACH (function, module->functions) {
        function_state *state = CW_NEW(arena, function_state);
        state->graph = cw_build_graph(shapes, function);
        cw_map_put(arena, &s.functions, function, state);
    }

    // What was solved before the wild slot grew is out of date. It can grow three times.
    cw_instance **kernels = CW_NEW_ARRAY(arena, cw_instance *, module->kernels.count);
    for (cw_spaces assumed = 0; assumed != s.wild;) {
        assumed = s.wild;
        CW_EACH (function, module->functions)
            ((function_state *)cw_map_get(&s.functions, function))->instances = (cw_map){0};
        CW_EACH (kernel, module->kernels)
            kernels[kernel_index] = solve(&s, cw_map_get(&s.functions, kernel->function),
                                          cw_intern_string(s.unit, ""), kernel->function->entity.at);
    }
    return kernels;
}
