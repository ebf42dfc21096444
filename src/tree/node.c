#include "src/tree/node.h"

cw_node *cw_new_node(cw_unit *unit, cw_node_kind kind, const cw_token *at, const cw_type *type)
{
    cw_node *node = CW_NEW(&unit->arena, cw_node);
    node->kind = kind;
    node->at = at;
    node->type = type;
    return node;
}

cw_node *cw_new_unary(cw_unit *unit, cw_node_kind kind, const cw_type *type, cw_node *operand)
{
    cw_node *node = cw_new_node(unit, kind, operand->at, type);
    node->operand = operand;
    return node;
}

cw_node *cw_new_binary(cw_unit *unit, cw_token_kind op, const cw_type *type, cw_node *left, cw_node *right)
{
    cw_node *node = cw_new_unary(unit, CW_NODE_BINARY, type, left);
    node->op = op;
    node->right = right;
    return node;
}

cw_node *cw_new_integer(cw_unit *unit, const cw_token *at, const cw_type *type, int64_t value)
{
    cw_node *node = cw_new_node(unit, CW_NODE_INTEGER, at, type);
    node->integer = value;
    return node;
}

cw_node *cw_new_cast(cw_unit *unit, const cw_type *type, cw_node *operand)
{
    return cw_new_unary(unit, CW_NODE_CAST, type, operand);
}

cw_node *cw_new_address(cw_unit *unit, cw_node *place)
{
    if (place->kind == CW_NODE_DEREFERENCE)
        return place->operand;
    return cw_new_unary(unit, CW_NODE_ADDRESS, cw_pointer_to(unit, place->type), place);
}

cw_node *cw_new_dereference(cw_unit *unit, cw_node *pointer)
{
    if (pointer->kind == CW_NODE_ADDRESS && pointer->operand->category == CW_LVALUE)
        return pointer->operand;
    cw_node *node = cw_new_unary(unit, CW_NODE_DEREFERENCE, pointer->type->base, pointer);
    node->category = CW_LVALUE;
    return node;
}

cw_node *cw_new_member(cw_unit *unit, cw_node *object, cw_field *field)
{
    const cw_type *type = cw_stored_type(unit, field->entity.type);
    unsigned inherited =
        object->type->qualifiers & (field->is_mutable ? CW_VOLATILE : CW_CONST | CW_VOLATILE);
    cw_node *node = cw_new_unary(unit, CW_NODE_MEMBER, cw_qualified(unit, type, inherited), object);
    node->category = object->category;
    node->field = field;
    return node;
}

cw_node *cw_new_assign(cw_unit *unit, cw_node *place, cw_node *value)
{
    cw_node *node = cw_new_unary(unit, CW_NODE_ASSIGN, place->type, place);
    node->category = CW_LVALUE;
    node->right = value;
    return node;
}

cw_node *cw_new_statement(cw_unit *unit, cw_node *expression)
{
    return cw_new_unary(unit, CW_NODE_EXPRESSION, NULL, expression);
}

cw_node *cw_new_declare(cw_unit *unit, cw_variable *variable, cw_node *initializer)
{
    cw_node *node = cw_new_node(unit, CW_NODE_DECLARE, variable->entity.at, NULL);
    node->variable = variable;
    node->operand = initializer;
    return node;
}

cw_node *cw_new_use(cw_unit *unit, const cw_token *at, cw_variable *variable)
{
    cw_node *node = cw_new_node(unit, CW_NODE_VARIABLE, at, cw_stored_type(unit, variable->entity.type));
    node->category = CW_LVALUE;
    node->variable = variable;
    return node;
}

cw_variable *cw_new_variable(cw_unit *unit, const cw_token *at, const char *name, const cw_type *type)
{
    cw_variable *variable = CW_NEW(&unit->arena, cw_variable);
    variable->entity =
        (cw_entity){.kind = CW_ENTITY_VARIABLE, .name = cw_intern_string(unit, name), .at = at, .type = type};
    variable->is_synthetic = true;
    return variable;
}

