// The toolkit's header, in the form that it has for host code.
#pragma once

#undef __CUDACC__
#undef __CUDA_ARCH__
#include_next <cuda_fp16.h>
#define __CUDACC__
#define __CUDA_ARCH__ 900

#include "narrow.h"

SIM_NARROW(__half, __double2half)
SIM_NARROW_TO(__half, __half, int, int)
SIM_NARROW_TO(__half, __half, uint, unsigned)
