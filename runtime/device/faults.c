// Failed asserts, on targets where a kernel reports one by storing its number in a word of memory.
#include "runtime/build/build.h"
#include "runtime/device/device.h"

#include <stdlib.h>

static const uint32_t no_fault;

static void free_word(cw_fault_word *word)
{
    if (word->memory)
        cw_destroy_memory(word->memory);
    cw_build_release(word->build);
    free(word);
}

static bool clear_word(cw_queue *queue, cw_fault_word *word, cw_error **error)
{
    return queue->device->backend->write(queue->device, queue->native, word->memory, 0, &no_fault,
                                         sizeof no_fault, error);
}

static cw_fault_word *add_word(cw_queue *queue, cw_build *build, cw_error **error)
{
    cw_fault_word *word = cw_allocate(sizeof *word, error);
    if (!word)
        return NULL;
    word->build = cw_build_retain(build);
    word->memory = cw_new_memory(queue->device, sizeof no_fault, CW_MEMORY_DEVICE, error);
    if (!word->memory || !clear_word(queue, word, error)) {
        free_word(word);
        return NULL;
    }
    word->next = queue->fault_words;
    return queue->fault_words = word;
}

cw_fault_word *cw_fault_word_for(cw_queue *queue, cw_build *build, cw_error **error)
{
    pthread_mutex_lock(&queue->faults_lock);
    cw_fault_word *word = queue->fault_words;
    while (word && word->build != build)
        word = word->next;
    if (!word)
        word = add_word(queue, build, error);
    pthread_mutex_unlock(&queue->faults_lock);
    return word;
}

static void report(cw_queue *queue, cw_fault_word *word, cw_error **error)
{
    uint32_t number = 0;
    if (!queue->device->backend->read(queue->device, queue->native, &number, word->memory, 0, sizeof number,
                                      error) ||
        !cw_drain_queue(queue, error) || !number || !clear_word(queue, word, error) ||
        !cw_drain_queue(queue, error))
        return;
    const cw_translation *translation = word->build->translation;
    if (number > (uint32_t)translation->faults.count) {
        cw_set_error(error, CW_ERROR_KERNEL, "a kernel wrote outside its arrays");
        return;
    }
    const cw_change *fault = &translation->faults.items[number - 1];
    cw_set_error_at(error, CW_ERROR_KERNEL, cw_location_of(fault->place), "%s", fault->text);
}

bool cw_report_faults(cw_queue *queue, cw_error **error)
{
    pthread_mutex_lock(&queue->faults_lock);
    for (cw_fault_word **link = &queue->fault_words, *word; !*error && (word = *link);) {
        bool is_orphan = word->build->references == 1;
        if (atomic_exchange(&word->is_armed, false))
            report(queue, word, error);
        if (is_orphan) {
            *link = word->next;
            free_word(word);
        } else {
            link = &word->next;
        }
    }
    pthread_mutex_unlock(&queue->faults_lock);
    return !*error;
}

void cw_free_fault_words(cw_queue *queue)
{
    for (cw_fault_word *word; (word = queue->fault_words);) {
        queue->fault_words = word->next;
        free_word(word);
    }
}
