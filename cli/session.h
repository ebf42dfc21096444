// One run of the command: its words, the memory that lasts as long as it does, and its ways to end early.
#pragma once

#include <crosswarp.h>
#include <jansson.h>
#include <stdio.h>

#define PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { EXIT_USAGE = 2 };

typedef struct command command;

// A flag as it was given. `value` is "" if it takes none.
typedef struct given_flag {
    int id;
    const char *value;
} given_flag;

typedef struct session {
    const command *command;
    given_flag *flags;
    int flag_count;
    const char **operands;
    int operand_count;

    cw_error *error; // for the library's calls; see stop_on_error
    cw_registry *registry;

    bool reports_json, reports_colour;
    FILE *relay; // in a job's process: where diagnostics go, for the command's own process to report

    // Hash tables.
    json_t *reported; // the diagnostics so far, by their place and text
    json_t *sources;  // the files that were read, by device and inode
    json_t *texts;    // see source_lines

    struct block *blocks;
} session;

session new_session(void);
void free_session(session *s);

// Zeroed memory that lasts as long as the session.
void *allocate(session *s, size_t count, size_t size);
char *format_text(session *s, const char *format, ...) PRINTF(2);
char *join_text(session *s, const char *list, const char *item); // "a, b"; `list` may be NULL

// Splits a copy of `text` at any of `separators`. The result ends in NULL.
char **split_text(session *s, const char *text, const char *separators, int *count);

// These print a message and exit, with status 1 and 2.
_Noreturn void fail(session *s, const char *format, ...) PRINTF(2);
_Noreturn void fail_usage(session *s, const char *format, ...) PRINTF(2);

// Reports the library's error, if there is one, and exits.
void stop_on_error(session *s);
// Likewise, but an error about an argument is wrong usage.
void stop_on_usage_error(session *s);
void clear_error(session *s);
