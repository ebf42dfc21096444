#include "emit/spaces/tags.h"

#include <inttypes.h>

enum { TAG_BITS = 3, TAG_SHIFT = 64 - TAG_BITS };

// Oclgrind numbers its buffers in the top 16 bits, so the lowest tag is left to global addresses too.
static int tag_of(cw_spaces space)
{
    return space == CW_SPACE_SHARED ? 2 : space == CW_SPACE_PRIVATE ? 3 : 4;
}

static cw_node *with_number(cw_unit *unit, cw_node *left, cw_token_kind op, int64_t number)
{
    cw_node *right = cw_new_integer(unit, left->at, cw_basic_type(CW_TYPE_INT), number);
    return cw_new_binary(unit, op, op == CW_TOKEN_EQUAL ? cw_basic_type(CW_TYPE_BOOL) : left->type, left,
                         right);
}

static cw_node *new_return(cw_unit *unit, cw_node *value)
{
    return cw_new_unary(unit, CW_NODE_RETURN, NULL, value);
}

static cw_function *known_helper(cw_tags *tags, const char *description)
{
    return cw_map_get(&tags->helpers, cw_intern_string(tags->unit, description));
}

static cw_function *new_helper(cw_tags *tags, const char *description, const char *name,
                               const cw_type *result)
{
    cw_function *helper = cw_c_new_function(tags->unit, NULL, name, result);
    cw_map_put(&tags->unit->arena, &tags->helpers, cw_intern_string(tags->unit, description), helper);
    return helper;
}

// Null must stay null, and is not always address 0 in every space:  return from ? converted : 0;
static void return_unless_null(cw_unit *unit, cw_function *helper, cw_node *converted)
{
    cw_node *choice = cw_new_node(unit, CW_NODE_CONDITIONAL, NULL, helper->result);
    choice->condition =
        cw_c_convert(unit, cw_basic_type(CW_TYPE_BOOL), cw_new_use(unit, NULL, helper->parameters.items[0]));
    choice->then = converted;
    choice->otherwise = cw_new_integer(unit, NULL, helper->result, 0);
    CW_PUSH(&unit->arena, helper->body->list, new_return(unit, choice));
}

cw_node *cw_tag(cw_tags *tags, cw_node *pointer)
{
    cw_unit *unit = tags->unit;
    const cw_type *word = cw_basic_type(CW_TYPE_ULONG);
    cw_spaces space = pointer->type->spaces;
    if (space == CW_SPACE_GLOBAL)
        return cw_new_cast(unit, word, pointer);
    const char *name = cw_format(&unit->arena, "cw_tag_%s", cw_spaces_text(unit, space));
    cw_function *helper = known_helper(tags, name);
    if (!helper) {
        helper = new_helper(tags, name, name, word);
        // Intel's compiler misses that an address escapes as an integer, but not that it does into a call.
        helper->is_noinline = helper->entity.is_builtin = space != CW_SPACE_CONSTANT;
        if (space == CW_SPACE_PRIVATE)
            tags->private_tagger = helper;
        const cw_type *anything = cw_qualified(unit, cw_basic_type(CW_TYPE_VOID), CW_CONST | CW_VOLATILE);
        cw_variable *from = cw_c_new_parameter(unit, helper, "pointer", cw_pointer_in(unit, anything, space));
        cw_node *address = cw_new_cast(unit, word, cw_new_use(unit, NULL, from));
        address = with_number(unit, with_number(unit, address, CW_TOKEN_SHIFT_LEFT, TAG_BITS),
                              CW_TOKEN_SHIFT_RIGHT, TAG_BITS);
        cw_node *tag = with_number(unit, cw_new_integer(unit, NULL, word, tag_of(space)), CW_TOKEN_SHIFT_LEFT,
                                   TAG_SHIFT);
        return_unless_null(unit, helper, cw_new_binary(unit, CW_TOKEN_PIPE, word, tag, address));
    }
    return cw_c_new_call(unit, pointer->at, helper, CW_NODES(unit, pointer));
}

