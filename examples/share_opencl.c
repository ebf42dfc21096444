// An application with OpenCL code of its own runs a CUDA kernel in its context, on its queue and its buffer.
//
//     cc share_opencl.c $(pkg-config --cflags --libs crosswarp OpenCL) -o share && ./share
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <crosswarp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 256 };

static const char *opencl_source =
    "kernel void count(global int *x) { x[get_global_id(0)] = get_global_id(0); }";
static const char cuda_source[] = "__global__ void square(int *x) { x[grid(1)] *= x[grid(1)]; }";

static void check(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "cannot %s: OpenCL status %d\n", what, status);
    exit(EXIT_FAILURE);
}

static void count_with_opencl(cl_context context, cl_command_queue queue, cl_mem buffer)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &opencl_source, NULL, &status);
    check(status ? status : clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build");
    cl_kernel kernel = clCreateKernel(program, "count", &status);
    check(status ? status : clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "make the kernel");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){N}, NULL, 0, NULL, NULL), "launch");
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

// The launch joins the application's queue, so it follows the work that is already there.
static bool square_with_cuda(cl_context context, cl_command_queue queue, cl_mem buffer)
{
    cw_error *error = NULL;
    cw_device *device = cw_device_adopt("opencl", context, queue, &error);
    cw_module *module = cw_module_from_source(device, "square.cu", cuda_source, NULL, &error);
    cw_array *x = cw_array_adopt(device, buffer, 0, CW_INT32, CW_SHAPE(N), NULL, NULL, &error);
    cw_kernel *square = cw_module_kernel(module, "square", &error);
    bool is_queued =
        cw_launch(square, &(cw_launch_config){.grid = {N / 64}, .block = {64}}, CW_ARGS(x), &error);
    if (error)
        fprintf(stderr, "%s\n", cw_error_message(error));
    cw_array_release(x);
    cw_module_release(module);
    cw_device_release(device);
    cw_error_free(error);
    return is_queued;
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id id;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, NULL), "find a device");
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, &status);
    check(status, "make a context");
    cl_command_queue queue = clCreateCommandQueue(context, id, 0, &status);
    check(status, "make a queue");
    int values[N], right = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, &status);
    check(status, "make a buffer");

    count_with_opencl(context, queue, buffer);
    if (square_with_cuda(context, queue, buffer)) {
        check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL), "read");
        for (int i = 0; i < N; i++)
            right += values[i] == i * i;
        printf("%d of %d values are right\n", right, N);
    }

    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return right != N;
}
