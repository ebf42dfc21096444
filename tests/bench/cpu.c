// Times the kernels of the file that it is given on `parallel` and on OpenCL, and saxpy as an OpenMP loop.
// Each line of its output is: kernel, contestant, the least seconds of all rounds, the sum of the result.

#include "crosswarp.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { COUNT = 1 << 22, ROUNDS = 15 };

typedef struct job {
    const char *kernel;
    int n;
    cw_launch_config config;
} job;

static const job jobs[] = {
    {"saxpy", COUNT, {.grid = {COUNT / 256}, .block = {256}}},
    {"matrix_product", 512, {.grid = {32, 32}, .block = {16, 16}}},
    {"stencil", 2048, {.grid = {64, 256}, .block = {32, 8}}},
    {"histogram", COUNT, {.grid = {128}, .block = {256}}},
    {"shuffle_reduction", COUNT, {.grid = {COUNT / 256}, .block = {256}}},
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void report(const char *kernel, const char *contestant, double seconds, const float *y)
{
    double sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += y[i];
    printf("%s %s %.9f %.9g\n", kernel, contestant, seconds, sum);
}

static void time_kernel(cw_module *module, const char *contestant, const job *work, const float *host_x,
                        float *host_y, cw_error **error)
{
    cw_device *device = cw_module_device(module);
    cw_kernel *kernel = cw_module_kernel(module, work->kernel, error);
    cw_array *x = cw_array_from_host(device, CW_FLOAT32, CW_SHAPE(COUNT), host_x, error);
    cw_array *y = cw_zeros_like(x, NULL, error);
    double least = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        cw_launch(kernel, &work->config, CW_ARGS(x, y, work->n), error);
        cw_device_wait(device, error);
        double seconds = now() - start;
        least = seconds < least ? seconds : least;
    }
    if (cw_array_to_host(y, host_y, error))
        report(work->kernel, contestant, least, host_y);
    cw_array_release(y);
    cw_array_release(x);
}

static void time_device(const char *name, const char *path, const float *x, float *y, cw_error **error)
{
    cw_device *device = cw_device_open(name, error);
    cw_module *module = cw_module_from_file(device, path, NULL, error);
    for (size_t i = 0; module && i < sizeof jobs / sizeof jobs[0]; i++)
        time_kernel(module, name, &jobs[i], x, y, error);
    cw_module_release(module);
    cw_device_release(device);
}

static void time_by_hand(const float *x, float *y)
{
    double least = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
#pragma omp parallel for
        for (int i = 0; i < COUNT; i++)
            y[i] = 2.0f * x[i] + y[i];
        double seconds = now() - start;
        least = seconds < least ? seconds : least;
    }
    report("saxpy", "openmp", least, y);
}

int main(int argc, char **argv)
{
    float *x = calloc(2 * COUNT, sizeof(float));
    if (argc != 2 || !x) {
        fputs(x ? "usage: cpu KERNELS.cu\n" : "out of memory\n", stderr);
        free(x);
        return 2;
    }
    float *y = x + COUNT;
    for (unsigned i = 0; i < COUNT; i++)
        x[i] = (float)(i * 2654435761U >> 24);

    cw_error *error = NULL;
    time_by_hand(x, y);
    time_device("parallel", argv[1], x, y, &error);
    time_device("opencl", argv[1], x, y, &error);
    free(x);
    if (!error)
        return 0;
    fprintf(stderr, "%s\n", cw_error_message(error));
    cw_error_free(error);
    return 1;
}
