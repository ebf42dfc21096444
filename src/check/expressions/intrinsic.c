// Names that the compiler itself must know, since no library could define them.
#include <math.h>
#include <string.h>

#include "src/check/constants/constants.h"
#include "src/check/expressions/expressions.h"

// Questions about types

typedef enum trait {
    IS_SAME,
    IS_BASE_OF,
    IS_CLASS,
    IS_ENUM,
    IS_UNION,
    IS_EMPTY,
    IS_POLYMORPHIC,
    IS_AGGREGATE,
    IS_POD,
    IS_TRIVIAL,
    IS_TRIVIALLY_COPYABLE,
    HAS_TRIVIAL_CONSTRUCTOR,
    HAS_TRIVIAL_DESTRUCTOR,
} trait;

static bool is_class(const cw_type *type)
{
    return type->kind == CW_TYPE_RECORD && !type->record->is_union;
}

static bool has_trivial(const cw_type *type, cw_special special)
{
    type = cw_innermost_element(type);
    return type->kind == CW_TYPE_RECORD ? type->record->check->is_trivial[special] : cw_is_scalar(type);
}

static bool is_trivially_copyable(const cw_type *type)
{
    for (cw_special special = CW_COPY_CONSTRUCTOR; special < CW_SPECIAL_COUNT; special++)
        if (!has_trivial(type, special))
            return false;
    return true;
}

static bool has_trait(cw_checker *c, const cw_token *at, trait asked, const cw_type *type)
{
    const cw_record *record = type->kind == CW_TYPE_RECORD ? type->record : NULL;
    if (asked >= IS_EMPTY && cw_innermost_element(type)->kind == CW_TYPE_RECORD)
        cw_require_complete(c, at, cw_innermost_element(type));
    switch (asked) {
    case IS_CLASS: return is_class(type);
    case IS_ENUM: return type->kind == CW_TYPE_ENUM;
    case IS_UNION: return record && record->is_union;
    case IS_EMPTY: return is_class(type) && record->is_empty;
    case IS_POLYMORPHIC: return record && record->is_polymorphic;
    case IS_AGGREGATE: return record ? record->check->is_aggregate : type->kind == CW_TYPE_ARRAY;
    case IS_POD:
        return has_trait(c, at, IS_TRIVIAL, type) &&
               (!record || !record->check->bases.count || record->check->bases.count == record->fields.count);
    case IS_TRIVIAL: return is_trivially_copyable(type) && has_trivial(type, CW_DEFAULT_CONSTRUCTOR);
    case IS_TRIVIALLY_COPYABLE: return is_trivially_copyable(type);
    case HAS_TRIVIAL_CONSTRUCTOR: return has_trivial(type, CW_DEFAULT_CONSTRUCTOR);
    default: return cw_is_reference(type) || has_trivial(type, CW_DESTRUCTOR);
    }
}

static bool is_base_of(cw_checker *c, const cw_token *at, const cw_type *base, const cw_type *derived)
{
    if (!is_class(base) || !is_class(derived) || base->record == derived->record)
        return is_class(base) && is_class(derived);
    cw_require_complete(c, at, derived);
    return cw_base_depth(c, derived->record, base->record) >= 0;
}

static void add_type(cw_checker *c, void *types)
{
    CW_PUSH(c->arena, *(cw_type_list *)types, cw_read_type(c));
}

static cw_node *read_trait(cw_checker *c, const cw_token *at, int asked)
{
    cw_type_list types = {0};
    do
        cw_read_element(c, add_type, &types);
    while (cw_accept(c, CW_TOKEN_COMMA));
    if (types.count != (asked <= IS_BASE_OF ? 2 : 1))
        CW_FAIL(c, at, "'%s' takes %s", at->name->text, asked <= IS_BASE_OF ? "two types" : "one type");
    const cw_type *first = types.items[0], *last = types.items[types.count - 1];
    bool answer = asked == IS_SAME      ? cw_same_type(first, last)
                  : asked == IS_BASE_OF ? is_base_of(c, at, first, last)
                                        : has_trait(c, at, (trait)asked, first);
    return cw_new_integer(c->unit, at, CW_TYPE(BOOL), answer);
}

