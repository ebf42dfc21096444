#include "emit/spaces/access.h"

typedef struct usage {
    cw_access own;
    cw_access target; // of a pointer: what is done to the object that it points to
} usage;

typedef struct survey {
    cw_unit *unit;
    cw_map *accesses;
} survey;

static bool note_value(void *state, cw_node *node);
static void note_place(survey *s, cw_node *place, cw_access how);

cw_variable *cw_root_variable(const cw_node *place)
{
    while (place->kind == CW_NODE_MEMBER ||
           (place->kind == CW_NODE_INDEX && place->left->kind == CW_NODE_DECAY))
        place = place->kind == CW_NODE_MEMBER ? place->operand : place->left->operand;
    return place->kind == CW_NODE_VARIABLE ? place->variable : NULL;
}

static usage *usage_of(survey *s, const cw_variable *variable)
{
    usage *found = cw_map_get(s->accesses, variable);
    if (!found) {
        found = CW_NEW(&s->unit->arena, usage);
        cw_map_put(&s->unit->arena, s->accesses, variable, found);
    }
    return found;
}

static void add(cw_access *sum, cw_access more)
{
    sum->writes += more.writes;
    sum->is_lent |= more.is_lent;
    sum->escapes |= more.escapes;
}

// `how` is what is done to the object that `pointer` points into.
static void note_pointer(survey *s, cw_node *pointer, cw_access how)
{
    while ((pointer->kind == CW_NODE_CAST || pointer->kind == CW_NODE_BINARY) &&
           pointer->left->type->kind == CW_TYPE_POINTER) {
        cw_walk(s->unit, pointer->right, note_value, s);
        pointer = pointer->left;
        how.is_lent = true;
    }
    if (pointer->kind == CW_NODE_ADDRESS || pointer->kind == CW_NODE_DECAY) {
        how.is_lent |= pointer->kind == CW_NODE_ADDRESS;
        note_place(s, pointer->operand, how);
    } else if (pointer->kind == CW_NODE_VARIABLE) {
        add(&usage_of(s, pointer->variable)->target, how);
    } else {
        cw_walk(s->unit, pointer, note_value, s);
    }
}

static void note_place(survey *s, cw_node *place, cw_access how)
{
    cw_guard_stack(s->unit, place->at);
    while (place->kind == CW_NODE_MEMBER)
        place = place->operand;
    if (place->kind == CW_NODE_INDEX || place->kind == CW_NODE_DEREFERENCE) {
        note_pointer(s, place->left, how);
        cw_walk(s->unit, place->right, note_value, s);
    } else if (place->kind != CW_NODE_VARIABLE) {
        cw_walk(s->unit, place, note_value, s);
    } else if (how.writes || how.is_lent || how.escapes) {
        add(&usage_of(s, place->variable)->own, how);
    }
}

static void note_arguments(survey *s, const cw_node *call)
{
    CW_EACH (argument, call->list) {
        if (argument->type->kind != CW_TYPE_POINTER) {
            cw_walk(s->unit, argument, note_value, s);
            continue;
        }
        const usage *parameter = usage_of(s, call->function->parameters.items[argument_index]);
        bool is_kept = parameter->target.escapes || parameter->own.escapes || parameter->own.is_lent;
        note_pointer(s, argument, (cw_access){parameter->target.writes > 0, true, is_kept});
    }
}

static bool note_value(void *state, cw_node *node)
{
    survey *s = state;
    if (cw_is_write(node)) {
        note_place(s, node->left, (cw_access){.writes = 1});
        // The value of `p++` is as good as that of `p`.
        if (node->left->kind == CW_NODE_VARIABLE && node->type->kind == CW_TYPE_POINTER)
            usage_of(s, node->left->variable)->target.escapes = true;
        cw_walk(s->unit, node->right, note_value, s);
        return false;
    }
    switch (node->kind) {
    case CW_NODE_VARIABLE:
        if (node->type->kind == CW_TYPE_POINTER)
            usage_of(s, node->variable)->target.escapes = true;
        return false;
    case CW_NODE_INDEX:
    case CW_NODE_DEREFERENCE:
    case CW_NODE_MEMBER: note_place(s, node, (cw_access){0}); return false;
    case CW_NODE_ADDRESS:
    case CW_NODE_DECAY: note_place(s, node->operand, (cw_access){.escapes = true}); return false;
    case CW_NODE_CALL:
        if (!cw_map_get(s->accesses, node->function))
            return true;
        note_arguments(s, node);
        return false;
    default: return true;
    }
}

void cw_note_accesses(cw_unit *unit, cw_map *accesses, cw_node *code)
{
    cw_walk(unit, code, note_value, &(survey){unit, accesses});
}

void cw_survey_function(cw_unit *unit, cw_map *accesses, cw_function *function)
{
    cw_note_accesses(unit, accesses, function->body);
    cw_map_put(&unit->arena, accesses, function, function);
}

cw_access cw_access_to(const cw_map *accesses, const cw_variable *variable)
{
    const usage *found = cw_map_get(accesses, variable);
    return found ? found->own : (cw_access){0};
}
