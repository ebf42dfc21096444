// What plain expressions and functions read and write, so that temporaries appear only where order matters.
#include "emit/lower/lowering.h"

enum { TRACKED_PARAMETERS = 64 };

bool cw_is_literal(const cw_node *plain)
{
    while (plain->kind == CW_NODE_CAST || plain->kind == CW_NODE_UNARY)
        plain = plain->operand;
    return plain->kind == CW_NODE_INTEGER || plain->kind == CW_NODE_FLOAT ||
           plain->kind == CW_NODE_ENUMERATOR || plain->kind == CW_NODE_SIZEOF || plain->kind == CW_NODE_ZERO;
}

static void merge(cw_effects *into, cw_effects other)
{
    into->reads |= other.reads;
    into->writes |= other.writes;
    into->direct_writes |= other.direct_writes;
}

// A temporary that only holds a value has no binding, and nothing can change it.
static uint64_t bit_of_place(const cw_lowering *lowering, const cw_node *place)
{
    while (place->kind == CW_NODE_MEMBER)
        place = place->operand;
    if (place->kind != CW_NODE_VARIABLE)
        return place->kind == CW_NODE_DEREFERENCE || place->kind == CW_NODE_INDEX ? CW_MEMORY : 0;
    if (place->variable->storage != CW_STORAGE_AUTOMATIC)
        return place->variable->storage == CW_STORAGE_READ_ONLY ? 0 : CW_MEMORY;
    const cw_local *local = cw_map_get(&lowering->bindings, place->variable);
    return !local ? 0 : local->is_escaped ? CW_MEMORY : local->bit;
}

cw_effects cw_address_effects(cw_lowering *lowering, const cw_node *place)
{
    while (place->kind == CW_NODE_MEMBER)
        place = place->operand;
    if (place->kind == CW_NODE_VARIABLE || place->kind == CW_NODE_STRING)
        return (cw_effects){0};
    if (place->kind != CW_NODE_DEREFERENCE && place->kind != CW_NODE_INDEX)
        return cw_effects_of(lowering, place);
    cw_effects effects = cw_effects_of(lowering, place->left);
    merge(&effects, cw_effects_of(lowering, place->right));
    return effects;
}

static bool writes_memory(const cw_instance *instance)
{
    return instance->writes_anywhere || instance->written_parameters;
}

static cw_effects find_effects(cw_lowering *lowering, const cw_node *node)
{
    cw_effects effects = {0};
    switch (node->kind) {
    case CW_NODE_ADDRESS:
    case CW_NODE_DECAY: return cw_address_effects(lowering, node->operand);
    case CW_NODE_VARIABLE:
    case CW_NODE_DEREFERENCE:
    case CW_NODE_INDEX: effects.reads = bit_of_place(lowering, node); break;
    case CW_NODE_ASSIGN:
    case CW_NODE_COMPOUND:
    case CW_NODE_STEP: effects.writes = effects.direct_writes = bit_of_place(lowering, node->left); break;
    case CW_NODE_CALL: {
        const cw_instance *callee = cw_map_get(&lowering->summaries, node->function);
        effects.reads = callee && callee->reads_memory ? CW_MEMORY : 0;
        effects.writes = callee && writes_memory(callee) ? CW_MEMORY : 0;
        break;
    }
    case CW_NODE_GOTO:
    case CW_NODE_BREAK:
    case CW_NODE_CONTINUE:
    case CW_NODE_RETURN: effects.reads = UINT64_MAX; break; // what comes before a jump must have happened
    default: break;
    }
    for (int i = 0; i < CW_CHILD_COUNT; i++)
        merge(&effects, cw_effects_of(lowering, node->children[i]));
    CW_EACH (item, node->list)
        merge(&effects, cw_effects_of(lowering, item));
    return effects;
}

cw_effects cw_effects_of(cw_lowering *lowering, const cw_node *plain)
{
    if (!plain)
        return (cw_effects){0};
    cw_guard_stack(lowering->unit, plain->at);
    // Remembering the nodes that branch keeps a long chain of operators linear.
    if (!plain->right && !plain->list.count)
        return find_effects(lowering, plain);
    const cw_effects *known = cw_map_get(&lowering->effects, plain);
    if (known)
        return *known;
    cw_effects effects = find_effects(lowering, plain);
    cw_map_put(&lowering->unit->arena, &lowering->effects, plain,
               cw_copy(&lowering->unit->arena, &effects, sizeof effects));
    return effects;
}

typedef struct summarizer {
    cw_lowering *lowering;
    cw_instance *instance;
} summarizer;

static void note_write(summarizer *state, const cw_node *place);

static void note_write_through(summarizer *state, const cw_node *pointer)
{
    while ((pointer->kind == CW_NODE_CAST || pointer->kind == CW_NODE_BINARY) &&
           pointer->left->type->kind == CW_TYPE_POINTER)
        pointer = pointer->left;
    if (pointer->kind == CW_NODE_ADDRESS || pointer->kind == CW_NODE_DECAY) {
        note_write(state, pointer->operand);
        return;
    }
    const cw_variable_list *parameters = &state->instance->plain->parameters;
    for (int i = 0; pointer->kind == CW_NODE_VARIABLE && i < parameters->count && i < TRACKED_PARAMETERS;
         i++) {
        const cw_local *local = cw_map_get(&state->lowering->bindings, pointer->variable);
        bool is_fixed =
            !local || local->meaning == CW_LOCAL_POINTEE || !(local->is_modified || local->is_escaped);
        if (parameters->items[i] == pointer->variable && is_fixed) {
            state->instance->written_parameters |= UINT64_C(1) << i;
            return;
        }
    }
    state->instance->writes_anywhere = true;
}

