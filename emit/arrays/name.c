// Reads the name of a generated kernel.
#include "emit/arrays/function.h"

#include <string.h>

typedef struct reader {
    cw_unit *unit;
    const char *whole, *next;
} reader;

static bool accept(reader *r, const char *text)
{
    r->next += strspn(r->next, " ");
    bool is_there = strncmp(r->next, text, strlen(text)) == 0;
    r->next += is_there ? strlen(text) : 0;
    return is_there;
}

static _Noreturn void fail_expected(reader *r, const char *what)
{
    cw_fail(r->unit, NULL, "in the kernel name '%s', expected %s %s%s%s", r->whole, what,
            *r->next ? "before '" : "at the end", r->next, *r->next ? "'" : "");
}

static const char *read_word(reader *r)
{
    accept(r, "");
    size_t length = strspn(r->next, "abcdefghijklmnopqrstuvwxyz0123456789_");
    r->next += length;
    return cw_copy_string(&r->unit->arena, r->next - length, length);
}

static cw_stride read_stride(reader *r)
{
    if (accept(r, "::1"))
        return CW_UNIT_STRIDE;
    if (accept(r, "::0"))
        return CW_ZERO_STRIDE;
    if (!accept(r, ":"))
        fail_expected(r, "':', '::1' or '::0'");
    return CW_ANY_STRIDE;
}

static cw_form read_form(reader *r)
{
    const char *start = r->next;
    cw_form form = {.element = cw_element_named(read_word(r))};
    if (!form.element) {
        r->next = start;
        fail_expected(r, "an element type such as float32");
    }
    if (!accept(r, "["))
        return form;
    do
        form.strides[form.ndim++] = read_stride(r);
    while (form.ndim < CW_MAX_FORM_DIMENSIONS && accept(r, ","));
    if (!accept(r, "]"))
        fail_expected(r, "']'");
    return form;
}

static bool read_forms(reader *r, cw_form_list *forms)
{
    if (!accept(r, "("))
        return false;
    do
        CW_PUSH(&r->unit->arena, *forms, read_form(r));
    while (accept(r, ","));
    if (!accept(r, ")"))
        fail_expected(r, "')'");
    return true;
}

const char *cw_function_part(cw_unit *unit, const char *name)
{
    size_t length = 0;
    for (int depth = 0; name[length] && (depth > 0 || !strchr("(.", name[length])); length++)
        depth += (name[length] == '<') - (name[length] == '>');
    return cw_copy_string(&unit->arena, name, length);
}

cw_array_name cw_read_array_name(cw_unit *unit, const char *name)
{
    cw_array_name read = {.text = name, .function = cw_function_part(unit, name)};
    reader r = {unit, name, name + strlen(read.function)};
    read.has_parameters = read_forms(&r, &read.parameters);
    if (accept(&r, ".")) {
        read.operation = read_word(&r);
        read.has_operands = read_forms(&r, &read.operands);
    }
    accept(&r, "");
    if (*r.next)
        fail_expected(&r, "nothing");
    return read;
}
