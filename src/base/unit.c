// Runs a translation on its own stack, and the jumps by which errors leave it.
#include "src/base/unit.h"
#include "src/base/limits.h"

#include <locale.h>
#include <pthread.h>

#define MIB ((size_t)1 << 20)

// Room for the frames between two calls of cw_guard_stack, and for reporting the error.
#define STACK_RESERVE (2 * MIB)

struct cw_trap {
    jmp_buf jump;
    struct cw_trap *outer;
    cw_problem *volatile problem;
};

typedef struct job {
    cw_unit *unit;
    void (*body)(cw_unit *, void *);
    void *argument;
    bool had_memory;
} job;

cw_problem *cw_try(cw_unit *unit, void (*body)(void *), void *argument)
{
    const cw_context *context = unit->context;
    struct cw_trap trap;
    trap.outer = unit->trap;
    trap.problem = NULL;
    unit->trap = &trap;
    if (!setjmp(trap.jump))
        body(argument);
    unit->trap = trap.outer;
    unit->context = context;
    return trap.problem;
}

void cw_throw(cw_unit *unit, cw_problem *problem)
{
    unit->trap->problem = problem;
    longjmp(unit->trap->jump, 1);
}

void cw_fail(cw_unit *unit, const cw_token *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cw_problem *problem = cw_new_verror(unit, at, format, arguments);
    va_end(arguments);
    cw_throw(unit, problem);
}

void cw_abandon(cw_unit *unit, const cw_token *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cw_problem *problem = cw_new_verror(unit, at, format, arguments);
    va_end(arguments);
    CW_PUSH(&unit->arena, unit->problems, problem);
    unit->error_count++;
    while (unit->trap->outer)
        unit->trap = unit->trap->outer;
    cw_throw(unit, NULL);
}

void cw_guard_stack(cw_unit *unit, const cw_token *at)
{
    if ((uintptr_t)__builtin_frame_address(0) < (uintptr_t)unit->stack_limit)
        cw_abandon(unit, at, "the code is nested too deeply: the limit is %d MiB of stack", CW_MAX_STACK_MIB);
}

static void run_body(void *argument)
{
    const job *job = argument;
    job->body(job->unit, job->argument);
}

static void refuse_for_memory(cw_unit *unit, void *argument)
{
    (void)argument;
    cw_abandon(unit, NULL, "the translation needs too much memory: the limit is %d MiB", CW_MAX_MEMORY_MIB);
}

// Returns 0, or the cw_exhaustion that ended the job.
static int run_job(job *job)
{
    cw_unit *unit = job->unit;
    jmp_buf exhausted;
    unit->arena.exhausted = &exhausted;
    unit->context = NULL;
    unit->trap = NULL;
    switch (setjmp(exhausted)) {
    case 0: break;
    case CW_OVER_LIMIT: return CW_OVER_LIMIT;
    default: return CW_OUT_OF_MEMORY;
    }
    cw_problem *problem = cw_try(unit, run_body, job);
    if (problem && unit->error_count < CW_MAX_ERRORS)
        cw_report(unit, problem);
    return 0;
}

static void *run_thread(void *argument)
{
    job *job = argument;
    cw_unit *unit = job->unit;
    unit->stack_limit = (const char *)__builtin_frame_address(0) - CW_MAX_STACK_MIB * MIB;

    // The application's locale must not change how numbers are read and printed.
    locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!locale)
        return NULL;
    locale_t previous = uselocale(locale);

    int exhaustion = run_job(job);
    unit->arena.limit = 0;
    if (exhaustion == CW_OVER_LIMIT) {
        job->body = refuse_for_memory;
        exhaustion = run_job(job);
    }
    job->had_memory = !exhaustion;
    unit->arena.exhausted = NULL;
    unit->context = NULL;
    unit->trap = NULL;

    uselocale(previous);
    freelocale(locale);
    return NULL;
}

bool cw_unit_run(cw_unit *unit, const cw_request *request, void (*body)(cw_unit *, void *), void *argument)
{
    *unit =
        (cw_unit){.arena.limit = CW_MAX_MEMORY_MIB * MIB, .request = request, .profile = request->profile};
    job job = {unit, body, argument, false};

    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    if (pthread_attr_setstacksize(&attributes, CW_MAX_STACK_MIB * MIB + STACK_RESERVE) == 0 &&
        pthread_create(&thread, &attributes, run_thread, &job) == 0)
        pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    return job.had_memory;
}

void cw_unit_free(cw_unit *unit)
{
    if (unit->release_parser)
        unit->release_parser(unit->parser);
    cw_arena_free(&unit->arena);
    *unit = (cw_unit){0};
}
