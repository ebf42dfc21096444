// Pointers are followed within a function as a graph: an edge leads from where a pointer goes back to where
// it came from, and marks spread along the edges from the places that write through it or return it.
#include "emit/converge/effects.h"

#include "emit/converge/converge.h"

enum { WRITTEN = 1, RETURNED = 2 };

typedef struct holder {
    unsigned marks;
    CW_LIST(struct holder *) sources;
} holder;

typedef struct summary {
    cw_effects *effects;
    cw_map values, addresses; // from a variable to the holder of its value, or of its address
    holder written, returned;
    bool is_harmless;
} summary;

static const summary *summarize(cw_effects *effects, const cw_function *function);
static void follow_value(summary *s, const cw_node *node, holder *sink);

static holder *holder_of(summary *s, cw_map *map, const cw_variable *variable)
{
    cw_arena *arena = &s->effects->unit->arena;
    holder *found = cw_map_get(map, variable);
    if (!found) {
        found = CW_NEW(arena, holder);
        cw_map_put(arena, map, variable, found);
    }
    return found;
}

static unsigned marks_of(const cw_map *map, const cw_variable *variable)
{
    const holder *found = cw_map_get(map, variable);
    return found ? found->marks : 0;
}

static void connect(summary *s, holder *source, holder *sink)
{
    if (sink)
        CW_PUSH(&s->effects->unit->arena, sink->sources, source);
}

// The address of `place` goes to `sink`. A variable that is used by name has no address taken.
static void follow_place(summary *s, const cw_node *place, holder *sink, bool is_by_name)
{
    cw_guard_stack(s->effects->unit, place->at);
    switch (place->kind) {
    case CW_NODE_VARIABLE:
        if (!is_by_name) {
            connect(s, holder_of(s, &s->addresses, place->variable), sink);
            connect(s, holder_of(s, &s->values, place->variable), &s->written);
        }
        break;
    case CW_NODE_MEMBER: follow_place(s, place->operand, sink, is_by_name); break;
    case CW_NODE_INDEX:
        follow_value(s, place->left, sink);
        follow_value(s, place->right, NULL);
        break;
    case CW_NODE_DEREFERENCE: follow_value(s, place->operand, sink); break;
    default: follow_value(s, place, &s->written);
    }
}

static holder *destination(summary *s, const cw_variable *variable)
{
    bool is_followed =
        variable->storage == CW_STORAGE_AUTOMATIC && variable->entity.type->kind == CW_TYPE_POINTER;
    return is_followed ? holder_of(s, &s->values, variable) : &s->written;
}

static void follow_assignment(summary *s, const cw_node *node, holder *sink)
{
    holder *stored =
        node->left->kind == CW_NODE_VARIABLE ? destination(s, node->left->variable) : &s->written;
    follow_place(s, node->left, &s->written, true);
    if (node->right)
        follow_value(s, node->right, stored);
    connect(s, stored, sink);
}

static void follow_call(summary *s, const cw_node *call, holder *sink)
{
    const cw_function *function = call->function;
    const summary *callee = function->body ? summarize(s->effects, function) : NULL;
    CW_EACH (argument, call->list) {
        unsigned marks = WRITTEN;
        if (callee && argument_index < function->parameters.count)
            marks = marks_of(&callee->values, function->parameters.items[argument_index]);
        follow_value(s, argument, marks & WRITTEN ? &s->written : marks & RETURNED ? sink : NULL);
    }
}

// The value of `node`, if it is a pointer, goes to `sink`. With none it is only read through or compared.
static void follow_value(summary *s, const cw_node *node, holder *sink)
{
    cw_guard_stack(s->effects->unit, node->at);
    if (node->type && node->type->kind != CW_TYPE_POINTER)
        sink = NULL;

    switch (node->kind) {
    case CW_NODE_VARIABLE:
        if (sink)
            connect(s, holder_of(s, &s->values, node->variable), sink);
        return;
    case CW_NODE_ADDRESS:
    case CW_NODE_DECAY: follow_place(s, node->operand, sink, false); return;
    case CW_NODE_MEMBER:
    case CW_NODE_INDEX:
    case CW_NODE_DEREFERENCE: follow_place(s, node, NULL, true); return;
    case CW_NODE_ASSIGN:
    case CW_NODE_COMPOUND:
    case CW_NODE_STEP: follow_assignment(s, node, sink); return;
    case CW_NODE_CALL: follow_call(s, node, sink); return;
    case CW_NODE_CAST:
        if (cw_is_integer(node->type) && node->type->kind != CW_TYPE_BOOL)
            sink = &s->written;
        break;
    case CW_NODE_LIST: sink = &s->written; break;
    case CW_NODE_DECLARE: sink = destination(s, node->variable); break;
    case CW_NODE_RETURN: sink = &s->returned; break;
    default: break;
    }

    for (int i = 0; i < CW_CHILD_COUNT; i++)
        if (node->children[i])
            follow_value(s, node->children[i], sink);
    CW_EACH (item, node->list)
        follow_value(s, item, sink);
}

static void spread(cw_unit *unit, holder *start, unsigned mark)
{
    CW_LIST(holder *) reached = {0};
    start->marks |= mark;
    CW_PUSH(&unit->arena, reached, start);
    CW_EACH (sink, reached) {
        CW_EACH (source, sink->sources) {
            if (!(source->marks & mark)) {
                source->marks |= mark;
                CW_PUSH(&unit->arena, reached, source);
            }
        }
    }
}

