// From C++ types to C types. Records are in records.c.
#include "emit/lower/lowering.h"

#include <limits.h>

bool cw_is_built_in_place(const cw_type *type)
{
    return type->kind == CW_TYPE_RECORD && !type->record->is_trivially_copyable;
}

bool cw_leads_to_function(const cw_type *type)
{
    while (type->kind == CW_TYPE_POINTER || cw_is_reference(type))
        type = type->base;
    return type->kind == CW_TYPE_FUNCTION;
}

static cw_type *variant_of(cw_lowering *lowering, const cw_type *type, unsigned qualifiers)
{
    cw_type *copy = cw_copy(&lowering->unit->arena, type, sizeof *type);
    copy->qualifiers = (unsigned char)qualifiers;
    copy->alias = NULL;
    return copy;
}

static cw_entity plain_entity(cw_lowering *lowering, const cw_entity *source, const cw_type *type)
{
    cw_entity entity = {.kind = source->kind, .at = source->at, .type = type};
    if (source->name)
        entity.name = cw_intern_string(lowering->unit, cw_suggest_name(lowering, source));
    entity.declarations = source->declarations;
    entity.native = source->native;
    entity.is_builtin = source->is_builtin;
    return entity;
}

static cw_enum *lower_enum(cw_lowering *lowering, const cw_enum *source)
{
    cw_arena *arena = &lowering->unit->arena;
    cw_enum *plain = cw_map_get(&lowering->entities, source);
    if (plain)
        return plain;
    plain = CW_NEW(arena, cw_enum);
    plain->underlying = cw_basic_type(source->underlying->kind);
    plain->entity = plain_entity(lowering, &source->entity, plain->underlying);
    cw_map_put(arena, &lowering->entities, source, plain);

    CW_EACH (enumerator, source->enumerators) {
        // C's enumerators are ints.
        if (enumerator->value > INT_MAX ||
            enumerator->value < (cw_is_signed(plain->underlying) ? INT_MIN : 0))
            continue;
        cw_enumerator *copy = CW_NEW(arena, cw_enumerator);
        copy->entity = plain_entity(lowering, &enumerator->entity, cw_basic_type(CW_TYPE_INT));
        copy->entity.parent = &plain->entity;
        copy->value = enumerator->value;
        CW_PUSH(arena, plain->enumerators, copy);
        cw_map_put(arena, &lowering->entities, enumerator, copy);
    }
    return plain;
}

cw_enumerator *cw_lower_enumerator(cw_lowering *lowering, const cw_enumerator *enumerator)
{
    if (enumerator->entity.type->kind != CW_TYPE_ENUM)
        return NULL;
    lower_enum(lowering, enumerator->entity.type->enumeration);
    return cw_map_get(&lowering->entities, enumerator);
}

// A typedef inside a class, function or template says little once that is gone. One of a pointer or array
// could not take an address space.
static bool is_worth_keeping(const cw_entity *alias)
{
    const cw_type *type = alias->type;
    if (alias->kind != CW_ENTITY_ALIAS || alias->is_instance || !alias->declarations.count || !type ||
        type->qualifiers || (alias->parent && alias->parent->kind != CW_ENTITY_NAMESPACE))
        return false;
    if (type->kind == CW_TYPE_RECORD)
        return !alias->is_builtin && type->record->entity.name && type->record->entity.name != alias->name;
    return cw_is_arithmetic(type);
}

static const cw_entity *lower_alias(cw_lowering *lowering, const cw_type *type)
{
    const cw_entity *alias = type->alias;
    if (!alias || !is_worth_keeping(alias))
        return NULL;
    cw_entity *plain = cw_map_get(&lowering->entities, alias);
    if (plain)
        return plain;
    const cw_type *meaning = cw_lower_type(lowering, variant_of(lowering, alias->type, 0));
    if ((plain = cw_map_get(&lowering->entities, alias)))
        return plain; // the record that it names mentions it
    plain = CW_NEW(&lowering->unit->arena, cw_entity);
    *plain = plain_entity(lowering, alias, meaning);
    if (alias->is_builtin)
        plain->name = alias->name;
    cw_map_put(&lowering->unit->arena, &lowering->entities, alias, plain);
    return plain;
}

static const cw_type *lower_record_type(cw_lowering *lowering, const cw_type *type)
{
    const cw_plain_record *plain = cw_lower_record(lowering, type->record);
    if (!type->record->entity.name && type->alias && is_worth_keeping(type->alias))
        plain->record->entity.name = type->alias->name;
    unsigned qualifiers = type->qualifiers & (plain->has_mutable ? ~(unsigned)CW_CONST : ~0U);
    const cw_entity *alias = lower_alias(lowering, type);
    if (!qualifiers && !alias)
        return plain->record->entity.type;
    cw_type *result = variant_of(lowering, plain->record->entity.type, qualifiers);
    result->alias = alias;
    return result;
}

static const cw_type *lower_pointer(cw_lowering *lowering, const cw_type *type)
{
    if (type->base->kind == CW_TYPE_FUNCTION)
        return variant_of(lowering, cw_basic_type(CW_TYPE_ULONG), type->qualifiers & ~(unsigned)CW_RESTRICT);
    const cw_type *base = cw_lower_type(lowering, type->base);
    if (base == type->base && type->kind == CW_TYPE_POINTER && !type->alias)
        return type;
    cw_type *result = variant_of(lowering, type, type->qualifiers);
    result->kind = CW_TYPE_POINTER;
    result->base = base;
    return result;
}

const cw_type *cw_lower_type(cw_lowering *lowering, const cw_type *type)
{
    cw_guard_stack(lowering->unit, NULL);
    cw_type *result = NULL;
    switch (type->kind) {
    case CW_TYPE_RECORD: return lower_record_type(lowering, type);
    case CW_TYPE_POINTER:
    case CW_TYPE_REFERENCE:
    case CW_TYPE_RVALUE_REFERENCE: return lower_pointer(lowering, type);
    case CW_TYPE_FUNCTION: return cw_basic_type(CW_TYPE_ULONG);
    case CW_TYPE_NULLPTR:
        return variant_of(lowering, cw_pointer_to(lowering->unit, cw_basic_type(CW_TYPE_VOID)),
                          type->qualifiers);
    case CW_TYPE_ENUM: {
        const cw_enum *plain = lower_enum(lowering, type->enumeration);
        result = variant_of(lowering, plain->underlying, type->qualifiers);
        result->alias = plain->entity.name ? &plain->entity : NULL;
        return result;
    }
    case CW_TYPE_ARRAY: {
        const cw_type *element = cw_lower_type(lowering, type->base);
        result = variant_of(lowering, type, element->qualifiers);
        result->base = element;
        result->written_length = cw_lower_spelling(lowering, type->written_length);
        return result;
    }
    default:
        if (!type->alias)
            return type;
        result = variant_of(lowering, type, type->qualifiers);
        result->alias = lower_alias(lowering, type);
        return result;
    }
}
