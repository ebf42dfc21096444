// Compiled builds on disk, a file each. Trouble with the cache is never an error: it only costs time.
#pragma once

#include "runtime/build/stored.h"

// From all that decides a build but its headers, which the entry lists. A build that is only to be
// compiled has `translated` in place of `request`.
bool cw_cache_key(const cw_request *request, const cw_build *translated, const cw_compilation *compilation,
                  cw_key *key, cw_error **error);

bool cw_uses_cache(const cw_options *options);
cw_build *cw_cache_fetch(const cw_options *options, cw_key key); // NULL on a miss; not yet described
void cw_cache_store(const cw_options *options, cw_key key, const cw_build *build);

// Whether every header that was read, or sought in vain, is as it was.
bool cw_has_same_headers(const cw_translation *translation, const cw_source *source);
