#include "runtime/build/build.h"

const cw_backend *cw_backend_of(const cw_target *target)
{
    switch (target->dialect) {
    case CW_DIALECT_CUDA: return &cw_cuda_backend;
    case CW_DIALECT_HIP: return &cw_hip_backend;
    case CW_DIALECT_OPENCL: return &cw_opencl_backend;
    default: return &cw_cpu_backend;
    }
}
