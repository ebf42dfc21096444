// Fuzzes the reader of cache entries and saved builds.
#include "runtime/build/stored.h"
#include "tests/fuzz/fuzz.h"

#include <xxhash.h>

XXH128_hash_t __wrap_XXH3_128bits(const void *bytes, size_t size);

// Every checksum is zero here, or no mutation would get past it.
XXH128_hash_t __wrap_XXH3_128bits(const void *bytes, size_t size)
{
    (void)bytes;
    (void)size;
    return (XXH128_hash_t){0, 0};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cw_error *error = NULL;
    cw_build *build = cw_build_from_bytes(data, size, &error), *again = NULL;
    insist(!build != !error, "there must be either a result or an error");
    cw_arena arena = {0};
    cw_bytes bytes;
    if (build && cw_encode_build(build, (cw_key){0}, &arena, &bytes, &error))
        again = cw_build_from_bytes(bytes.data, bytes.size, &error);
    insist(!build == !again, "what was read cannot be written and read again");
    cw_arena_free(&arena);
    cw_build_release(again);
    cw_build_release(build);
    cw_error_free(error);
    return 0;
}
