// Compiles only if the runtime's declarations of OpenCL agree with the Khronos headers.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>

#include "runtime/opencl/api.h"

#define SAME_CONSTANT(name, value) _Static_assert(OCL_##name == CL_##name, #name);
CW_OPENCL_CONSTANTS(SAME_CONSTANT)
SAME_CONSTANT(DEVICE_TYPE_ALL, )

#define SAME_FUNCTION(name, ...) \
    _Static_assert(__builtin_types_compatible_p(__typeof__(cw_cl.name), __typeof__(&name)), #name);
CW_OPENCL_FUNCTIONS(SAME_FUNCTION, SAME_FUNCTION)