const cw_type *cw_stored_type(cw_unit *unit, const cw_type *type)
{
    return cw_is_reference(type) ? cw_pointer_to(unit, type->base) : type;
}

cw_node *cw_copy_tree(cw_unit *unit, const cw_node *node)
{
    if (!node)
        return NULL;
    cw_guard_stack(unit, node->at);
    cw_node *copy = cw_copy(&unit->arena, node, sizeof *node);
    for (int i = 0; i < CW_CHILD_COUNT; i++)
        copy->children[i] = cw_copy_tree(unit, node->children[i]);
    copy->list = (cw_node_list){0};
    CW_EACH (item, node->list)
        CW_PUSH(&unit->arena, copy->list, cw_copy_tree(unit, item));
    return copy;
}

// Every pass walks the whole tree, and most nodes are leaves or have empty children. Neither costs a call.
static bool is_leaf(const cw_node *node)
{
    return !((uintptr_t)node->condition | (uintptr_t)node->body | (uintptr_t)node->step |
             (uintptr_t)node->start | (uintptr_t)node->list.count);
}

typedef struct traversal {
    cw_unit *unit;
    bool (*visit)(void *state, cw_node *node);
    cw_node *(*change)(void *state, cw_node *node);
    void *state;
} traversal;

static void guard_stack(const traversal *t, const cw_node *node)
{
    if ((uintptr_t)__builtin_frame_address(0) < (uintptr_t)t->unit->stack_limit)
        cw_guard_stack(t->unit, node->at);
}

// Trees lie in the arena roughly in the order of the source, and a large program's do not fit the caches.
static void fetch_ahead(const cw_node *node)
{
    enum { DISTANCE = 4096, CACHE_LINE = 64 };
    for (size_t offset = 0; offset < 2 * sizeof *node; offset += CACHE_LINE)
        __builtin_prefetch((const char *)node + DISTANCE + offset);
}

static void walk_children(const traversal *t, cw_node *node);

static inline void walk(const traversal *t, cw_node *node)
{
    if (node && t->visit(t->state, node) && !is_leaf(node))
        walk_children(t, node);
}

// Children go in the order of the source: a FOR's start is stored last.
static void walk_children(const traversal *t, cw_node *node)
{
    guard_stack(t, node);
    fetch_ahead(node);
    for (int i = 0; i < node->list.count; i++)
        walk(t, node->list.items[i]);
    bool is_for = node->kind == CW_NODE_FOR;
    walk(t, is_for ? node->start : node->left);
    walk(t, is_for ? node->condition : node->right);
    walk(t, node->step);
    walk(t, is_for ? node->body : node->start);
}

void cw_walk(cw_unit *unit, cw_node *node, bool (*visit)(void *state, cw_node *node), void *state)
{
    walk(&(traversal){.unit = unit, .visit = visit, .state = state}, node);
}

static void rewrite_children(const traversal *t, cw_node *node);

static inline void rewrite(const traversal *t, cw_node **slot)
{
    cw_node *node = *slot;
    if (!node)
        return;
    if (!is_leaf(node))
        rewrite_children(t, node);
    *slot = t->change(t->state, node);
}

static void rewrite_children(const traversal *t, cw_node *node)
{
    guard_stack(t, node);
    fetch_ahead(node);
    for (int i = 0; i < node->list.count; i++)
        rewrite(t, &node->list.items[i]);
    bool is_for = node->kind == CW_NODE_FOR;
    rewrite(t, is_for ? &node->start : &node->left);
    rewrite(t, is_for ? &node->condition : &node->right);
    rewrite(t, &node->step);
    rewrite(t, is_for ? &node->body : &node->start);
}

cw_node *cw_rewrite(cw_unit *unit, cw_node *node, cw_node *(*change)(void *state, cw_node *node), void *state)
{
    rewrite(&(traversal){.unit = unit, .change = change, .state = state}, &node);
    return node;
}
