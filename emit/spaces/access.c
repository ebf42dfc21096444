#include "emit/spaces/access.h"

typedef struct survey {
    cw_unit *unit;
    cw_map *accesses;
} survey;

static bool indexes_array(const cw_node *node)
{
    return node->kind == CW_NODE_INDEX && node->left->kind == CW_NODE_DECAY;
}

cw_variable *cw_root_variable(const cw_node *place)
{
    while (place->kind == CW_NODE_MEMBER || indexes_array(place))
        place = place->kind == CW_NODE_MEMBER ? place->operand : place->left->operand;
    return place->kind == CW_NODE_VARIABLE ? place->variable : NULL;
}

static bool note_access(void *state, cw_node *node)
{
    survey *s = state;
    if (indexes_array(node)) {
        cw_guard_stack(s->unit, node->at);
        cw_walk(s->unit, node->left->operand, note_access, s);
        cw_walk(s->unit, node->right, note_access, s);
        return false;
    }
    bool takes_address = node->kind == CW_NODE_ADDRESS || node->kind == CW_NODE_DECAY;
    cw_variable *variable = takes_address || cw_is_write(node) ? cw_root_variable(node->operand) : NULL;
    if (!variable)
        return true;
    cw_access *access = cw_map_get(s->accesses, variable);
    if (!access) {
        access = CW_NEW(&s->unit->arena, cw_access);
        cw_map_put(&s->unit->arena, s->accesses, variable, access);
    }
    access->escapes |= takes_address;
    access->writes += !takes_address;
    return true;
}

void cw_note_accesses(cw_unit *unit, cw_map *accesses, cw_node *code)
{
    cw_walk(unit, code, note_access, &(survey){unit, accesses});
}

cw_access cw_access_to(const cw_map *accesses, const cw_variable *variable)
{
    const cw_access *access = cw_map_get(accesses, variable);
    return access ? *access : (cw_access){0};
}