static void note_write(summarizer *state, const cw_node *place)
{
    cw_guard_stack(state->lowering->unit, place->at);
    while (place->kind == CW_NODE_MEMBER)
        place = place->operand;
    if (place->kind == CW_NODE_DEREFERENCE || place->kind == CW_NODE_INDEX)
        note_write_through(state, place->left);
    else if (place->kind != CW_NODE_VARIABLE || place->variable->storage != CW_STORAGE_AUTOMATIC)
        state->instance->writes_anywhere = true;
}

static void note_call(summarizer *state, const cw_node *call)
{
    const cw_instance *callee = cw_map_get(&state->lowering->summaries, call->function);
    if (!callee)
        return;
    state->instance->synchronizes |= callee->synchronizes;
    state->instance->reads_memory |= callee->reads_memory;
    state->instance->writes_anywhere |= callee->writes_anywhere;
    for (int i = 0; i < call->list.count && i < TRACKED_PARAMETERS; i++)
        if (callee->written_parameters >> i & 1)
            note_write_through(state, call->list.items[i]);
}

static bool note_node(void *argument, cw_node *node)
{
    summarizer *state = argument;
    if (node->kind == CW_NODE_ASSIGN || node->kind == CW_NODE_COMPOUND || node->kind == CW_NODE_STEP)
        note_write(state, node->left);
    else if (node->kind == CW_NODE_CALL)
        note_call(state, node);
    else if (node->kind == CW_NODE_DEREFERENCE || node->kind == CW_NODE_INDEX ||
             (node->kind == CW_NODE_VARIABLE && node->variable->storage != CW_STORAGE_AUTOMATIC))
        state->instance->reads_memory = true;
    // Reading volatile memory is an effect too: a loop may be waiting for another thread.
    if (node->type && (node->type->qualifiers & CW_VOLATILE) &&
        bit_of_place(state->lowering, node) == CW_MEMORY)
        state->instance->writes_anywhere = true;
    return true;
}

// A function without a body is judged by its signature.
static void summarize_declaration(cw_instance *instance)
{
    const cw_function *source = instance->source;
    instance->writes_anywhere = source->is_intrinsic || source->result->kind == CW_TYPE_VOID ||
                                (source->entity.type && source->entity.type->is_variadic);
    CW_EACH (parameter, instance->plain->parameters) {
        const cw_type *type = parameter->entity.type;
        if (type->kind != CW_TYPE_POINTER)
            continue;
        instance->reads_memory = true;
        if (type->base->qualifiers != CW_CONST && parameter_index < TRACKED_PARAMETERS)
            instance->written_parameters |= UINT64_C(1) << parameter_index;
    }
}

void cw_summarize(cw_lowering *lowering, cw_instance *instance)
{
    const cw_entity *entity = &instance->source->entity;
    instance->synchronizes = cw_find_attribute(entity, "barrier") != NULL;
    instance->reads_memory = instance->writes_anywhere = false;
    instance->written_parameters = 0;
    summarizer state = {lowering, instance};
    if (instance->plain->body)
        cw_walk(lowering->unit, instance->plain->body, note_node, &state);
    else
        summarize_declaration(instance);
    instance->writes_anywhere |= instance->synchronizes;
    instance->reads_memory |= instance->writes_anywhere;
}

static bool is_quiet_call(cw_body *body, const cw_node *call)
{
    if (!call->function || call->is_virtual)
        return false;
    CW_EACH (parameter, call->function->parameters)
        if (cw_leads_to_function(parameter->entity.type))
            return false;
    const cw_instance *callee =
        cw_instantiate_plain(body->lowering, call->at, call->function, CW_FORM_USUAL, NULL);
    // A constructor writes to a new object.
    bool takes_object = call->kind == CW_NODE_CONSTRUCT && callee->passing[0] != CW_PASS_NOTHING;
    uint64_t harmless = takes_object || callee->has_result_pointer ? 1 : 0;
    return !callee->writes_anywhere && !(callee->written_parameters & ~harmless);
}

static bool find_quiet(cw_body *body, const cw_node *node)
{
    if (node->type && node->category == CW_PRVALUE && cw_has_destructor(node->type))
        return false;
    switch (node->kind) {
    case CW_NODE_ASSIGN:
    case CW_NODE_COMPOUND:
    case CW_NODE_STEP:
    case CW_NODE_INITIALIZE:
    case CW_NODE_STATEMENTS: return false;
    case CW_NODE_CALL:
    case CW_NODE_CONSTRUCT:
        if (cw_fold_recursion(body, node))
            return true;
        if (!is_quiet_call(body, node))
            return false;
        break;
    default: break;
    }
    for (int i = 0; i < CW_CHILD_COUNT; i++)
        if (node->children[i] && !cw_is_quiet(body, node->children[i]))
            return false;
    CW_EACH (item, node->list)
        if (!cw_is_quiet(body, item))
            return false;
    return true;
}

bool cw_is_quiet(cw_body *body, const cw_node *source)
{
    cw_guard_stack(body->unit, source->at);
    if (!source->list.count)
        return find_quiet(body, source);
    cw_lowering *lowering = body->lowering;
    const void *known = cw_map_get(&lowering->quiet, source);
    if (known)
        return known == source;
    bool is_quiet = find_quiet(body, source);
    cw_map_put(&body->unit->arena, &lowering->quiet, source, is_quiet ? (void *)source : lowering);
    return is_quiet;
}
