// Builds a function's constraints. Copying a pointer lets its spaces flow one way, since the copy can be
// converted. The pointers behind it, and those in a copied struct, cannot, so theirs flow both ways.

#include "emit/spaces/graph.h"

#include <string.h>

typedef struct builder {
    cw_shapes *shapes;
    cw_arena *arena;
    cw_graph *graph;
} builder;

// An lvalue: the slots of what it holds, and the slot that says where it lies.
typedef struct place {
    cw_term term;
    int space;
} place;

static cw_term value_of(builder *b, cw_node *node);

bool cw_is_null(const cw_node *node)
{
    while (node->kind == CW_NODE_CAST)
        node = node->operand;
    return node->kind == CW_NODE_ZERO || (node->kind == CW_NODE_INTEGER && !node->integer);
}

static cw_term new_term(builder *b, const cw_type *type)
{
    if (!cw_holds_pointers(b->shapes, type))
        return NULL;
    int count = cw_slot_count(b->shapes, type);
    int *term = CW_NEW_ARRAY(b->arena, int, count + 1);
    for (int i = 0; i < count; i++) {
        term[i] = b->graph->flows.count;
        CW_PUSH(b->arena, b->graph->flows, NULL);
    }
    return term;
}

static cw_term pointer_term(builder *b, int space, const cw_type *base, cw_term behind)
{
    int count = cw_slot_count(b->shapes, base);
    int *term = CW_NEW_ARRAY(b->arena, int, count + 1);
    term[0] = space;
    if (count)
        memcpy(term + 1, behind, (size_t)count * sizeof *term);
    return term;
}

static void flow(builder *b, int from, int to)
{
    if (from != to)
        b->graph->flows.items[from] =
            cw_copy(b->arena, &(cw_flow){to, b->graph->flows.items[from]}, sizeof(cw_flow));
}

static void equate(builder *b, cw_term one, cw_term other, int count)
{
    for (int i = 0; i < count; i++) {
        flow(b, one[i], other[i]);
        flow(b, other[i], one[i]);
    }
}

static void make_wild(builder *b, const cw_type *type, cw_term term)
{
    int count = cw_slot_count(b->shapes, type);
    if (count)
        equate(b, term, cw_wild_term(b->shapes, type), count);
}

// Steps past the levels of pointers that two types have in common. Returns their number.
static int skip_common_pointers(const cw_type **from, const cw_type **to)
{
    for (int levels = 0;; levels++) {
        *from = cw_innermost_element(*from);
        *to = cw_innermost_element(*to);
        if (!cw_is_pointer(*from) || !cw_is_pointer(*to))
            return levels;
        *from = (*from)->base;
        *to = (*to)->base;
    }
}

static bool is_wide_integer(const cw_type *type)
{
    return cw_is_integer(type) && cw_size_of(type) == 8;
}

static bool mark_cast_target(void *state, cw_node *node)
{
    cw_shapes *shapes = state;
    if (node->kind != CW_NODE_CAST || !cw_is_pointer(node->type) || cw_is_null(node))
        return true;
    const cw_type *from = node->operand->type, *to = node->type;
    skip_common_pointers(&from, &to);
    while (to->kind == CW_TYPE_POINTER || to->kind == CW_TYPE_ARRAY)
        to = to->base;
    if (to->kind == CW_TYPE_RECORD && to->record != from->record)
        cw_map_put(&shapes->unit->arena, &shapes->wild_records, to->record, to->record);
    return true;
}

static bool find_loose_address(void *state, cw_node *node)
{
    cw_shapes *shapes = state;
    if (node->kind != CW_NODE_CAST || cw_is_pointer(node->type) == cw_is_pointer(node->operand->type))
        return true;
    shapes->has_loose_addresses |= is_wide_integer(node->type);
    return !cw_is_pointer(node->type);
}

void cw_survey_casts(cw_shapes *shapes, cw_function *function)
{
    cw_walk(shapes->unit, function->body, mark_cast_target, shapes);
    cw_walk(shapes->unit, function->body, find_loose_address, shapes);
}

