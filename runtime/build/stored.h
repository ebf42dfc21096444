// A build as bytes, for saved files and for the cache.
#pragma once

#include "runtime/base/file.h"
#include "runtime/build/build.h"

// Names a cache entry. A saved file's is all zeros.
typedef struct cw_key {
    uint64_t words[2];
} cw_key;

cw_key cw_hash(const void *bytes, size_t size); // XXH3-128, as in a cw_dependency

bool cw_encode_build(const cw_build *build, cw_key key, cw_arena *arena, cw_bytes *bytes, cw_error **error);

// Checks all that it reads, and the key unless that is NULL. The result is not yet described.
cw_build *cw_decode_build(cw_bytes bytes, const cw_key *key, cw_error **error);

// Whether the indices, offsets and sizes in them agree with each other. Each layout is checked by itself.
bool cw_is_sound_layout(const cw_layout *layout);
bool cw_is_sound(const cw_translation *translation);

enum { CW_MAX_STORED_BYTES = 1 << 30, CW_MAX_LAYOUT_DEPTH = 1100 };
