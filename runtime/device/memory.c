// Counted memory on a device, and the addresses by which struct arguments refer to it.
#include "runtime/device/device.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

// No process has memory here, so reading through an invented address on the host fails at once.
#define INVENTED_START ((uintptr_t)1 << 62)

enum { INVENTED_GAP = 1 << 16, FILL_BYTES = 1 << 18 };

static cw_memory *obtain(const cw_memory *wanted, cw_error **error)
{
    cw_device *device = wanted->device;
    cw_memory *memory = cw_allocate(sizeof *memory, error);
    if (!memory)
        return NULL;
    memcpy(memory, wanted, sizeof *memory);
    memory->references = 1;
    if (!memory->is_adopted)
        device->backend->allocate(device, memory, error);
    else if (device->backend->adopt_memory)
        device->backend->adopt_memory(device, memory, error);
    else
        memory->address = memory->native;
    if (*error) {
        free(memory);
        return NULL;
    }
    pthread_mutex_lock(&device->memories_lock);
    memory->next = device->memories;
    if (memory->next)
        memory->next->previous = memory;
    device->memories = memory;
    pthread_mutex_unlock(&device->memories_lock);
    return memory;
}

cw_memory *cw_new_memory(cw_device *device, size_t size, cw_memory_kind kind, cw_error **error)
{
    return obtain(&(cw_memory){.size = size ? size : 1, .kind = kind, .device = device}, error);
}

cw_memory *cw_adopt_memory(cw_device *device, void *native, size_t size, cw_memory_kind kind,
                           cw_error **error)
{
    return obtain(
        &(cw_memory){.size = size, .kind = kind, .native = native, .is_adopted = true, .device = device},
        error);
}

cw_memory *cw_retain_memory(cw_memory *memory)
{
    memory->references++;
    return memory;
}

// Listed ranges do not overlap, so one that overlaps another is that one.
static int compare_ranges(const void *a, const void *b)
{
    const cw_memory *x = a, *y = b;
    uintptr_t x_start = (uintptr_t)x->listed_address, y_start = (uintptr_t)y->listed_address;
    return x_start < y_start ? -(y_start - x_start >= x->size) : x_start - y_start >= y->size;
}

void cw_destroy_memory(cw_memory *memory)
{
    cw_device *device = memory->device;
    pthread_mutex_lock(&device->memories_lock);
    *(memory->previous ? &memory->previous->next : &device->memories) = memory->next;
    if (memory->next)
        memory->next->previous = memory->previous;
    if (memory->listed_address && cw_is_opencl(device))
        tdelete(memory, &device->addresses, compare_ranges);
    pthread_mutex_unlock(&device->memories_lock);
    device->backend->release(device, memory);
    if (memory->on_release)
        memory->on_release(memory->owner);
    free(memory);
}

void cw_release_memory(cw_memory *memory)
{
    if (!memory || --memory->references)
        return;
    cw_device *device = memory->device;
    cw_error *error = NULL;
    if (memory->map_count && device->backend->unmap)
        device->backend->unmap(device, device->default_queue->native, memory, &error);
    cw_drain_device(device, &error);
    cw_error_free(error);
    cw_destroy_memory(memory);
}

bool cw_fill_memory(cw_memory *memory, cw_queue *queue, const void *pattern, size_t size, cw_error **error)
{
    cw_device *device = memory->device;
    size_t filled = memory->size < FILL_BYTES ? memory->size : FILL_BYTES;
    char *seed = cw_allocate(filled, error);
    if (!seed)
        return false;
    for (size_t done = 0, step; done < filled; done += step) {
        step = done ? done : size;
        memcpy(seed + done, done ? seed : pattern, step < filled - done ? step : filled - done);
    }
    device->backend->write(device, queue->native, memory, 0, seed, filled, error);
    // The device doubles what is there, so a large array never crosses the bus.
    for (; !*error && filled < memory->size; filled *= 2)
        device->backend->copy(device, queue->native, memory, filled, memory, 0,
                              filled < memory->size - filled ? filled : memory->size - filled, error);
    cw_drain_queue(queue, error);
    free(seed);
    return !*error;
}

char *cw_list_address(cw_memory *memory, cw_error **error)
{
    cw_device *device = memory->device;
    pthread_mutex_lock(&device->memories_lock);
    if (!memory->listed_address && (memory->address || !cw_is_opencl(device))) {
        memory->listed_address = memory->address;
    } else if (!memory->listed_address) {
        memory->listed_address = (char *)(INVENTED_START + device->invented_bytes);
        device->invented_bytes += (memory->size / INVENTED_GAP + 2) * INVENTED_GAP;
    }
    if (cw_is_opencl(device) && !tsearch(memory, &device->addresses, compare_ranges)) {
        memory->listed_address = NULL;
        cw_set_memory_error(error);
    }
    char *address = memory->listed_address;
    pthread_mutex_unlock(&device->memories_lock);
    return address;
}

cw_memory *cw_resolve_address(cw_device *device, const char *address, size_t *offset)
{
    cw_memory *memory = NULL;
    pthread_mutex_lock(&device->memories_lock);
    // A pointer may lie just past the end.
    for (uintptr_t back = 0; back <= 1 && !memory; back++) {
        cw_memory byte = {.size = 1, .listed_address = (char *)((uintptr_t)address - back)};
        cw_memory **found = tfind(&byte, &device->addresses, compare_ranges);
        memory = found ? *found : NULL;
    }
    if (memory)
        *offset = (uintptr_t)address - (uintptr_t)memory->listed_address;
    pthread_mutex_unlock(&device->memories_lock);
    return memory;
}