// The term of a value when it is taken as another type. Where the two types part, both are wild.
static cw_term reinterpret(builder *b, const cw_type *from, cw_term term, const cw_type *type)
{
    const cw_type *to = type;
    int levels = skip_common_pointers(&from, &to);
    bool is_same_record = from->kind == CW_TYPE_RECORD && from->record == to->record;
    if (is_same_record || (!cw_holds_pointers(b->shapes, from) && !cw_holds_pointers(b->shapes, to)))
        return term;
    // An empty base shows nothing, and a cast back from it has marked its target.
    if (to->kind != CW_TYPE_RECORD || to->record->fields.count)
        make_wild(b, from, term ? term + levels : NULL);
    int *result = (int *)cw_wild_term(b->shapes, type);
    for (int i = 0; i < levels; i++)
        result[i] = term[i];
    return result;
}

static cw_term value_as(builder *b, cw_node *value, const cw_type *type)
{
    cw_term term = value_of(b, value);
    if (cw_is_null(value) && cw_is_pointer(type))
        return new_term(b, type);
    return reinterpret(b, value->type, term, type);
}

static void copy_into(builder *b, const cw_type *type, cw_term target, cw_node *value)
{
    cw_term term = value_as(b, value, type);
    int count = cw_slot_count(b->shapes, type), outer = cw_is_pointer(type);
    if (outer)
        flow(b, term[0], target[0]);
    if (count)
        equate(b, term + outer, target + outer, count - outer);
}

static cw_term remember(builder *b, const void *key, cw_term term)
{
    if (term)
        cw_map_put(b->arena, &b->graph->terms, key, (void *)term);
    return term;
}

static cw_term variable_term(builder *b, const cw_variable *variable)
{
    if (!cw_holds_pointers(b->shapes, variable->entity.type))
        return NULL;
    cw_term term = cw_map_get(&b->graph->terms, variable);
    return term ? term : remember(b, variable, new_term(b, variable->entity.type));
}

static int storage_slot(cw_storage storage)
{
    switch (storage) {
    case CW_STORAGE_AUTOMATIC: return CW_PRIVATE_SLOT;
    case CW_STORAGE_SHARED: return CW_SHARED_SLOT;
    default: return CW_CONSTANT_SLOT;
    }
}

static place place_of(builder *b, cw_node *node)
{
    cw_guard_stack(b->shapes->unit, node->at);
    place found;
    switch (node->kind) {
    case CW_NODE_STRING: return (place){NULL, CW_CONSTANT_SLOT};
    case CW_NODE_VARIABLE:
        found = (place){variable_term(b, node->variable), storage_slot(node->variable->storage)};
        break;
    case CW_NODE_DEREFERENCE:
    case CW_NODE_INDEX: {
        cw_term pointer = value_of(b, node->left);
        value_of(b, node->right);
        found = (place){cw_holds_pointers(b->shapes, node->type) ? pointer + 1 : NULL, pointer[0]};
        break;
    }
    case CW_NODE_MEMBER:
        found = place_of(b, node->operand);
        found.term = cw_field_term(b->shapes, node->operand->type->record, found.term, node->field);
        break;
    default: return (place){value_of(b, node), CW_PRIVATE_SLOT};
    }
    remember(b, node, found.term);
    return found;
}

static cw_term read_place(builder *b, cw_node *node)
{
    place found = place_of(b, node);
    if (found.term && node->kind != CW_NODE_VARIABLE)
        CW_PUSH(b->arena, b->graph->loads, (cw_pointer_load){found.space, node->at});
    return found.term;
}

