// Translates a file from a thread with a 512 KiB stack. Prints the processor seconds and the resident
// megabytes that it took, and then the errors, if there are any.
//
//     small_stack FILE TARGET
#include <crosswarp.h>

#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

enum { STACK_SIZE = 512 * 1024 };

static void *translate(void *argument)
{
    char **words = argument;
    cw_error *error = NULL;
    cw_options *options = cw_options_new(&error);
    cw_options_set_target(options, words[2], NULL, &error);
    cw_options_set(options, CW_SET_NO_CACHE, true, &error);
    cw_build_release(cw_translate_file(words[1], options, &error));
    cw_options_free(options);
    return error;
}

int main(int count, char **words)
{
    pthread_attr_t attributes;
    pthread_t thread;
    void *error = NULL;
    struct rusage usage;
    if (count != 3 || pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, STACK_SIZE) ||
        pthread_create(&thread, &attributes, translate, words) || pthread_join(thread, &error) ||
        getrusage(RUSAGE_SELF, &usage))
        return 2;
    printf("%.3f %ld\n%s", (double)clock() / CLOCKS_PER_SEC, usage.ru_maxrss / 1024,
           error ? cw_error_message(error) : "");
    cw_error_free(error);
    return 0;
}
