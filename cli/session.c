#include "cli/session.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/flags.h"
#include "cli/report.h"

struct block {
    struct block *next;
    max_align_t bytes[];
};

static void *obtained(void *memory)
{
    if (!memory) {
        fputs("crosswarp: error: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

// With this, Jansson cannot leave part of a report out.
static void *allocate_json(size_t size)
{
    return obtained(malloc(size));
}

session new_session(void)
{
    json_set_alloc_funcs(allocate_json, free);
    return (session){.reported = json_object(), .sources = json_object(), .texts = json_object()};
}

void *allocate(session *s, size_t count, size_t size)
{
    bool fits = size == 0 || count <= PTRDIFF_MAX / 2 / size;
    struct block *block = obtained(fits ? calloc(1, sizeof *block + count * size) : NULL);
    block->next = s->blocks;
    s->blocks = block;
    return block->bytes;
}

static char *vformat_text(session *s, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = allocate(s, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *format_text(session *s, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(s, format, arguments);
    va_end(arguments);
    return text;
}

char *join_text(session *s, const char *list, const char *item)
{
    return format_text(s, "%s%s%s", list ? list : "", list ? ", " : "", item);
}

char **split_text(session *s, const char *text, const char *separators, int *count)
{
    *count = 1;
    for (const char *c = text; *c; c++)
        *count += strchr(separators, *c) != NULL;
    char **items = allocate(s, (size_t)*count + 1, sizeof *items);
    char *rest = format_text(s, "%s", text);
    for (int i = 0; i < *count; i++)
        items[i] = strsep(&rest, separators);
    return items;
}

void fail(session *s, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_message(s, CW_LEVEL_ERROR, vformat_text(s, format, arguments));
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void fail_usage(session *s, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_message(s, CW_LEVEL_ERROR, vformat_text(s, format, arguments));
    va_end(arguments);
    const char *name = s->command ? format_text(s, " %s", s->command->name) : "";
    report_message(s, CW_LEVEL_NOTE, format_text(s, "see 'crosswarp%s --help'", name));
    exit(EXIT_USAGE);
}

void stop_on_error(session *s)
{
    if (!s->error)
        return;
    report_error(s, s->error);
    exit(EXIT_FAILURE);
}

void stop_on_usage_error(session *s)
{
    if (cw_error_status(s->error) == CW_ERROR_ARGUMENT)
        fail_usage(s, "%s", cw_error_message(s->error));
    stop_on_error(s);
}

void clear_error(session *s)
{
    cw_error_free(s->error);
    s->error = NULL;
}

void free_session(session *s)
{
    clear_error(s);
    cw_registry_release(s->registry);
    json_decref(s->reported);
    json_decref(s->sources);
    json_decref(s->texts);
    while (s->blocks) {
        struct block *next = s->blocks->next;
        free(s->blocks);
        s->blocks = next;
    }
}
