#include "cli/crash.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void on_crash(int number)
{
    (void)number;
    static const char message[] =
        "crosswarp: error: the launch crashed, most likely by an access outside an array or through null\n"
        "crosswarp: note: run it with --device cpu --debug, which finds the line\n";
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written; // nothing more can be said
    _exit(EXIT_FAILURE);
}

void explain_crashes(void)
{
    signal(SIGSEGV, on_crash);
    signal(SIGBUS, on_crash);
}
