// Runs a command many times with its output dropped, and prints its least processor seconds and its most
// resident kilobytes. A child inherits its parent's peak, so the parent must be as small as this.
//
//     process ROUNDS PROGRAM WORD...
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

int main(int count, char **words)
{
    if (count < 3)
        return 2;
    double least = 0;
    long most = 0;
    for (long round = 0, rounds = strtol(words[1], NULL, 10); round < rounds; round++) {
        pid_t child = fork();
        if (child == 0) {
            dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
            execv(words[2], words + 2);
            _exit(127);
        }
        int status = 0;
        struct rusage usage;
        if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
            return 1;
        double seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
        least = round == 0 || seconds < least ? seconds : least;
        most = usage.ru_maxrss > most ? usage.ru_maxrss : most;
    }
    printf("%.6f %ld\n", least, most);
    return 0;
}
