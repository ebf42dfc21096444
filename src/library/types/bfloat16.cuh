// __nv_bfloat16 and __nv_bfloat162.
#pragma cw cuda_builtin <cuda_bf16.h>

#define STEM bfloat16
#define LAYOUT "bfloat"
#define SCALAR __nv_bfloat16
#define PAIR __nv_bfloat162
#include "narrow_scalar.inc"
#include "narrow_pair.inc"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#pragma cw addition
typedef __nv_bfloat16 __hip_bfloat16;
typedef __nv_bfloat162 __hip_bfloat162;
