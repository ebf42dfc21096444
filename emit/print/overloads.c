// Functions or records that want one name get the words for what differs among their parameters or fields:
//
//     sum(__global float *), sum(__local float *)   ->   sum_global, sum_local
//     scale(float, int), scale(double, int)         ->   scale_float, scale_double
#include "emit/print/printer.h"

enum { MAX_COMPARED = 16, MAX_WORDS = 3 };

static const cw_type *part_of(const cw_entity *entity, int index)
{
    if (entity->kind == CW_ENTITY_FUNCTION) {
        const cw_function *function = (const cw_function *)entity;
        return index < function->parameters.count ? function->parameters.items[index]->entity.type : NULL;
    }
    const cw_record *record = (const cw_record *)entity;
    return index < record->fields.count ? record->fields.items[index]->entity.type : NULL;
}

static const char *space_word(const cw_type *type)
{
    switch (type->kind == CW_TYPE_POINTER ? type->spaces : 0) {
    case CW_SPACE_GLOBAL: return "global";
    case CW_SPACE_SHARED: return "local";
    case CW_SPACE_PRIVATE: return "private";
    case CW_SPACE_CONSTANT: return "constant";
    default: return NULL;
    }
}

static const char *type_word(const cw_type *type)
{
    static const char *const words[] = {"void", "bool", "char",  "char", "uchar", "short", "ushort", "int",
                                        "uint", "long", "ulong", "long", "ulong", "float", "double"};
    while (type->base)
        type = type->base;
    if (type->kind == CW_TYPE_RECORD)
        return type->record->entity.name ? type->record->entity.name->text : NULL;
    return (int)type->kind < CW_COUNT(words) ? words[type->kind] : NULL;
}

typedef const char *describer(const cw_type *type);

static const char *word_for(const cw_symbol *symbol, int index, describer *describe)
{
    const cw_type *type = part_of(symbol->entity, index);
    return type ? describe(type) : NULL;
}

static bool differs(const cw_symbol_list *group, int index, describer *describe)
{
    const char *first = word_for(group->items[0], index, describe);
    CW_EACH (symbol, *group)
        if (word_for(symbol, index, describe) != first)
            return true;
    return false;
}

static void add_words(cw_printer *p, const cw_symbol_list *group, describer *describe)
{
    int positions[MAX_WORDS], count = 0;
    for (int index = 0; index < MAX_COMPARED && count < MAX_WORDS; index++)
        if (differs(group, index, describe))
            positions[count++] = index;
    CW_EACH (symbol, *group) {
        const char *previous = NULL;
        for (int i = 0; i < count; i++) {
            const char *word = word_for(symbol, positions[i], describe);
            if (word && (word != previous || describe == space_word))
                symbol->wanted =
                    cw_intern_string(p->unit, cw_format(p->arena, "%s_%s", symbol->wanted->text, word));
            previous = word;
        }
    }
}

static void tell_apart(cw_printer *p, cw_entity_kind kind, describer *describe)
{
    cw_map by_name = {0};
    CW_LIST(cw_symbol_list *) groups = {0};
    CW_EACH (symbol, p->symbols) {
        if (!symbol->entity || symbol->entity->kind != kind)
            continue;
        cw_symbol_list *group = cw_map_get(&by_name, symbol->wanted);
        if (!group) {
            group = CW_NEW(p->arena, cw_symbol_list);
            cw_map_put(p->arena, &by_name, symbol->wanted, group);
            CW_PUSH(p->arena, groups, group);
        }
        CW_PUSH(p->arena, *group, symbol);
    }
    CW_EACH (group, groups)
        if (group->count > 1)
            add_words(p, group, describe);
}

void cw_tell_namesakes_apart(cw_printer *p)
{
    tell_apart(p, CW_ENTITY_RECORD, space_word);
    tell_apart(p, CW_ENTITY_FUNCTION, type_word);
    tell_apart(p, CW_ENTITY_FUNCTION, space_word);
}
