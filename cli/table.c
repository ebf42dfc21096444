#include "cli/table.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "cli/report.h"

enum { COLUMN_GAP = 2 };

table new_table(session *s, int columns)
{
    return (table){.session = s, .columns = columns};
}

void add_cell(table *t, const char *text)
{
    if (t->count == t->capacity) {
        t->capacity = 2 * t->capacity + 64;
        const char **cells = allocate(t->session, (size_t)t->capacity, sizeof *cells);
        for (int i = 0; i < t->count; i++)
            cells[i] = t->cells[i];
        t->cells = cells;
    }
    t->cells[t->count++] = text ? text : "";
}

void add_row(table *t, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    add_cell(t, first);
    for (int i = 1; i < t->columns; i++)
        add_cell(t, va_arg(rest, const char *));
    va_end(rest);
}

void print_table(const table *t, int indent)
{
    int *widths = allocate(t->session, (size_t)t->columns, sizeof *widths);
    for (int i = 0; i < t->count; i++) {
        int length = (int)strlen(t->cells[i]), *width = &widths[i % t->columns];
        *width = length > *width ? length : *width;
    }
    for (int row = 0; row < t->count; row += t->columns) {
        int padding = indent; // held back, so that no line ends in spaces
        for (int column = 0; column < t->columns; column++) {
            const char *cell = t->cells[row + column];
            if (*cell) {
                printf("%*s", padding, "");
                print_plainly(stdout, cell);
                padding = 0;
            }
            padding += widths[column] - (int)strlen(cell) + COLUMN_GAP;
        }
        putchar('\n');
    }
}

const char *size_text(session *s, int64_t bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    if (bytes < 1024)
        return format_text(s, "%" PRId64 " B", bytes);
    int unit = 0;
    double amount = (double)bytes / 1024;
    for (; amount >= 1024 && unit + 1 < COUNT(units); unit++)
        amount /= 1024;
    return format_text(s, "%.*f %s", amount != (double)(int64_t)amount, amount, units[unit]);
}

const char *features_text(session *s, unsigned features)
{
    const char *names = NULL;
    for (unsigned bit = 1; cw_feature_name(bit); bit <<= 1)
        if (features & bit)
            names = join_text(s, names, cw_feature_name(bit));
    return names;
}
