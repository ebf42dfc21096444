// Devices, their queues, and their memory.
#pragma once

#include "runtime/backend.h"

struct cw_queue {
    cw_device *device;
    void *native;
    bool is_adopted;
    atomic_int references; // the default queue counts on its device instead
    cw_queue *next;        // of the device's
    pthread_mutex_t faults_lock;
    struct cw_fault_word *fault_words;
};

cw_device *cw_device_retain(cw_device *device);

// `is_adopted` tells a NULL that is the default stream from none at all.
cw_queue *cw_make_queue(cw_device *device, void *native, bool is_adopted, cw_error **error);
void cw_destroy_queue(cw_queue *queue);
cw_queue *cw_queue_retain(cw_queue *queue);
bool cw_check_queue(const cw_queue *queue, const cw_device *device, cw_error **error); // NULL passes

// These wait, and leave a failed assert for a later call to report.
bool cw_drain_queue(cw_queue *queue, cw_error **error);
bool cw_drain_device(cw_device *device, cw_error **error);

// Where the kernels of one build report a failed assert on one queue.
typedef struct cw_fault_word {
    struct cw_fault_word *next;
    cw_build *build;
    cw_memory *memory;
    atomic_bool is_armed; // a launch since the last look may have set it
} cw_fault_word;

cw_fault_word *cw_fault_word_for(cw_queue *queue, cw_build *build, cw_error **error);
bool cw_report_faults(cw_queue *queue, cw_error **error);
void cw_free_fault_words(cw_queue *queue);

// Whoever holds memory must also keep its device alive.
cw_memory *cw_new_memory(cw_device *device, size_t size, cw_memory_kind kind, cw_error **error);
cw_memory *cw_adopt_memory(cw_device *device, void *native, size_t size, cw_memory_kind kind,
                           cw_error **error);
cw_memory *cw_retain_memory(cw_memory *memory);
void cw_release_memory(cw_memory *memory); // the last user waits for the device
void cw_destroy_memory(cw_memory *memory); // for memory that no queued work can be using

// Repeats a pattern over the whole of it, and waits.
bool cw_fill_memory(cw_memory *memory, cw_queue *queue, const void *pattern, size_t size, cw_error **error);

// Its address in a struct argument. An OpenCL buffer that has none is given one, which only
// cw_resolve_address understands.
char *cw_list_address(cw_memory *memory, cw_error **error);
cw_memory *cw_resolve_address(cw_device *device, const char *address, size_t *offset); // OpenCL only

static inline bool cw_is_opencl(const cw_device *device)
{
    return device->target->dialect == CW_DIALECT_OPENCL;
}

static inline bool cw_is_cpu(const cw_device *device)
{
    return device->target->dialect == CW_DIALECT_C;
}