// Counts the pointers that an address is computed from, as in ((size_t)p + 15) & ~15. What only may be
// an address counts twice.
static int find_origins(const cw_shapes *shapes, const cw_node *address, const cw_node **origin)
{
    cw_guard_stack(shapes->unit, address->at);
    if (cw_is_pointer(address->type)) {
        *origin = address;
        return 1;
    }
    if (address->kind == CW_NODE_CAST)
        return find_origins(shapes, address->operand, origin);
    cw_token_kind op = address->kind == CW_NODE_BINARY ? address->op : CW_TOKEN_END;
    if (op != CW_TOKEN_PLUS && op != CW_TOKEN_MINUS && op != CW_TOKEN_AMPERSAND && op != CW_TOKEN_PIPE) {
        bool is_stored = address->category != CW_PRVALUE || address->kind == CW_NODE_CALL ||
                         address->kind == CW_NODE_CONDITIONAL;
        return shapes->has_loose_addresses && is_stored && is_wide_integer(address->type) ? 2 : 0;
    }
    // What is subtracted, or masked down to its low bits, is a distance and no longer an address.
    bool keeps_low_bits = op == CW_TOKEN_AMPERSAND && address->right->kind != CW_NODE_UNARY &&
                          !(address->right->kind == CW_NODE_INTEGER && address->right->integer < 0);
    int count = find_origins(shapes, address->left, origin),
        others = find_origins(shapes, address->right, origin);
    return (count + others) * (keeps_low_bits || (op == CW_TOKEN_MINUS && others) ? 2 : 1);
}

static void note_entry(builder *b, const cw_type *pointer, cw_term term)
{
    if (cw_holds_pointers(b->shapes, pointer->base))
        CW_PUSH(b->arena, b->graph->entries, term[0]);
}

static cw_term cast_value(builder *b, cw_node *cast)
{
    cw_node *operand = cast->operand;
    if (cast->type->kind == CW_TYPE_VOID || cast->type->kind == CW_TYPE_BOOL) {
        value_of(b, operand);
        return NULL;
    }
    if (cw_is_pointer(operand->type) && !cw_is_pointer(cast->type)) {
        cw_term term = value_of(b, operand);
        flow(b, term[0], CW_WILD);
        make_wild(b, operand->type->base, term + 1);
        return NULL;
    }
    cw_term term = value_as(b, operand, cast->type);
    if (cw_is_pointer(cast->type) && !cw_is_null(operand) &&
        (!cw_is_pointer(operand->type) || !cw_holds_pointers(b->shapes, operand->type->base)))
        note_entry(b, cast->type, term);
    const cw_node *origin = NULL;
    if (!cw_is_pointer(cast->type) || cw_is_pointer(operand->type) || cw_is_null(operand) ||
        find_origins(b->shapes, operand, &origin) != 1 || cw_is_null(origin))
        return term;
    cw_term known = cw_map_get(&b->graph->terms, origin);
    return pointer_term(b, known[0], cast->type->base, term + 1);
}

static cw_term binary_value(builder *b, cw_node *node)
{
    if (cw_is_pointer(node->left->type) && cw_is_pointer(node->right->type)) {
        cw_term common = new_term(b, node->left->type);
        copy_into(b, node->left->type, common, node->left);
        copy_into(b, node->left->type, common, node->right);
        return NULL;
    }
    cw_term left = value_of(b, node->left), right = value_of(b, node->right);
    if (!cw_is_pointer(node->type))
        return NULL;
    return left ? left : right;
}

static cw_term list_value(builder *b, cw_node *list)
{
    cw_term term = new_term(b, list->type);
    const cw_record *record = list->type->record;
    CW_EACH (item, list->list) {
        if (list->type->kind == CW_TYPE_ARRAY) {
            copy_into(b, list->type->base, term, item);
            continue;
        }
        const cw_field *field =
            record->is_union && list->field ? list->field : record->fields.items[item_index];
        copy_into(b, field->entity.type, cw_field_term(b->shapes, record, term, field), item);
    }
    return term;
}

static void add_slots(builder *b, cw_call_site *site, const cw_type *type, cw_term term)
{
    for (int i = 0, count = cw_slot_count(b->shapes, type); i < count; i++)
        CW_PUSH(b->arena, site->slots, term[i]);
}

static cw_term call_value(builder *b, cw_node *call)
{
    const cw_function *callee = call->function;
    if (!callee->body) {
        CW_EACH (argument, call->list)
            value_of(b, argument);
        return cw_holds_pointers(b->shapes, call->type) ? cw_wild_term(b->shapes, call->type) : NULL;
    }
    cw_call_site site = {.call = call};
    CW_EACH (argument, call->list) {
        const cw_type *type = callee->parameters.items[argument_index]->entity.type;
        add_slots(b, &site, type, value_as(b, argument, type));
    }
    cw_term result = new_term(b, callee->result);
    add_slots(b, &site, callee->result, result);
    CW_PUSH(b->arena, b->graph->calls, site);
    return result;
}

