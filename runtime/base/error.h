// Making errors, and allocating so that running out of memory is one.
//
// Throughout the runtime, `error` points to a cw_error * and is never NULL. The first error set stays.
#pragma once

#include "crosswarp.h"
#include "src/base/arena.h"

// Begins a public function: gives it an `error` if the caller has none, and returns if one is set already.
#define CW_ENTER(error, failure)                                          \
    __attribute__((cleanup(cw_discard_error))) cw_error *unwanted = NULL; \
    if (!(error))                                                         \
        (error) = &unwanted;                                              \
    if (*(error))                                                         \
    return failure

static inline void cw_discard_error(cw_error **error)
{
    if (*error)
        cw_error_free(*error);
    *error = NULL;
}

// All that set an error return false, for the caller to pass on.
bool cw_set_error(cw_error **error, cw_status status, const char *format, ...) CW_PRINTF(3);
bool cw_set_error_at(cw_error **error, cw_status status, cw_location location, const char *format, ...)
    CW_PRINTF(4);
bool cw_set_diagnostics(cw_error **error, cw_status status, const cw_diagnostic_info *items, int count);
bool cw_set_file_error(cw_error **error, const char *verb, const char *path); // from errno: "cannot read ..."
bool cw_set_memory_error(cw_error **error);

// Puts "CONTEXT: " before the message of the error that is set.
bool cw_explain_error(cw_error **error, const char *format, ...) CW_PRINTF(2);

// Fails, naming the argument, if it is NULL.
#define CW_GIVEN(argument, error) \
    ((argument) || (cw_set_error(error, CW_ERROR_ARGUMENT, "%s: '%s' is NULL", __func__, #argument), false))

void *cw_allocate(size_t size, cw_error **error); // zeroed; for free()

// Runs `body`, which may allocate in the arena freely: if memory runs out it is left by a jump, and the error
// is set. So it must hold nothing else that needs releasing. Returns whether no error is set.
bool cw_in_arena(cw_arena *arena, void (*body)(cw_arena *, void *), void *argument, cw_error **error);

// Single allocations in an arena, which return NULL rather than jump.
void *cw_reserve(cw_arena *arena, size_t size, cw_error **error); // zeroed
char *cw_keep(cw_arena *arena, cw_error **error, const char *format, ...) CW_PRINTF(3);
