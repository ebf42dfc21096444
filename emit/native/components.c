// A component of an OpenCL vector has no address, and storing one rewrites the whole vector, which would undo
// what another thread stores in the rest:
//
//     points[i].y = 0;   ->   ((__global float *)&points[i])[1] = 0;
#include "emit/native/native.h"

static bool is_component(const cw_node *place)
{
    return place->kind == CW_NODE_MEMBER && place->operand->type->record->entity.native;
}

static unsigned space_of(const cw_node *place)
{
    while (place->kind == CW_NODE_MEMBER)
        place = place->operand;
    if (place->kind == CW_NODE_DEREFERENCE || place->kind == CW_NODE_INDEX)
        return place->left->type->spaces;
    cw_storage storage = place->kind == CW_NODE_VARIABLE ? place->variable->storage : CW_STORAGE_AUTOMATIC;
    return storage == CW_STORAGE_SHARED      ? CW_SPACE_SHARED
           : storage == CW_STORAGE_READ_ONLY ? CW_SPACE_CONSTANT
                                             : CW_SPACE_PRIVATE;
}

static const cw_type *pointer_in(cw_unit *unit, const cw_type *base, unsigned space)
{
    cw_type pointer = {.kind = CW_TYPE_POINTER, .spaces = (unsigned char)space, .base = base};
    return cw_copy(&unit->arena, &pointer, sizeof pointer);
}

static cw_node *as_element(cw_unit *unit, const cw_node *component)
{
    unsigned space = space_of(component);
    cw_node *vector = component->operand;
    cw_node *address =
        vector->kind == CW_NODE_DEREFERENCE
            ? vector->operand
            : cw_new_unary(unit, CW_NODE_ADDRESS, pointer_in(unit, vector->type, space), vector);
    int64_t index = component->field->offset / cw_size_of(component->type);
    return cw_c_new_index(unit, cw_new_cast(unit, pointer_in(unit, component->type, space), address),
                          cw_new_integer(unit, component->at, cw_basic_type(CW_TYPE_INT), index));
}

static cw_node *address_component(void *state, cw_node *node)
{
    cw_rewriter *r = state;
    bool is_store =
        node->kind == CW_NODE_ASSIGN || node->kind == CW_NODE_COMPOUND || node->kind == CW_NODE_STEP;
    if ((is_store || node->kind == CW_NODE_ADDRESS) && is_component(node->left) &&
        (!is_store || space_of(node->left) != CW_SPACE_PRIVATE))
        node->left = as_element(r->unit, node->left);
    return node;
}

bool cw_address_components(cw_c_module *module)
{
    cw_rewrite_functions(module, address_component);
    return false;
}
