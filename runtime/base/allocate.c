#include "runtime/base/error.h"

#include <stdlib.h>

typedef struct order {
    size_t size;
    const char *format;
    va_list arguments;
    void *result;
} order;

void *cw_allocate(size_t size, cw_error **error)
{
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        cw_set_memory_error(error);
    return memory;
}

bool cw_in_arena(cw_arena *arena, void (*body)(cw_arena *, void *), void *argument, cw_error **error)
{
    jmp_buf exhausted, *outer = arena->exhausted;
    arena->exhausted = &exhausted;
    if (setjmp(exhausted))
        cw_set_memory_error(error);
    else
        body(arena, argument);
    arena->exhausted = outer;
    return !*error;
}

static void fill_order(cw_arena *arena, void *argument)
{
    order *o = argument;
    o->result = o->format ? cw_vformat(arena, o->format, o->arguments) : cw_alloc(arena, o->size);
}

void *cw_reserve(cw_arena *arena, size_t size, cw_error **error)
{
    order o = {.size = size};
    cw_in_arena(arena, fill_order, &o, error);
    return o.result;
}

char *cw_keep(cw_arena *arena, cw_error **error, const char *format, ...)
{
    order o = {.format = format};
    va_start(o.arguments, format);
    cw_in_arena(arena, fill_order, &o, error);
    va_end(o.arguments);
    return o.result;
}
