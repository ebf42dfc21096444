// The toolkit's header, in the form that it has for host code.
#pragma once

#include <cuda_fp16.h>

#undef __CUDACC__
#undef __CUDA_ARCH__
#include_next <cuda_bf16.h>
#define __CUDACC__
#define __CUDA_ARCH__ 900

#include "narrow.h"

SIM_NARROW(__nv_bfloat16, __double2bfloat16)
SIM_NARROW_TO(__bfloat16, __nv_bfloat16, int, int)
SIM_NARROW_TO(__bfloat16, __nv_bfloat16, uint, unsigned)
