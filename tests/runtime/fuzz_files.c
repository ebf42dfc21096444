// A libFuzzer target for the two binary formats that the runtime reads: .npy files and stored builds.
#include "runtime/array/npy.h"
#include "runtime/build/stored.h"

#include <stdlib.h>
#include <string.h>

enum { CHECKSUM_START = 16, CHECKED_START = 32 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_npy(const uint8_t *data, size_t size)
{
    cw_error *error = NULL;
    cw_npy npy;
    if (cw_parse_npy((cw_bytes){data, size}, &npy, &error) &&
        (npy.start > size || npy.size > size - npy.start))
        abort();
    cw_error_free(error);
}

// The checksum is put right, or it would hide all that lies behind it. What is accepted must be saved again.
static void read_build(const uint8_t *data, size_t size)
{
    uint8_t *copy = size >= CHECKED_START ? malloc(size) : NULL;
    if (!copy)
        return;
    memcpy(copy, data, size);
    memcpy(copy + CHECKSUM_START, cw_hash(data + CHECKED_START, size - CHECKED_START).words, sizeof(cw_key));
    cw_build *build = cw_build_from_bytes(copy, size, NULL);
    cw_error *error = NULL;
    cw_arena arena = {0};
    cw_bytes again;
    if (build && cw_encode_build(build, (cw_key){0}, &arena, &again, &error))
        cw_build_release(cw_build_from_bytes(again.data, again.size, &error));
    if (error)
        abort();
    cw_arena_free(&arena);
    cw_build_release(build);
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_npy(data, size);
    read_build(data, size);
    return 0;
}
