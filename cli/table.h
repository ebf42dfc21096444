// Text in aligned columns.
#pragma once

#include "cli/session.h"

typedef struct table {
    session *session;
    int columns;
    const char **cells;
    int count, capacity;
} table;

table new_table(session *s, int columns);
void add_cell(table *t, const char *text);      // the text must outlive the table; NULL is empty
void add_row(table *t, const char *first, ...); // one cell for each column
void print_table(const table *t, int indent);

const char *size_text(session *s, int64_t bytes);         // "48 KiB"
const char *features_text(session *s, unsigned features); // "double, atomics64"; NULL for none
