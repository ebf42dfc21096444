// Registers a target of the application's own, a child of `cpu`, and runs one kernel on both.
#include <crosswarp.h>

#include <stdio.h>

// The target's library may add functions, and replace built-ins.
static const char overloads[] = "__device__ float __fdividef(float a, float b) { return b ? a / b : 0; }\n";

// A kernel may have overloads of its own for the target.
static const char source[] = "__device__ float gain() { return 1; }\n"
                             "[[cw::target(\"board\")]] __device__ float gain() { return BOARD_GAIN; }\n"
                             "__global__ void probe(float *y, float zero) {\n"
                             "    y[0] = warpsize;\n"
                             "    y[1] = gain();\n"
                             "    y[2] = __fdividef(1, zero);\n"
                             "}\n";

static void probe(cw_registry *registry, const char *target, cw_error **error)
{
    cw_device *device = cw_device_open_in(registry, target, error);
    cw_module *module = cw_module_from_source(device, "probe.cu", source, NULL, error);
    cw_kernel *kernel = cw_module_kernel(module, "probe", error);
    cw_array *y = cw_zeros(device, CW_FLOAT32, CW_SHAPE(3), NULL, error);
    cw_launch(kernel, &(cw_launch_config){.grid = {1}, .block = {1}}, CW_ARGS(y, 0.0f), error);

    float result[3];
    if (cw_array_to_host(y, result, error))
        printf("%s: warps of %g, a gain of %g, and 1 / 0 is %g\n", target, result[0], result[1], result[2]);
    cw_array_release(y);
    cw_module_release(module);
    cw_device_release(device);
}

int main(void)
{
    cw_error *error = NULL;
    cw_registry *registry = cw_registry_new(&error);
    cw_registry_add(registry, "board", "cpu", 8, "#define BOARD_GAIN 3\n", overloads, &error);
    probe(registry, "cpu", &error);
    probe(registry, "board", &error);
    cw_registry_release(registry);
    if (!error)
        return 0;
    fprintf(stderr, "%s\n", cw_error_message(error));
    cw_error_free(error);
    return 1;
}