static cw_term compute_value(builder *b, cw_node *node)
{
    switch (node->kind) {
    case CW_NODE_VARIABLE:
    case CW_NODE_DEREFERENCE:
    case CW_NODE_INDEX:
    case CW_NODE_MEMBER: return read_place(b, node);
    case CW_NODE_ADDRESS:
    case CW_NODE_DECAY: {
        place found = place_of(b, node->operand);
        return pointer_term(b, found.space, node->operand->type, found.term);
    }
    case CW_NODE_CAST: return cast_value(b, node);
    case CW_NODE_BINARY: return binary_value(b, node);
    case CW_NODE_LIST: return list_value(b, node);
    case CW_NODE_CALL: return call_value(b, node);
    case CW_NODE_ASSIGN: {
        cw_term target = place_of(b, node->left).term;
        copy_into(b, node->left->type, target, node->right);
        return target;
    }
    case CW_NODE_COMPOUND:
    case CW_NODE_STEP: value_of(b, node->right); return value_of(b, node->left);
    case CW_NODE_COMMA: value_of(b, node->left); return value_of(b, node->right);
    case CW_NODE_CONDITIONAL: {
        cw_term result = new_term(b, node->type);
        value_of(b, node->condition);
        copy_into(b, node->type, result, node->then);
        copy_into(b, node->type, result, node->otherwise);
        return result;
    }
    case CW_NODE_DECLARE: {
        cw_term target = variable_term(b, node->variable);
        if (node->operand)
            copy_into(b, node->variable->entity.type, target, node->operand);
        return NULL;
    }
    case CW_NODE_RETURN:
        if (node->operand)
            copy_into(b, b->graph->function->result, b->graph->result, node->operand);
        return NULL;
    default:
        CW_EACH (item, node->list)
            value_of(b, item);
        for (int i = 0; i < CW_CHILD_COUNT; i++)
            value_of(b, node->children[i]);
        return node->type ? new_term(b, node->type) : NULL;
    }
}

// Also takes statements, and NULL. The term is NULL unless the node's type holds pointers.
static cw_term value_of(builder *b, cw_node *node)
{
    if (!node)
        return NULL;
    cw_guard_stack(b->shapes->unit, node->at);
    cw_term term = remember(b, node, compute_value(b, node));
    int count = cw_is_pointer(node->type) ? cw_slot_count(b->shapes, node->type) : 0;
    if (count > 1)
        CW_PUSH(b->arena, b->graph->gates, (cw_gate){term, count});
    return term;
}

static void add_ports(builder *b, const cw_type *type, cw_term term, bool is_result)
{
    for (int i = 0, count = cw_slot_count(b->shapes, type); i < count; i++) {
        bool is_shared = i > 0 || !cw_is_pointer(type);
        CW_PUSH(b->arena, b->graph->ports,
                (cw_port){term[i], is_shared || !is_result, is_shared || is_result});
    }
}

// Two buffers may be one, so the pointers stored in them must agree.
static void seed_kernel_parameter(builder *b, const cw_type *type, cw_term term)
{
    flow(b, type->spaces == CW_SPACE_SHARED ? CW_SHARED_SLOT : CW_GLOBAL_SLOT, term[0]);
    make_wild(b, type->base, term + 1);
    note_entry(b, type, term);
}

cw_graph *cw_build_graph(cw_shapes *shapes, cw_function *function)
{
    builder b = {shapes, &shapes->unit->arena, CW_NEW(&shapes->unit->arena, cw_graph)};
    b.graph->function = function;
    for (int i = 0; i < CW_FIXED_SLOTS; i++)
        CW_PUSH(b.arena, b.graph->flows, NULL);
    CW_EACH (parameter, function->parameters) {
        const cw_type *type = parameter->entity.type;
        cw_term term = variable_term(&b, parameter);
        if (!function->is_kernel)
            add_ports(&b, type, term, false);
        else if (term)
            seed_kernel_parameter(&b, type, term);
    }
    b.graph->result = new_term(&b, function->result);
    add_ports(&b, function->result, b.graph->result, true);
    value_of(&b, function->body);
    return b.graph;
}
