// Copies between arrays and the host. Back ends move only plain ranges of bytes, so a strided copy is either
// a range for each run of elements, or one range that is rearranged on the host.
#include "runtime/array/array.h"

#include <stdlib.h>
#include <string.h>

// About how many bytes could be moved in the time that it takes to queue a copy.
enum { BYTES_PER_CALL = 32 << 10 };

// Two sets of strides over one shape. The axes along which both are dense have become the run.
typedef struct pairing {
    int ndim;
    int64_t shape[CW_MAX_DIMENSIONS], strides[2][CW_MAX_DIMENSIONS];
    int64_t start[2]; // of the first run, from the first element
    int64_t run_bytes, run_count;
} pairing;

typedef struct transfer {
    cw_memory *memory;
    cw_queue *queue;
    cw_geometry geometry;
    bool uploads;
    char *host;
    char *direct; // the array's first element, where the host can reach it
    cw_error **error;
} transfer;

static pairing pair_up(const cw_geometry *geometry, const int64_t *other_strides)
{
    pairing p = {.run_bytes = (int64_t)cw_dtype_size(geometry->dtype), .run_count = 1};
    bool is_merged[CW_MAX_DIMENSIONS] = {0};
    for (int axis = 0; axis < geometry->ndim; axis++) {
        int64_t extent = geometry->shape[axis], stride = geometry->strides[axis];
        if (is_merged[axis] || extent == 1 || stride != other_strides[axis] ||
            (stride != p.run_bytes && stride != -p.run_bytes))
            continue;
        p.start[0] = p.start[1] += stride < 0 ? stride * (extent - 1) : 0;
        p.run_bytes *= extent;
        is_merged[axis] = true;
        axis = -1;
    }
    for (int axis = 0; axis < geometry->ndim; axis++) {
        if (is_merged[axis] || geometry->shape[axis] == 1)
            continue;
        p.strides[0][p.ndim] = geometry->strides[axis];
        p.strides[1][p.ndim] = other_strides[axis];
        p.run_count *= p.shape[p.ndim++] = geometry->shape[axis];
    }
    return p;
}

// `offset` is from the array's first element.
static bool move_range(const transfer *t, int64_t offset, char *host, size_t size, bool uploads)
{
    cw_device *device = t->memory->device;
    size_t place = (size_t)(t->geometry.offset + offset);
    return uploads ? device->backend->write(device, t->queue->native, t->memory, place, host, size, t->error)
                   : device->backend->read(device, t->queue->native, host, t->memory, place, size, t->error);
}

static void copy_run(char *to, const char *from, size_t size)
{
    // A fixed size compiles to a single move.
    if (size == 4)
        memmove(to, from, 4);
    else if (size == 8)
        memmove(to, from, 8);
    else
        memmove(to, from, size);
}

static bool move_runs(const transfer *t, const pairing *p)
{
    int64_t index[CW_MAX_DIMENSIONS] = {0}, here = p->start[0], there = p->start[1];
    size_t size = (size_t)p->run_bytes;
    for (;;) {
        if (t->direct && t->uploads)
            copy_run(t->direct + here, t->host + there, size);
        else if (t->direct)
            copy_run(t->host + there, t->direct + here, size);
        else if (!move_range(t, here, t->host + there, size, t->uploads))
            return false;
        int axis = p->ndim - 1;
        for (; axis >= 0 && ++index[axis] == p->shape[axis]; axis--) {
            index[axis] = 0;
            here -= (p->shape[axis] - 1) * p->strides[0][axis];
            there -= (p->shape[axis] - 1) * p->strides[1][axis];
        }
        if (axis < 0)
            return true;
        here += p->strides[0][axis];
        there += p->strides[1][axis];
    }
}

static bool move_staged(transfer *t, const pairing *p, cw_span span)
{
    size_t size = (size_t)(span.high - span.low);
    char *stage = cw_allocate(size, t->error);
    if (!stage)
        return false;
    // The bytes between the elements are written back as they were, so no other work may be changing them.
    cw_device *device = t->memory->device;
    bool rewrites_gaps = t->uploads && !cw_is_dense(&t->geometry);
    if (rewrites_gaps) {
        pthread_mutex_lock(&device->staging_lock);
        cw_drain_device(device, t->error);
    }
    if (!*t->error && (!t->uploads || rewrites_gaps) && move_range(t, span.low, stage, size, false))
        cw_drain_queue(t->queue, t->error);
    t->direct = stage - span.low;
    if (!*t->error && move_runs(t, p) && t->uploads && move_range(t, span.low, stage, size, true))
        cw_drain_queue(t->queue, t->error);
    if (rewrites_gaps)
        pthread_mutex_unlock(&device->staging_lock);
    free(stage);
    return !*t->error;
}

