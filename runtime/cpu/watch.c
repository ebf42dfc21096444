// Judges the accesses of a kernel that runs with --debug, and ends the launch at the first bad one.

#include "emit/cpu/watcher.h"
#include "runtime/cpu/cpu.h"

#include <dlfcn.h>

typedef struct watch {
    cw_watcher watcher;
    const cw_dispatch *dispatch;
    cw_error **error;
    cw_arena arena;
    CW_LIST(cw_region) regions; // the launch's, then the block's
    size_t stack_top;
    jmp_buf stop;
} watch;

static bool covers(const cw_region *region, size_t address, size_t size)
{
    size_t offset = address - (size_t)region->address;
    return offset <= region->size && size <= region->size - offset;
}

static void add_region(cw_watcher *watcher, const char *name, size_t address, size_t size)
{
    watch *w = (watch *)watcher;
    cw_region region = {name, (const char *)address, size ? size : w->dispatch->shared_bytes};
    CW_EACH (known, w->regions)
        if (known.address == region.address)
            return;
    CW_PUSH(&w->arena, w->regions, region);
}

static _Noreturn void stop(watch *w, int site, const char *mistake)
{
    const cw_place *place = &w->dispatch->translation->faults.items[site].place;
    const unsigned *block = w->watcher.block, *thread = w->watcher.thread;
    cw_set_error_at(w->error, CW_ERROR_KERNEL, (cw_location){place->file, place->line, place->column},
                    "%s, in block (%u, %u, %u), thread (%u, %u, %u)", mistake, block[0], block[1], block[2],
                    thread[0], thread[1], thread[2]);
    longjmp(w->stop, 1);
}

static _Noreturn void refuse(watch *w, const cw_region *region, size_t address, size_t size, int site)
{
    const char *where = address < 4096 ? "through a null pointer" : "outside every array";
    if (region)
        where = cw_format(&w->arena, "outside '%s', at byte %td of its %zu", region->name,
                          (ptrdiff_t)(address - (size_t)region->address), region->size);
    stop(w, site, cw_format(&w->arena, "access of %zu byte%s %s", size, size == 1 ? "" : "s", where));
}

static long long divide(cw_watcher *watcher, long long divisor, int site)
{
    if (!divisor)
        stop((watch *)watcher, site, "integer division by zero");
    return divisor;
}

// A thread's own variables lie on the stack, and strings and tables in the kernel's library.
static bool is_unlisted_memory(const watch *w, size_t address)
{
    Dl_info library;
    return (address > (size_t)__builtin_frame_address(0) && address < w->stack_top) ||
           dladdr((const void *)address, &library);
}

// The region that an address has most likely strayed from, if any is near.
static const cw_region *nearest_region(const watch *w, size_t address)
{
    const cw_region *nearest = NULL;
    size_t least = SIZE_MAX;
    CW_EACH (region, w->regions) {
        size_t start = (size_t)region.address;
        size_t distance = address < start ? start - address : address - start - region.size;
        if (distance < least && distance <= region.size) {
            least = distance;
            nearest = &w->regions.items[region_index];
        }
    }
    return nearest;
}

static void *check(cw_watcher *watcher, size_t base, size_t extent, size_t address, size_t size, int site)
{
    watch *w = (watch *)watcher;
    if (extent) {
        cw_region variable = {w->dispatch->translation->faults.items[site].text, (const char *)base, extent};
        if (!covers(&variable, address, size))
            refuse(w, &variable, address, size, site);
        return (void *)address;
    }
    // A pointer must stay in the array that it points into, or just past; arrays may touch or overlap.
    const cw_region *origin = NULL;
    bool is_listed = false;
    CW_EACH (region, w->regions) {
        bool is_inside = covers(&region, address, size);
        if (covers(&region, base, 0) && is_inside)
            return (void *)address;
        if (covers(&region, base, origin ? 1 : 0))
            origin = &w->regions.items[region_index];
        is_listed |= is_inside;
    }
    if (origin || !(is_listed || is_unlisted_memory(w, address)))
        refuse(w, origin ? origin : nearest_region(w, address), address, size, site);
    return (void *)address;
}

static void run(watch *w, cw_launcher *launcher, void *const *arguments)
{
    w->arena.exhausted = &w->stop;
    if (setjmp(w->stop)) {
        cw_set_memory_error(w->error); // unless an access has failed
        return;
    }
    for (int i = 0; i < w->dispatch->region_count; i++)
        CW_PUSH(&w->arena, w->regions, w->dispatch->regions[i]);
    launcher(arguments);
}

bool cw_launch_watched(cw_launcher *launcher, void *const *arguments, void *watcher,
                       const cw_dispatch *dispatch, cw_error **error)
{
    watch w = {.watcher = {.check = check, .divide = divide, .watch = add_region},
               .dispatch = dispatch,
               .error = error,
               .stack_top = (size_t)__builtin_frame_address(0)};
    *(cw_watcher **)watcher = &w.watcher;
    run(&w, launcher, arguments);
    *(cw_watcher **)watcher = NULL;
    cw_arena_free(&w.arena);
    return !*error;
}
