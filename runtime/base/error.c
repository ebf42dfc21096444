#include "runtime/base/error.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cw_error {
    cw_status status;
    const char *message;
    cw_diagnostic_info *diagnostics;
    int diagnostic_count;
    cw_arena arena;
};

// What is reported when there is no memory for a report.
static const cw_error no_memory = {.status = CW_ERROR_MEMORY, .message = "out of memory"};

typedef struct draft {
    cw_error *error;
    const char *text;
    const cw_diagnostic_info *items;
    int count;
} draft;

cw_status cw_error_status(const cw_error *error)
{
    return error ? error->status : CW_OK;
}

const char *cw_error_message(const cw_error *error)
{
    return error ? error->message : "no error";
}

const cw_diagnostic_info *cw_error_diagnostic(const cw_error *error, int index)
{
    return error && index >= 0 && index < error->diagnostic_count ? &error->diagnostics[index] : NULL;
}

void cw_error_free(cw_error *error)
{
    if (!error || error == &no_memory)
        return;
    cw_arena_free(&error->arena);
    free(error);
}

bool cw_set_memory_error(cw_error **error)
{
    if (!*error)
        *error = (cw_error *)&no_memory;
    return false;
}

static const char *copy_text(cw_arena *arena, const char *text)
{
    return text ? cw_copy_string(arena, text, strlen(text)) : NULL;
}

static void append_caret(cw_arena *arena, cw_text *text, const cw_diagnostic_info *item)
{
    int column = item->location.column, last = item->last_column > column ? item->last_column : column;
    const char *line = item->source_line;
    cw_append(arena, text, "\n");
    for (int i = 1; i <= last && i <= (int)strlen(line) + 1; i++) {
        bool continues_character = (line[i - 1] & 0xc0) == 0x80;
        bool is_underlined = item->first_column && i >= item->first_column;
        if (!continues_character)
            cw_append(arena, text,
                      i == column           ? "^"
                      : is_underlined       ? "~"
                      : line[i - 1] == '\t' ? "\t"
                                            : " ");
    }
}

static void append_diagnostic(cw_arena *arena, cw_text *text, const cw_diagnostic_info *item)
{
    enum { LONGEST_SHOWN_LINE = 400 };
    static const char *const levels[] = {"error", "warning", "note"};
    const cw_location *at = &item->location;
    cw_append(arena, text, text->length ? "\n" : "");
    if (at->file && at->column)
        cw_appendf(arena, text, "%s:%d:%d: ", at->file, at->line, at->column);
    else if (at->file)
        cw_appendf(arena, text, "%s:%d: ", at->file, at->line);
    cw_appendf(arena, text, "%s: %s", levels[item->level], item->text);
    if (!item->source_line || strlen(item->source_line) > LONGEST_SHOWN_LINE)
        return;
    cw_appendf(arena, text, "\n%s", item->source_line);
    if (at->column)
        append_caret(arena, text, item);
}

static void fill_error(cw_arena *arena, void *argument)
{
    const draft *d = argument;
    cw_text message = {0};
    cw_append(arena, &message, d->text ? d->text : "");
    d->error->diagnostics = CW_NEW_ARRAY(arena, cw_diagnostic_info, d->count);
    d->error->diagnostic_count = d->count;
    for (int i = 0; i < d->count; i++) {
        cw_diagnostic_info *item = &d->error->diagnostics[i];
        *item = d->items[i];
        item->location.file = copy_text(arena, item->location.file);
        item->text = copy_text(arena, item->text);
        item->source_line = copy_text(arena, item->source_line);
        if (!d->text)
            append_diagnostic(arena, &message, item);
    }
    d->error->message = message.bytes;
}

// With no text, the message is made from the diagnostics.
static bool set(cw_error **error, cw_status status, const char *text, const cw_diagnostic_info *items,
                int count)
{
    cw_error *made = *error ? NULL : cw_allocate(sizeof *made, error);
    if (!made)
        return false;
    made->status = status;
    if (cw_in_arena(&made->arena, fill_error, &(draft){made, text, items, count}, error))
        *error = made;
    else
        cw_error_free(made);
    return false;
}

// As vasprintf, whatever the application's locale.
static int format_plainly(char **text, const char *format, va_list arguments)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return -1;
    locale_t previous = uselocale(plain);
    int length = vasprintf(text, format, arguments);
    uselocale(previous);
    freelocale(plain);
    return length;
}

// Sets `text`, which is for free(), from the arguments after `format`. Returns from the caller if it cannot.
#define FORMAT_OR_RETURN(text, format, error)                    \
    do {                                                         \
        va_list arguments;                                       \
        va_start(arguments, format);                             \
        int length = format_plainly(&(text), format, arguments); \
        va_end(arguments);                                       \
        if (length < 0)                                          \
            return cw_set_memory_error(error);                   \
    } while (0)

bool cw_set_error(cw_error **error, cw_status status, const char *format, ...)
{
    char *text;
    FORMAT_OR_RETURN(text, format, error);
    set(error, status, text, NULL, 0);
    free(text);
    return false;
}

bool cw_set_error_at(cw_error **error, cw_status status, cw_location location, const char *format, ...)
{
    char *text;
    FORMAT_OR_RETURN(text, format, error);
    set(error, status, NULL, &(cw_diagnostic_info){.location = location, .text = text}, 1);
    free(text);
    return false;
}

bool cw_set_diagnostics(cw_error **error, cw_status status, const cw_diagnostic_info *items, int count)
{
    return set(error, status, NULL, items, count);
}

bool cw_set_file_error(cw_error **error, const char *verb, const char *path)
{
    if (errno == ENOMEM)
        return cw_set_memory_error(error);
    return cw_set_error(error, CW_ERROR_FILE, "cannot %s '%s': %m", verb, path);
}

bool cw_explain_error(cw_error **error, const char *format, ...)
{
    char *context;
    FORMAT_OR_RETURN(context, format, error);
    cw_error *failure = NULL;
    const char *message = *error == &no_memory || !*error
                              ? NULL
                              : cw_keep(&(*error)->arena, &failure, "%s: %s", context, (*error)->message);
    if (message)
        (*error)->message = message;
    free(context);
    return false;
}