cw_node *cw_untag(cw_tags *tags, const cw_type *type, cw_node *address)
{
    cw_unit *unit = tags->unit;
    if (type->spaces == CW_SPACE_GLOBAL)
        return cw_new_cast(unit, type, address);
    const char *name = cw_format(&unit->arena, "cw_as_%s", cw_spaces_text(unit, type->spaces));
    cw_function *helper = known_helper(tags, name);
    if (!helper) {
        helper = new_helper(tags, name, name, cw_pointer_in(unit, cw_basic_type(CW_TYPE_VOID), type->spaces));
        cw_variable *from = cw_c_new_parameter(unit, helper, "address", cw_basic_type(CW_TYPE_ULONG));
        // The signed shift restores the top bits of a canonical address.
        cw_node *bits = with_number(unit, cw_new_use(unit, NULL, from), CW_TOKEN_SHIFT_LEFT, TAG_BITS);
        bits = with_number(unit, cw_new_cast(unit, cw_basic_type(CW_TYPE_LONG), bits), CW_TOKEN_SHIFT_RIGHT,
                           TAG_BITS);
        return_unless_null(unit, helper, cw_new_cast(unit, helper->result, bits));
    }
    return cw_new_cast(unit, type, cw_c_new_call(unit, address->at, helper, CW_NODES(unit, address)));
}

static void describe_type(cw_unit *unit, cw_text *text, const cw_type *type, bool keeps_mixes)
{
    for (; type && !(cw_is_pointer(type) && cw_is_mixed(type->spaces) && !keeps_mixes); type = type->base)
        cw_appendf(&unit->arena, text, " %d.%d.%d.%" PRId64 ".%p", type->kind, type->qualifiers, type->spaces,
                   type->length, (void *)type->record);
    cw_append(&unit->arena, text, ",");
}

cw_node *cw_mark_unaligned(cw_tags *tags, cw_node *pointer)
{
    cw_unit *unit = tags->unit;
    const cw_type *held = cw_unqualified(unit, pointer->type->base);
    cw_text text = {0};
    describe_type(unit, &text, held, false);
    const cw_name *key = cw_intern_string(unit, text.bytes);
    cw_record *wrapper = cw_map_get(&tags->wrappers, key);
    if (!wrapper) {
        wrapper = cw_c_new_record(unit, pointer->at, "cw_unaligned");
        cw_c_add_field(unit, wrapper, "value", held)->alignment = 1;
        wrapper->alignment = 1;
        wrapper->is_packed = true;
        cw_map_put(&unit->arena, &tags->wrappers, key, wrapper);
        cw_map_put(&unit->arena, &tags->wrappers, wrapper, wrapper);
    }
    const cw_type *wrapped = cw_qualified(unit, wrapper->entity.type, pointer->type->base->qualifiers);
    pointer->type = cw_pointer_in(unit, wrapped, pointer->type->spaces);
    return pointer;
}

// Loads and stores of one type share a helper, whatever their mixes of spaces.
static const char *describe(cw_unit *unit, const cw_node *operation, cw_node_list arguments, int position,
                            const cw_type *target)
{
    cw_text text = {0};
    cw_appendf(&unit->arena, &text, "%d %d %d %d %p", operation->kind, operation->op, operation->is_postfix,
               position, operation->kind == CW_NODE_CALL ? (void *)operation->function : NULL);
    bool is_call = operation->kind == CW_NODE_CALL;
    describe_type(unit, &text, operation->kind == CW_NODE_COMPOUND ? operation->operand_type : NULL, false);
    describe_type(unit, &text, target, is_call);
    CW_EACH (argument, arguments)
        describe_type(unit, &text, cw_unqualified(unit, argument->type), is_call);
    return text.bytes;
}

static const char *verb_for(const cw_node *operation)
{
    static const char *const compound[] = {"add", "subtract", "multiply", "divide",     "modulo",
                                           "and", "or",       "xor",      "shift_left", "shift_right"};
    switch (operation->kind) {
    case CW_NODE_DEREFERENCE: return "load";
    case CW_NODE_ASSIGN: return "store";
    case CW_NODE_COMPOUND: return compound[operation->op - CW_TOKEN_PLUS];
    case CW_NODE_STEP: return operation->op == CW_TOKEN_INCREMENT ? "increment" : "decrement";
    default: return "call";
    }
}

// "cw_load_float"
static const char *name_for(cw_unit *unit, const cw_node *operation, const cw_type *target)
{
    const char *object = "pointer";
    if (operation->kind == CW_NODE_CALL)
        object = operation->function->entity.name->text;
    else if (target->kind == CW_TYPE_RECORD)
        object = target->record->entity.name ? target->record->entity.name->text : "struct";
    else if (!cw_is_pointer(target))
        object = cw_type_text(unit, cw_basic_type(target->kind));
    while (*object == '_')
        object++;
    char *name = cw_format(&unit->arena, "cw_%s_%s", verb_for(operation), object);
    for (char *c = name; *c; c++)
        if (*c == ' ')
            *c = '_';
    return name;
}