bool cw_is_pure_native(const cw_node *call)
{
    if (cw_is_sub_group_function(call->function))
        return false;
    CW_EACH (argument, call->list)
        if (argument->type->kind == CW_TYPE_POINTER)
            return false;
    return !call->function->is_intrinsic && call->list.count > 0 && call->type->kind != CW_TYPE_VOID;
}

static bool may_trap(const cw_node *node)
{
    if ((node->op != CW_TOKEN_SLASH && node->op != CW_TOKEN_PERCENT) || cw_is_floating(node->right->type))
        return false;
    const cw_node *divisor = node->right;
    while (divisor->kind == CW_NODE_CAST && cw_size_of(divisor->type) >= 4)
        divisor = divisor->operand;
    if (divisor->kind == CW_NODE_VARIABLE && divisor->variable->value && divisor->type->qualifiers & CW_CONST)
        divisor = divisor->variable->value;

    switch (divisor->kind) {
    case CW_NODE_INTEGER:
    case CW_NODE_ENUMERATOR:
    case CW_NODE_SIZEOF: return divisor->integer <= 0 || divisor->integer > INT32_MAX;
    case CW_NODE_THREAD_INDEX: return divisor->index != CW_BLOCK_DIM && divisor->index != CW_GRID_DIM;
    default: return true;
    }
}

static bool is_harmless_address(cw_effects *effects, const cw_node *place)
{
    while (place->kind == CW_NODE_MEMBER)
        place = place->operand;
    if (place->kind == CW_NODE_DEREFERENCE)
        return cw_is_harmless(effects, place->operand);
    if (place->kind == CW_NODE_INDEX)
        return cw_is_harmless(effects, place->left) && cw_is_harmless(effects, place->right);
    return place->kind == CW_NODE_VARIABLE || cw_is_harmless(effects, place);
}

// This takes the statements of a harmless function too: they may branch, and change its own variables.
bool cw_is_harmless(cw_effects *effects, const cw_node *node)
{
    cw_guard_stack(effects->unit, node->at);
    switch (node->kind) {
    case CW_NODE_VARIABLE: {
        cw_storage storage = node->variable->storage;
        return storage == CW_STORAGE_AUTOMATIC || storage == CW_STORAGE_CONSTANT ||
               storage == CW_STORAGE_READ_ONLY;
    }
    case CW_NODE_ADDRESS:
    case CW_NODE_DECAY: return is_harmless_address(effects, node->operand);
    case CW_NODE_EXPRESSION:
        return cw_is_harmless_update(effects, node->operand) || cw_is_harmless(effects, node->operand);
    case CW_NODE_BINARY:
        if (may_trap(node))
            return false;
        break;
    case CW_NODE_CALL:
        if (node->function->body ? !summarize(effects, node->function)->is_harmless
                                 : !cw_is_pure_native(node))
            return false;
        break;
    case CW_NODE_DEREFERENCE:
    case CW_NODE_INDEX:
    case CW_NODE_ASSIGN:
    case CW_NODE_COMPOUND:
    case CW_NODE_STEP:
    case CW_NODE_WHILE:
    case CW_NODE_DO:
    case CW_NODE_FOR:
    case CW_NODE_GOTO: return false;
    default: break;
    }

    for (int i = 0; i < CW_CHILD_COUNT; i++)
        if (node->children[i] && !cw_is_harmless(effects, node->children[i]))
            return false;
    CW_EACH (item, node->list)
        if (!cw_is_harmless(effects, item))
            return false;
    return true;
}

bool cw_is_harmless_update(cw_effects *effects, const cw_node *node)
{
    if (node->kind != CW_NODE_ASSIGN && node->kind != CW_NODE_COMPOUND && node->kind != CW_NODE_STEP)
        return false;
    if (node->left->kind != CW_NODE_VARIABLE || node->left->variable->storage != CW_STORAGE_AUTOMATIC)
        return false;
    if (node->kind == CW_NODE_COMPOUND && may_trap(node))
        return false;
    return node->kind == CW_NODE_STEP || cw_is_harmless(effects, node->right);
}

static const summary *summarize(cw_effects *effects, const cw_function *function)
{
    summary *s = cw_map_get(&effects->functions, function);
    if (s)
        return s;

    s = CW_NEW(&effects->unit->arena, summary);
    s->effects = effects;
    follow_value(s, function->body, NULL);
    spread(effects->unit, &s->written, WRITTEN);
    spread(effects->unit, &s->returned, RETURNED);
    s->is_harmless = cw_is_harmless(effects, function->body);
    cw_map_put(&effects->unit->arena, &effects->functions, function, s);
    return s;
}

bool cw_is_addressed(cw_effects *effects, const cw_function *function, const cw_variable *variable)
{
    return cw_map_get(&summarize(effects, function)->addresses, variable) != NULL;
}

bool cw_is_exposed(cw_effects *effects, const cw_function *function, const cw_variable *variable)
{
    return marks_of(&summarize(effects, function)->addresses, variable) != 0;
}

bool cw_is_written_through(cw_effects *effects, const cw_function *function, const cw_variable *pointer)
{
    return marks_of(&summarize(effects, function)->values, pointer) & WRITTEN;
}