const cw_type *cw_read_intrinsic_type(cw_checker *c)
{
    if (!cw_token_is(c->site.token, "__underlying_type"))
        return NULL;
    const cw_token *at = cw_take(c);
    bool in_angles = cw_open_bracket(c, CW_TOKEN_LPAREN);
    const cw_type *type = cw_read_type(c);
    cw_close_bracket(c, CW_TOKEN_RPAREN, in_angles);
    if (cw_is_dependent(type))
        return cw_opaque_pattern(c, at, c->site.token);
    if (type->kind != CW_TYPE_ENUM)
        CW_FAIL(c, at, "'%s' is not an enum, so it has no underlying type", cw_spell(c, type));
    return type->enumeration->underlying;
}

// Values

static cw_node *read_designator(cw_checker *c, cw_node *object)
{
    object = cw_read_member(c, object);
    while (cw_peek(c) == CW_TOKEN_LBRACKET) {
        const cw_token *at = cw_take(c);
        object = cw_binary(c, at, CW_TOKEN_LBRACKET, object, cw_read_expression(c));
        cw_expect(c, CW_TOKEN_RBRACKET);
    }
    if (!object->type || object->category == CW_PRVALUE ||
        (object->kind == CW_NODE_MEMBER && object->field->bit_width))
        CW_FAIL(c, object->at, "offsetof needs a field that is no bit-field");
    return cw_accept(c, CW_TOKEN_DOT) ? read_designator(c, object) : object;
}

static cw_node *read_offsetof(cw_checker *c, const cw_token *at, int kind)
{
    const cw_type *type = cw_read_type(c), *result = cw_basic_type((cw_type_kind)kind);
    cw_require_complete(c, at, type);
    cw_expect(c, CW_TOKEN_COMMA);
    cw_node *null = cw_new_integer(c->unit, at, cw_pointer_to(c->unit, type), 0);
    cw_node *field = read_designator(c, cw_new_dereference(c->unit, null));
    return cw_require_constant(c, cw_new_cast(c->unit, result, cw_new_address(c->unit, field)), "the offset");
}

static cw_node *real_node(cw_checker *c, const cw_token *at, int kind, double value)
{
    cw_node *node = cw_new_node(c->unit, CW_NODE_FLOAT, at, cw_basic_type((cw_type_kind)kind));
    node->real = value;
    return node;
}

static cw_node *read_infinity(cw_checker *c, const cw_token *at, int kind)
{
    return real_node(c, at, kind, INFINITY);
}

static cw_node *read_nan(cw_checker *c, const cw_token *at, int kind)
{
    const cw_node *payload = cw_read_literal(c);
    if (payload->kind != CW_NODE_STRING || (*payload->string && strcmp(payload->string, "0") != 0))
        cw_fail_vendor_only(c, at, "a NaN with a payload", true);
    return real_node(c, at, kind, NAN);
}

// The hint is dropped.
static cw_node *read_expect(cw_checker *c, const cw_token *at, int hints)
{
    cw_node *value = cw_copy_initialize(c, CW_TYPE(LONG), cw_read_assignment(c));
    for (int i = 0; i < hints; i++) {
        cw_expect(c, CW_TOKEN_COMMA);
        cw_require_constant(c, cw_read_assignment(c),
                            cw_format(c->arena, "the hint of '%s'", at->name->text));
    }
    return value;
}

static cw_node *read_addressof(cw_checker *c, const cw_token *at, int op)
{
    return cw_builtin_unary(c, at, (cw_token_kind)op, cw_read_assignment(c), false);
}

