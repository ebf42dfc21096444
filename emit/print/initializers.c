// Prints initialiser lists, compound literals and OpenCL's vector literals.
#include "emit/print/printer.h"

static void put_comma(cw_printer *p)
{
    cw_put(p, ",");
    cw_put_break(p);
}

static void put_vector(cw_printer *p, const cw_node *value)
{
    const cw_record *record = value->type->record;
    cw_putf(p, "(%s)(%s", record->entity.native, value->list.count ? "" : "0");
    p->nesting += 2;
    for (int i = 0; value->list.count && i < record->fields.count; i++) {
        if (i)
            put_comma(p);
        p->nesting++;
        if (i < value->list.count)
            cw_put_expression(p, cw_as_exact(p, value->list.items[i]), CW_LEVEL_ASSIGNMENT);
        else
            cw_put(p, "0");
        p->nesting--;
    }
    p->nesting -= 2;
    cw_put(p, ")");
}

// `{0}` sets only a union's first member.
static const cw_field *widest_field(const cw_record *record)
{
    const cw_field *widest = record->fields.count ? record->fields.items[0] : NULL;
    CW_EACH (field, record->fields)
        if (record->is_union && cw_size_of(field->entity.type) > cw_size_of(widest->entity.type))
            widest = field;
    return widest;
}

static void put_designator(cw_printer *p, const cw_record *record, const cw_field *field)
{
    if (!cw_has_inner_padding(p, record) && (!record->is_union || field == record->fields.items[0]))
        return;
    cw_put(p, ".");
    cw_put_field(p, record, field);
    cw_put(p, " = ");
}

static void put_zero(cw_printer *p, const cw_type *type)
{
    cw_guard_stack(p->unit, NULL);
    if (cw_is_scalar(type)) {
        cw_put(p, "0");
    } else if (cw_is_vector(p, type)) {
        cw_putf(p, "(%s)(0)", type->record->entity.native);
    } else {
        const cw_field *field = type->kind == CW_TYPE_RECORD ? widest_field(type->record) : NULL;
        cw_put(p, "{");
        if (field)
            put_designator(p, type->record, field);
        if (field || type->kind == CW_TYPE_ARRAY)
            put_zero(p, field ? field->entity.type : type->base);
        else
            cw_put(p, "{0}"); // the padding that stands for no fields
        cw_put(p, "}");
    }
}

static void put_items(cw_printer *p, const cw_node *list, const cw_type *type)
{
    const cw_record *record = type->kind == CW_TYPE_RECORD ? type->record : NULL;
    cw_put(p, "{");
    p->nesting += 2;
    CW_EACH (item, list->list) {
        const cw_field *field = !record                           ? NULL
                                : record->is_union && list->field ? list->field
                                                                  : record->fields.items[item_index];
        if (item_index)
            put_comma(p);
        if (field)
            put_designator(p, record, field);
        cw_put_initializer(p, item, field ? field->entity.type : type->base);
    }
    p->nesting -= 2;
    cw_put(p, "}");
}

void cw_put_initializer(cw_printer *p, const cw_node *value, const cw_type *type)
{
    cw_guard_stack(p->unit, value->at);
    bool is_list = value->kind == CW_NODE_LIST;
    if (value->kind == CW_NODE_ZERO || (is_list && !value->list.count)) {
        put_zero(p, type);
    } else if (is_list && !cw_is_vector(p, type)) {
        put_items(p, value, type);
    } else {
        p->nesting++;
        cw_put_expression(p, cw_as_assigned(p, value, type), CW_LEVEL_ASSIGNMENT);
        p->nesting--;
    }
}

void cw_put_compound_literal(cw_printer *p, const cw_node *value)
{
    if (cw_is_vector(p, value->type)) {
        put_vector(p, value);
        return;
    }
    cw_put(p, "(");
    cw_put_type(p, cw_unqualified(p->unit, value->type));
    cw_put(p, ")");
    cw_put_initializer(p, value, value->type);
}
