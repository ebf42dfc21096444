// Types and entities as C++ spells them, for messages and for the names of kernel instances.
#include <inttypes.h>
#include <string.h>

#include "src/tree/entity.h"

// Names can double with each level of nesting, so they are cut off here.
enum { MAX_TEXT = 4096 };

static void add_entity(cw_unit *unit, cw_text *text, const cw_entity *entity);
static void add_type(cw_unit *unit, cw_text *text, const cw_type *type);

static const char *qualifier_text(unsigned qualifiers)
{
    static const char *const texts[] = {"", "const ", "volatile ", "const volatile "};
    return texts[qualifiers & (CW_CONST | CW_VOLATILE)];
}

static bool needs_parentheses(const cw_type *pointer)
{
    return pointer->base->kind == CW_TYPE_ARRAY || pointer->base->kind == CW_TYPE_FUNCTION;
}

// The part of a type that stands before the declared name.
static void add_prefix(cw_unit *unit, cw_text *text, const cw_type *type)
{
    static const char *const basic[] = {"void",
                                        "bool",
                                        "char",
                                        "signed char",
                                        "unsigned char",
                                        "short",
                                        "unsigned short",
                                        "int",
                                        "unsigned int",
                                        "long",
                                        "unsigned long",
                                        "long long",
                                        "unsigned long long",
                                        "float",
                                        "double",
                                        "decltype(nullptr)"};
    cw_arena *arena = &unit->arena;
    cw_guard_stack(unit, NULL);
    if (type->kind == CW_TYPE_ARRAY || type->kind == CW_TYPE_FUNCTION) {
        add_prefix(unit, text, type->base);
    } else if (type->kind == CW_TYPE_POINTER || cw_is_reference(type)) {
        add_prefix(unit, text, type->base);
        const char *symbol = type->kind == CW_TYPE_POINTER     ? "*"
                             : type->kind == CW_TYPE_REFERENCE ? "&"
                                                               : "&&";
        cw_appendf(arena, text, "%s%s%s", needs_parentheses(type) ? "(" : "", symbol,
                   qualifier_text(type->qualifiers));
    } else {
        cw_append(arena, text, qualifier_text(type->qualifiers));
        if (type->kind == CW_TYPE_RECORD)
            add_entity(unit, text, &type->record->entity);
        else if (type->kind == CW_TYPE_ENUM)
            add_entity(unit, text, &type->enumeration->entity);
        else if (type->kind == CW_TYPE_PATTERN)
            cw_append(arena, text, type->alias ? type->alias->name->text : "auto");
        else
            cw_append(arena, text, basic[type->kind]);
        cw_append(arena, text, " ");
    }
}

static void add_type(cw_unit *unit, cw_text *text, const cw_type *type)
{
    cw_arena *arena = &unit->arena;
    add_prefix(unit, text, type);
    if (text->bytes[text->length - 1] == ' ')
        text->bytes[--text->length] = 0;
    for (; type->base && type->kind != CW_TYPE_PATTERN; type = type->base) {
        if (type->kind == CW_TYPE_ARRAY) {
            cw_append(arena, text, type->length < 0 ? "[]" : cw_format(arena, "[%" PRId64 "]", type->length));
        } else if (type->kind == CW_TYPE_FUNCTION) {
            cw_append(arena, text, "(");
            CW_EACH (parameter, type->parameters) {
                cw_append(arena, text, parameter_index ? ", " : "");
                add_type(unit, text, parameter);
            }
            cw_append(arena, text, type->is_variadic ? ", ...)" : ")");
        } else if (needs_parentheses(type)) {
            cw_append(arena, text, ")");
        }
    }
}

static void add_value(cw_unit *unit, cw_text *text, const cw_template_argument *argument)
{
    cw_arena *arena = &unit->arena;
    const cw_type *type = argument->type;
    if (argument->entity) {
        add_entity(unit, text, argument->entity);
    } else if (type->kind == CW_TYPE_BOOL) {
        cw_append(arena, text, argument->value ? "true" : "false");
    } else if (type->kind == CW_TYPE_POINTER || type->kind == CW_TYPE_NULLPTR) {
        cw_append(arena, text, "nullptr");
    } else {
        if (type->kind == CW_TYPE_ENUM)
            cw_appendf(arena, text, "(%s)", cw_type_text(unit, type));
        if (cw_is_signed(type) || argument->value >= 0)
            cw_appendf(arena, text, "%" PRId64, argument->value);
        else
            cw_appendf(arena, text, "%" PRIu64 "u", (uint64_t)argument->value);
    }
}

static void add_argument(cw_unit *unit, cw_text *text, const cw_template_argument *argument, bool *is_first)
{
    if (argument->kind == CW_ARGUMENT_PACK) {
        for (int i = 0; i < argument->pack.count; i++)
            add_argument(unit, text, &argument->pack.items[i], is_first);
        return;
    }
    cw_append(&unit->arena, text, *is_first ? "" : ", ");
    *is_first = false;
    if (argument->kind == CW_ARGUMENT_TYPE)
        add_type(unit, text, argument->type);
    else if (argument->kind == CW_ARGUMENT_VALUE)
        add_value(unit, text, argument);
    else if (argument->kind == CW_ARGUMENT_TEMPLATE)
        add_entity(unit, text, argument->entity);
    else
        cw_append(&unit->arena, text, "?");
}

static void add_entity(cw_unit *unit, cw_text *text, const cw_entity *entity)
{
    cw_arena *arena = &unit->arena;
    if (text->length > MAX_TEXT) {
        cw_append(arena, text, "...");
        return;
    }
    const cw_entity *parent = entity->parent;
    while (parent && parent->kind == CW_ENTITY_NAMESPACE && !parent->name)
        parent = parent->parent;
    if (parent && parent->kind != CW_ENTITY_FUNCTION) {
        add_entity(unit, text, parent);
        cw_append(arena, text, "::");
    }
    bool is_lambda = entity->kind == CW_ENTITY_RECORD && ((const cw_record *)entity)->is_lambda;
    cw_append(arena, text, is_lambda ? "(lambda)" : entity->name ? entity->name->text : "(unnamed)");
    if (entity->is_instance) {
        bool is_first = true;
        cw_append(arena, text, "<");
        for (int i = 0; i < entity->arguments.count; i++)
            add_argument(unit, text, &entity->arguments.items[i], &is_first);
        cw_append(arena, text, ">");
    }
}

const char *cw_type_text(cw_unit *unit, const cw_type *type)
{
    cw_text text = {0};
    add_type(unit, &text, type);
    return text.bytes;
}

const char *cw_entity_text(cw_unit *unit, const cw_entity *entity)
{
    cw_text text = {0};
    add_entity(unit, &text, entity);
    return text.bytes;
}

const char *cw_argument_text(cw_unit *unit, const cw_template_argument *argument)
{
    cw_text text = {0};
    bool is_first = true;
    add_argument(unit, &text, argument, &is_first);
    return text.bytes ? text.bytes : "";
}

const cw_attribute *cw_find_attribute(const cw_entity *entity, const char *name)
{
    for (int i = 0; i < entity->attributes.count; i++) {
        const cw_attribute *attribute = &entity->attributes.items[i];
        if (attribute->is_crosswarp && strcmp(attribute->name->name->text, name) == 0)
            return attribute;
    }
    return NULL;
}
