// Whole files, in and out.
#pragma once

#include "runtime/base/error.h"

typedef struct cw_bytes {
    const void *data;
    size_t size;
} cw_bytes;

// The result is for free(), and has a zero after its `size` bytes. Refuses a file of more than `limit` bytes.
char *cw_load_file(const char *path, size_t limit, size_t *size, cw_error **error);

// Writes the pieces one after another. A reader sees the old file or the whole new one, and a failure leaves
// the old one as it was.
bool cw_store_file(const char *path, const cw_bytes *pieces, int count, cw_error **error);

// How the name begins of a file that is still being written, or whose writer was killed.
#define CW_TEMPORARY_PREFIX ".crosswarp-partial-"

bool cw_write_all(int file, const void *data, size_t size); // on failure, errno says why

bool cw_make_directories(const char *path, cw_error **error); // new ones are private to the user

// The value of an environment variable; NULL if it is unset or empty.
const char *cw_environment(const char *name);