static const struct {
    const char *name;
    cw_node *(*read)(cw_checker *c, const cw_token *at, int detail); // what is between the parentheses
    int detail;
} intrinsics[] = {
    {"__is_same", read_trait, IS_SAME},
    {"__is_same_as", read_trait, IS_SAME},
    {"__is_base_of", read_trait, IS_BASE_OF},
    {"__is_class", read_trait, IS_CLASS},
    {"__is_enum", read_trait, IS_ENUM},
    {"__is_union", read_trait, IS_UNION},
    {"__is_empty", read_trait, IS_EMPTY},
    {"__is_polymorphic", read_trait, IS_POLYMORPHIC},
    {"__is_aggregate", read_trait, IS_AGGREGATE},
    {"__is_pod", read_trait, IS_POD},
    {"__is_trivial", read_trait, IS_TRIVIAL},
    {"__is_trivially_copyable", read_trait, IS_TRIVIALLY_COPYABLE},
    {"__has_trivial_constructor", read_trait, HAS_TRIVIAL_CONSTRUCTOR},
    {"__has_trivial_destructor", read_trait, HAS_TRIVIAL_DESTRUCTOR},
    {"__builtin_offsetof", read_offsetof, CW_TYPE_ULONG},
    {"__builtin_inf", read_infinity, CW_TYPE_DOUBLE},
    {"__builtin_inff", read_infinity, CW_TYPE_FLOAT},
    {"__builtin_huge_val", read_infinity, CW_TYPE_DOUBLE},
    {"__builtin_huge_valf", read_infinity, CW_TYPE_FLOAT},
    {"__builtin_nan", read_nan, CW_TYPE_DOUBLE},
    {"__builtin_nanf", read_nan, CW_TYPE_FLOAT},
    {"__builtin_expect", read_expect, 1},
    {"__builtin_expect_with_probability", read_expect, 2},
    {"__builtin_addressof", read_addressof, CW_TOKEN_AMPERSAND},
};

static cw_node *read_function_name(cw_checker *c)
{
    const cw_token *at = cw_take(c);
    const cw_function *function = c->site.frame ? c->site.frame->function : NULL;
    const char *name = function ? function->entity.name->text : "";
    if (function && cw_token_is(at, "__PRETTY_FUNCTION__"))
        name = cw_entity_text(c->unit, &function->entity);
    return cw_string_node(c, at, name, strlen(name));
}

cw_node *cw_read_intrinsic(cw_checker *c)
{
    const cw_token *at = c->site.token;
    if (cw_peek(c) != CW_TOKEN_NAME || strncmp(at->name->text, "__", 2) != 0)
        return NULL;
    if (cw_names_its_function(at))
        return read_function_name(c);
    for (int i = 0; at[1].kind == CW_TOKEN_LPAREN && i < CW_COUNT(intrinsics); i++) {
        if (!cw_token_is(at, intrinsics[i].name))
            continue;
        cw_take(c);
        bool in_angles = cw_open_bracket(c, CW_TOKEN_LPAREN);
        cw_node *value = intrinsics[i].read(c, at, intrinsics[i].detail);
        cw_close_bracket(c, CW_TOKEN_RPAREN, in_angles);
        return value;
    }
    return NULL;
}

cw_node *cw_index_variable(cw_checker *c, const cw_token *at, const cw_variable *variable)
{
    static const char *const names[] = {[CW_THREAD_IDX] = "threadIdx",
                                        [CW_BLOCK_IDX] = "blockIdx",
                                        [CW_BLOCK_DIM] = "blockDim",
                                        [CW_GRID_DIM] = "gridDim"};
    for (int index = 0; variable->entity.is_builtin && variable->entity.name && index < CW_COUNT(names);
         index++) {
        if (strcmp(variable->entity.name->text, names[index]) != 0 ||
            !cw_find_attribute(&variable->entity, "intrinsic"))
            continue;
        cw_require_complete(c, at, variable->entity.type);
        cw_node *list = cw_new_node(c->unit, CW_NODE_LIST, at, variable->entity.type);
        for (int axis = 0; axis < 3; axis++) {
            cw_node *item = cw_new_node(c->unit, CW_NODE_THREAD_INDEX, at, CW_TYPE(UINT));
            item->index = (cw_index)index;
            item->axis = axis;
            CW_PUSH(c->arena, list->list, item);
        }
        return list;
    }
    return NULL;
}
