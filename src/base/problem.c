// Errors, warnings and remarks, with the notes that say how the code at hand was reached.
#include "src/base/limits.h"
#include "src/base/unit.h"

#include <string.h>

// Of a longer chain of macros, includes or instances, only the innermost steps and the last are shown.
enum { CHAIN_LENGTH = 8 };

static bool is_in_library(const cw_token *token)
{
    return token && token->file && token->file->is_builtin;
}

static cw_problem *new_problem(cw_unit *unit, cw_severity severity, const cw_token *at, const char *message)
{
    cw_problem *problem = CW_NEW(&unit->arena, cw_problem);
    *problem = (cw_problem){.severity = severity, .at = at, .message = message};
    return problem;
}

static void add_note(cw_unit *unit, cw_problem *problem, const cw_token *at, const char *message)
{
    CW_PUSH(&unit->arena, problem->notes, new_problem(unit, CW_SEVERITY_NOTE, at, message));
}

static void note_macros(cw_unit *unit, cw_problem *problem)
{
    int count = 0;
    for (const cw_expansion *step = problem->at->expansion; step; step = step->outer)
        if (!is_in_library(step->definition) && (count++ < CHAIN_LENGTH || !step->outer))
            cw_add_note(unit, problem, step->definition, "in the expansion of macro '%s', defined here",
                        step->name->text);
}

static void note_includes(cw_unit *unit, cw_problem *problem)
{
    int count = 0;
    for (const cw_file *file = problem->at->file; file && file->included_at; file = file->included_at->file)
        if (count++ < CHAIN_LENGTH || !file->included_at->file->included_at)
            cw_add_note(unit, problem, file->included_at, "in '%s', included here", file->path);
}

static void note_context(cw_unit *unit, cw_problem *problem)
{
    const cw_context *last = NULL;
    int count = 0;
    for (const cw_context *step = unit->context; step; step = step->outer) {
        if (is_in_library(step->at) || !step->message)
            continue;
        if (count++ < CHAIN_LENGTH)
            add_note(unit, problem, step->at, step->message);
        else
            last = step;
    }
    if (count > CHAIN_LENGTH + 1)
        cw_add_note(unit, problem, last->at, "(%d more steps are not shown)", count - CHAIN_LENGTH - 1);
    if (last)
        add_note(unit, problem, last->at, last->message);
}

static const cw_token *place_in_users_code(const cw_unit *unit, const cw_token *at)
{
    if (!is_in_library(at))
        return at;
    for (const cw_context *step = unit->context; step; step = step->outer)
        if (step->at && !is_in_library(step->at))
            return step->at;
    return at;
}

static cw_problem *new_located_problem(cw_unit *unit, cw_severity severity, const cw_token *at,
                                       const char *message)
{
    at = place_in_users_code(unit, at);
    cw_problem *problem = new_problem(unit, severity, at, message);
    if (at)
        note_macros(unit, problem);
    note_context(unit, problem);
    if (at)
        note_includes(unit, problem);
    return problem;
}

cw_problem *cw_new_verror(cw_unit *unit, const cw_token *at, const char *format, va_list arguments)
{
    return new_located_problem(unit, CW_SEVERITY_ERROR, at, cw_vformat(&unit->arena, format, arguments));
}

cw_problem *cw_new_error(cw_unit *unit, const cw_token *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cw_problem *problem = cw_new_verror(unit, at, format, arguments);
    va_end(arguments);
    return problem;
}

void cw_add_note(cw_unit *unit, cw_problem *problem, const cw_token *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = cw_vformat(&unit->arena, format, arguments);
    va_end(arguments);
    add_note(unit, problem, at, message);
}

static bool is_same_place(const cw_token *a, const cw_token *b)
{
    return a == b || (a && b && a->file == b->file && a->line == b->line && a->column == b->column);
}

void cw_report(cw_unit *unit, cw_problem *problem)
{
    bool is_error = problem->severity == CW_SEVERITY_ERROR;
    if (!is_error && unit->problems.count >= CW_MAX_WARNINGS)
        return;
    CW_EACH (earlier, unit->problems)
        if (is_same_place(earlier->at, problem->at) && strcmp(earlier->message, problem->message) == 0)
            return;
    if (is_error && unit->error_count >= CW_MAX_ERRORS)
        cw_abandon(unit, NULL, "too many errors; stopping after %d", CW_MAX_ERRORS);
    CW_PUSH(&unit->arena, unit->problems, problem);
    unit->error_count += is_error;
}

void cw_warn(cw_unit *unit, const cw_token *at, const char *format, ...)
{
    if (unit->problems.count >= CW_MAX_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = cw_vformat(&unit->arena, format, arguments);
    va_end(arguments);
    cw_report(unit, new_located_problem(unit, CW_SEVERITY_WARNING, at, message));
}

void cw_add_remark(cw_unit *unit, const cw_token *at, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = cw_vformat(&unit->arena, format, arguments);
    va_end(arguments);
    CW_PUSH(&unit->arena, unit->remarks, (cw_remark){place_in_users_code(unit, at), kind, message});
}
