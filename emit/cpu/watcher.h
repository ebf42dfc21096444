// How a kernel built with checked accesses reports to the runtime. Its text declares the same struct.
#pragma once

#include <stddef.h>

// The thread-local pointer to a cw_watcher that such a kernel exports.
#define CW_WATCHER_SYMBOL "cw_current_watcher"

// `check` returns `address` only if the `size` bytes there may be used. They were reached from `base`: the
// start of a variable of `extent` bytes, or if that is 0, any pointer. `site` counts in the translation's
// faults. `divide` returns the divisor unless it is 0. `watch` announces a __shared__ variable; a size of 0
// stands for that of the launch's dynamic shared memory.
#define CW_WATCHER_FIELDS                                                                                   \
    void *(*check)(struct cw_watcher *, size_t base, size_t extent, size_t address, size_t size, int site); \
    long long (*divide)(struct cw_watcher *, long long divisor, int site);                                  \
    void (*watch)(struct cw_watcher *, const char *name, size_t address, size_t size);                      \
    unsigned block[3], thread[3];

typedef struct cw_watcher {
    CW_WATCHER_FIELDS
} cw_watcher;