static cw_node *perform_in(cw_tags *tags, const cw_function *helper, const cw_node *operation, int position,
                           const cw_type *pointer)
{
    cw_unit *unit = tags->unit;
    cw_node_list arguments = {0};
    CW_EACH (parameter, helper->parameters) {
        cw_node *use = cw_new_use(unit, NULL, parameter);
        CW_PUSH(&unit->arena, arguments, parameter_index == position ? cw_untag(tags, pointer, use) : use);
    }
    if (operation->kind == CW_NODE_CALL)
        return cw_c_new_call(unit, NULL, operation->function, arguments);
    cw_node *place = cw_new_dereference(unit, arguments.items[0]);
    if (place->type->record && cw_map_get(&tags->wrappers, place->type->record))
        place = cw_new_member(unit, place, place->type->record->fields.items[0]);
    if (operation->kind == CW_NODE_DEREFERENCE)
        return place;
    cw_node *change = cw_new_unary(unit, operation->kind, operation->type, place);
    change->op = operation->op;
    change->is_postfix = operation->is_postfix;
    change->operand_type = operation->operand_type;
    change->right = arguments.count > 1 ? arguments.items[1] : NULL;
    return change;
}

//     if (address >> 61 == 2)
//         return *(__local float *)cw_as_shared(address);
//     return *(__global float *)address;
static void write_cases(cw_tags *tags, cw_function *helper, const cw_node *operation, int position,
                        const cw_type *target, cw_spaces spaces)
{
    cw_unit *unit = tags->unit;
    for (cw_spaces space = CW_SPACE_CONSTANT; spaces; space >>= 1) {
        if (!(spaces & space))
            continue;
        spaces &= ~space;
        cw_node *result = perform_in(tags, helper, operation, position, cw_pointer_in(unit, target, space));
        cw_node_list steps = helper->result->kind == CW_TYPE_VOID
                                 ? CW_NODES(unit, cw_new_statement(unit, result),
                                            cw_new_node(unit, CW_NODE_RETURN, NULL, NULL))
                                 : CW_NODES(unit, new_return(unit, result));
        if (!spaces) {
            CW_PUSH(&unit->arena, helper->body->list, steps.items[0]);
            break;
        }
        cw_node *tag = with_number(unit, cw_new_use(unit, NULL, helper->parameters.items[position]),
                                   CW_TOKEN_SHIFT_RIGHT, TAG_SHIFT);
        CW_PUSH(&unit->arena, helper->body->list,
                cw_c_new_if(unit, with_number(unit, tag, CW_TOKEN_EQUAL, tag_of(space)), steps,
                            (cw_node_list){0}));
    }
}

cw_node *cw_dispatch_on_tag(cw_tags *tags, const cw_node *operation, cw_node_list arguments, int position,
                            cw_spaces spaces)
{
    cw_unit *unit = tags->unit;
    const cw_type *target = arguments.items[position]->type->base;
    if (operation->kind != CW_NODE_CALL)
        target = cw_qualified(unit, cw_unqualified(unit, target), target->qualifiers & CW_VOLATILE);
    const char *description = describe(unit, operation, arguments, position, target);
    cw_function *helper = known_helper(tags, description);
    if (!helper) {
        helper = new_helper(tags, description, name_for(unit, operation, target),
                            cw_unqualified(unit, operation->type));
        CW_EACH (argument, arguments)
            if (argument_index == position)
                cw_c_new_parameter(unit, helper, "address", cw_basic_type(CW_TYPE_ULONG));
            else
                cw_c_new_parameter(unit, helper, "value", cw_unqualified(unit, argument->type));
        CW_PUSH(&unit->arena, tags->fresh, helper);
        cw_map_put(&unit->arena, &tags->served, helper, CW_NEW(&unit->arena, cw_spaces));
    }
    cw_spaces *served = cw_map_get(&tags->served, helper);
    if (spaces & ~*served) {
        *served |= spaces;
        helper->body->list.count = 0;
        write_cases(tags, helper, operation, position, target, *served);
    }
    cw_node *call = cw_c_new_call(unit, operation->at, helper, arguments);
    call->type = cw_unqualified(unit, operation->type);
    return call;
}
