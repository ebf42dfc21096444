// HIP devices. What HIP shares with CUDA's driver API is in vendor/driver.c.
#include "runtime/hip/hip.h"
#include "runtime/vendor/driver.h"

#include <stdlib.h>
#include <string.h>

static cw_driver_calls twins;
static struct {
    CW_HIP_CALLS(CW_DECLARE_CALL)
} own;

static cw_vendor_library runtime = {
    .name = "HIP runtime",
    .override = "CROSSWARP_HIP_RUNTIME",
    .files = CW_NAMES("libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"),
    CW_ROCM_PLACES,
    .symbols = (const cw_vendor_symbol[]){CW_DRIVER_CALLS(CW_BIND_HIP_TWIN) CW_NEWER_DRIVER_CALLS(
        CW_BIND_OPTIONAL_HIP_TWIN) CW_HIP_CALLS(CW_BIND_CALL){0}},
};

static bool name_device(cw_device *device, const int *attributes, cw_error **error)
{
    (void)attributes;
    const cw_gpu *gpu = device->state;
    cw_hip_properties properties = {0};
    if (!cw_gpu_did(gpu, own.get_properties(&properties, gpu->device), "name its device's architecture",
                    error))
        return false;
    device->info.arch = cw_keep(&device->arena, error, "%.*s", (int)sizeof properties.arch, properties.arch);
    device->info.driver =
        cw_keep(&device->arena, error, "HIP %d.%d", gpu->version / 10000000, gpu->version / 100000 % 100);
    return !*error;
}

static void name_code(int code, const char **name, const char **text)
{
    *name = own.get_error_name(code);
    *text = own.get_error_text(code);
}

static int enter(const cw_gpu *gpu, int *previous)
{
    int code = own.get_current_device(previous);
    return code || *previous == gpu->device ? code : own.set_current_device(gpu->device);
}

static void leave(const cw_gpu *gpu, int previous)
{
    if (previous != gpu->device)
        own.set_current_device(previous);
}

static int copy(void *to, const void *from, size_t size, void *stream)
{
    return own.copy(to, from, size, CW_HIP_COPY_DEFAULT, stream);
}

#define HIP_ATTRIBUTE(name, cuda, cuda_value, hip, hip_value) hip_value,

static const cw_gpu_vendor hip = {
    .name = "HIP",
    .attributes = {CW_DEVICE_ATTRIBUTES(HIP_ATTRIBUTE)},
    .library = &runtime,
    .calls = &twins,
    .name_device = name_device,
    .name_code = name_code,
    .enter = enter,
    .leave = leave,
    .copy = copy,
};

static int survey(cw_arena *arena, cw_software_info *software, cw_error **error)
{
    software[0] = cw_survey_hiprtc(arena, error);
    software[1] = cw_survey_vendor_library(&runtime, arena, error);
    return 2;
}

static bool find(cw_device *device, cw_error **error)
{
    return cw_gpu_connect(device, &hip, error) && cw_gpu_describe(device, error);
}

static bool adopt(cw_device *device, void *context, void *queue, cw_error **error)
{
    (void)queue;
    if (context)
        return cw_set_error(error, CW_ERROR_ARGUMENT,
                            "HIP has no contexts: pass NULL for the thread's current device");
    return cw_gpu_connect(device, &hip, error) &&
           cw_gpu_did(device->state, own.get_current_device(&device->index), "tell the current device",
                      error) &&
           cw_gpu_describe(device, error);
}

static void close_device(cw_device *device)
{
    (void)device;
}

static bool find_variable(cw_device *device, void *image, const char *symbol, cw_memory *memory,
                          cw_error **error)
{
    const char *subscript = strchr(symbol, '[');
    if (!subscript)
        return cw_gpu_find_variable(device, image, symbol, memory, error);
    cw_memory table = {0};
    if (!cw_gpu_find_variable(device, image, CW_HIP_TABLE, &table, error))
        return false;
    const char *entry = table.address + sizeof(void *) * strtoul(subscript + 1, NULL, 10);
    if (!cw_gpu_copy_now(device, (void *)&memory->native, entry, sizeof(void *), error))
        return false;
    memory->address = memory->native;
    return true;
}

const cw_backend cw_hip_backend = {
    .survey = survey,
    .identify = cw_identify_hiprtc,
    .compile = cw_compile_with_hiprtc,
    .find = find,
    .adopt = adopt,
    .close = close_device,
    .find_variable = find_variable,
    CW_GPU_OPERATIONS,
};
