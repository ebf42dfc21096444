// Launches a saxpy on OpenCL through crosswarp, or by hand. bench_runtime.py runs it.
//
//     runtime prepare         fills the cache, and saves the same binary for the other side
//     runtime launch          prints the seconds of a launch: by hand, by hand again, and through crosswarp
//     runtime start SIDE      prints the seconds from nothing to a first result, and those of loading the
//     kernel
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <crosswarp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { N = 64, BATCH = 1000, ROUNDS = 60 };

typedef struct by_hand {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem x, y;
} by_hand;

typedef struct embedded {
    cw_device *device;
    cw_kernel *kernel;
    cw_array *x, *y;
} embedded;

static float ones[N], results[N];
static double load_seconds;
static cw_error *error;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void require(bool condition, const char *what)
{
    if (condition && !error)
        return;
    fprintf(stderr, "%s: %s\n", what, cw_error_message(error));
    exit(EXIT_FAILURE);
}

static by_hand start_by_hand(void)
{
    cl_platform_id platform;
    cl_device_id id;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, NULL);
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    by_hand h = {.queue = clCreateCommandQueue(context, id, 0, NULL)};

    double start = now();
    static unsigned char binary[1 << 24];
    FILE *file = fopen("saxpy.bin", "rb");
    require(file, "no binary");
    size_t size = fread(binary, 1, sizeof binary, file);
    fclose(file);
    cl_program program =
        clCreateProgramWithBinary(context, 1, &id, &size, &(const unsigned char *){binary}, NULL, NULL);
    clBuildProgram(program, 1, &id, NULL, NULL, NULL);
    h.kernel = clCreateKernel(program, "saxpy", NULL);
    load_seconds = now() - start;

    h.x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof ones, ones, NULL);
    h.y = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof ones, ones, NULL);
    return h;
}

static void launch_by_hand(const by_hand *h, int count)
{
    for (int i = 0; i < count; i++) {
        clSetKernelArg(h->kernel, 0, sizeof(float), &(float){2});
        clSetKernelArg(h->kernel, 1, sizeof h->x, &h->x);
        clSetKernelArg(h->kernel, 2, sizeof h->y, &h->y);
        clSetKernelArg(h->kernel, 3, sizeof(int), &(int){N});
        require(
            !clEnqueueNDRangeKernel(h->queue, h->kernel, 1, NULL, &(size_t){N}, &(size_t){N}, 0, NULL, NULL),
            "launch");
    }
    clEnqueueReadBuffer(h->queue, h->y, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL);
}

static embedded start_embedded(void)
{
    embedded e = {.device = cw_device_open("opencl", &error)};
    double start = now();
    e.kernel = cw_module_kernel(cw_module_from_file(e.device, "saxpy.cu", NULL, &error), "saxpy", &error);
    load_seconds = now() - start;
    e.x = cw_array_from_host(e.device, CW_FLOAT32, CW_SHAPE(N), ones, &error);
    e.y = cw_array_from_host(e.device, CW_FLOAT32, CW_SHAPE(N), ones, &error);
    require(e.y, "start");
    return e;
}

static void launch_embedded(const embedded *e, int count)
{
    for (int i = 0; i < count; i++)
        cw_launch(e->kernel, &(cw_launch_config){.grid = {1}, .block = {N}}, CW_ARGS(2.0f, e->x, e->y, N),
                  &error);
    require(cw_array_to_host(e->y, results, &error), "launch");
}

static void prepare(void)
{
    const cw_build_info *build = cw_kernel_get_build(start_embedded().kernel);
    FILE *file = fopen("saxpy.bin", "wb");
    require(file && fwrite(build->binary, build->binary_size, 1, file) && !fclose(file), "save");
}

static void time_launches(void)
{
    by_hand hands[] = {start_by_hand(), start_by_hand()};
    embedded e = start_embedded();
    for (int round = 1; round <= ROUNDS; round++) {
        for (int side = 0; side < 3; side++) {
            double start = now();
            if (side < 2)
                launch_by_hand(&hands[side], BATCH);
            else
                launch_embedded(&e, BATCH);
            printf("%g%c", (now() - start) / BATCH, side < 2 ? ' ' : '\n');
            require(results[N - 1] == (float)(1 + 2 * BATCH * round), "wrong result");
        }
    }
}

static void time_start(bool is_by_hand)
{
    double start = now();
    if (is_by_hand) {
        by_hand h = start_by_hand();
        launch_by_hand(&h, 1);
    } else {
        embedded e = start_embedded();
        launch_embedded(&e, 1);
        const cw_build_info *build = cw_kernel_get_build(e.kernel);
        require(build->is_from_cache && !build->translate_seconds && !build->compile_seconds, "not warm");
    }
    printf("%g %g\n", now() - start, load_seconds);
    require(results[N - 1] == 3, "wrong result");
}

int main(int count, char **words)
{
    for (int i = 0; i < N; i++)
        ones[i] = 1;
    if (count == 3)
        time_start(strcmp(words[2], "hand") == 0);
    else if (count == 2 && strcmp(words[1], "launch") == 0)
        time_launches();
    else
        prepare();
}
