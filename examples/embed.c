// A whole application: it compiles a kernel for whatever device the machine has, runs it and checks the
// result.
//
//     cc embed.c $(pkg-config --cflags --libs crosswarp) -o embed && ./embed
#include <crosswarp.h>
#include <stdio.h>

static const char source[] = "__global__ void saxpy(float a, const float *x, float *y, int n)\n"
                             "{\n"
                             "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "    if (i < n)\n"
                             "        y[i] = a * x[i] + y[i];\n"
                             "}\n";

int main(void)
{
    enum { N = 1000 };
    float host_x[N], host_y[N];
    for (int i = 0; i < N; i++)
        host_x[i] = (float)i;

    // A call does nothing once `error` is set, so one check serves the sequence.
    cw_error *error = NULL;
    cw_device *device = cw_device_open(NULL, &error);
    cw_module *module = cw_module_from_source(device, "saxpy.cu", source, NULL, &error);
    cw_kernel *saxpy = cw_module_kernel(module, "saxpy", &error);
    cw_array *x = cw_array_from_host(device, CW_FLOAT32, CW_SHAPE(N), host_x, &error);
    cw_array *y = cw_ones_like(x, NULL, &error);
    cw_launch(saxpy, &(cw_launch_config){.threads = {N}}, CW_ARGS(2.0f, x, y, N), &error);

    int right = 0;
    if (cw_array_to_host(y, host_y, &error)) {
        for (int i = 0; i < N; i++)
            right += host_y[i] == 2 * host_x[i] + 1;
        printf("%d of %d values are right on %s\n", right, N, cw_device_get_info(device)->name);
    } else {
        fprintf(stderr, "%s\n", cw_error_message(error));
    }

    cw_array_release(y);
    cw_array_release(x);
    cw_module_release(module);
    cw_device_release(device);
    cw_error_free(error);
    return right != N;
}