static bool move(const cw_array *array, bool uploads, void *host, const int64_t *host_strides,
                 cw_queue *queue, cw_error **error)
{
    const cw_array_info *info = &array->info;
    if (!cw_check_usable(array, uploads, error) || !cw_check_queue(queue, info->device, error))
        return false;
    if (!info->count)
        return true;
    if (!host)
        return cw_set_error(error, CW_ERROR_ARGUMENT, "the host's memory is NULL");
    transfer t = {array->memory, queue ? queue : info->queue, cw_geometry_of(array), uploads, host,
                  .error = error};
    cw_geometry on_host;
    cw_span span;
    cw_plan_geometry(&on_host, info->dtype, info->ndim, info->shape, CW_ORDER_C, error);
    if (host_strides)
        memcpy(on_host.strides, host_strides, sizeof(int64_t) * (size_t)info->ndim);
    if (!cw_find_span(&on_host, &span, error) || !cw_find_span(&t.geometry, &span, error))
        return false;

    pairing p = pair_up(&t.geometry, on_host.strides);
    if (cw_is_cpu(info->device))
        t.direct = array->memory->address + info->offset;
    if (t.direct || p.run_count == 1)
        return move_runs(&t, &p);
    if (p.run_count > (span.high - span.low) / BYTES_PER_CALL)
        return move_staged(&t, &p, span);
    move_runs(&t, &p);
    return cw_drain_queue(t.queue, error) && !*error;
}

bool cw_array_upload(cw_array *array, const void *host, const int64_t *host_strides, cw_queue *queue,
                     cw_error **error)
{
    CW_ENTER(error, false);
    return CW_GIVEN(array, error) && move(array, true, (void *)host, host_strides, queue, error);
}

bool cw_array_download(const cw_array *array, void *host, const int64_t *host_strides, cw_queue *queue,
                       cw_error **error)
{
    CW_ENTER(error, false);
    return CW_GIVEN(array, error) && move(array, false, host, host_strides, queue, error);
}

static bool move_and_wait(const cw_array *array, bool uploads, void *host, cw_queue *queue, cw_error **error)
{
    return move(array, uploads, host, NULL, queue, error) && cw_drain_queue(queue, error);
}

bool cw_array_to_host(const cw_array *array, void *host, cw_error **error)
{
    CW_ENTER(error, false);
    return CW_GIVEN(array, error) && cw_device_wait(array->info.device, error) &&
           move_and_wait(array, false, host, array->info.queue, error);
}

bool cw_array_assign(cw_array *array, const void *host, cw_error **error)
{
    CW_ENTER(error, false);
    return CW_GIVEN(array, error) && cw_device_wait(array->info.device, error) &&
           move_and_wait(array, true, (void *)host, array->info.queue, error);
}

cw_array *cw_array_from_host(cw_device *device, cw_dtype dtype, int ndim, const int64_t *shape,
                             const void *host, cw_error **error)
{
    CW_ENTER(error, NULL);
    cw_array *array = cw_empty(device, dtype, ndim, shape, NULL, error);
    if (cw_array_assign(array, host, error))
        return array;
    cw_array_release(array);
    return NULL;
}

static bool check_alike(const cw_array_info *to, const cw_array_info *from, cw_error **error)
{
    if (to->device != from->device)
        return cw_set_error(error, CW_ERROR_ARGUMENT, "the arrays belong to different device handles");
    if (to->dtype == from->dtype && to->ndim == from->ndim &&
        memcmp(to->shape, from->shape, sizeof(int64_t) * (size_t)to->ndim) == 0)
        return true;
    return cw_set_error(error, CW_ERROR_ARGUMENT, "cannot copy %s of shape %s to %s of shape %s",
                        cw_dtype_name(from->dtype), cw_format_shape(from->ndim, from->shape).text,
                        cw_dtype_name(to->dtype), cw_format_shape(to->ndim, to->shape).text);
}

// The same memory may have been adopted twice, so this goes by addresses where there are any.
static bool overlaps(const cw_memory *a, int64_t a_offset, const cw_memory *b, int64_t b_offset, int64_t size)
{
    if (a->native != b->native && !(a->address && b->address))
        return false;
    uintptr_t distance = (uintptr_t)(a_offset - b_offset);
    if (a->native != b->native)
        distance += (uintptr_t)a->address - (uintptr_t)b->address;
    return distance < (uintptr_t)size || -distance < (uintptr_t)size;
}

bool cw_array_copy(cw_array *destination, const cw_array *source, cw_queue *queue, cw_error **error)
{
    CW_ENTER(error, false);
    if (!CW_GIVEN(destination, error) || !CW_GIVEN(source, error))
        return false;
    const cw_array_info *to = &destination->info, *from = &source->info;
    if (!check_alike(to, from, error) || !cw_check_usable(destination, true, error) ||
        !cw_check_usable(source, false, error) || !cw_check_queue(queue, to->device, error))
        return false;
    if (!to->count)
        return true;
    queue = queue ? queue : to->queue;
    cw_geometry geometry = cw_geometry_of(destination);
    pairing p = pair_up(&geometry, from->strides);
    int64_t to_offset = to->offset + p.start[0], from_offset = from->offset + p.start[1];
    if (p.run_count == 1 &&
        !overlaps(destination->memory, to_offset, source->memory, from_offset, p.run_bytes))
        return to->device->backend->copy(to->device, queue->native, destination->memory, (size_t)to_offset,
                                         source->memory, (size_t)from_offset, (size_t)p.run_bytes, error);
    void *host = cw_allocate((size_t)to->count * cw_dtype_size(to->dtype), error);
    if (host && move_and_wait(source, false, host, queue, error))
        move_and_wait(destination, true, host, queue, error);
    free(host);
    return !*error;
}
