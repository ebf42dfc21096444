// __half and __half2.
#pragma cw cuda_builtin <cuda_fp16.h>

#define STEM half
#define LAYOUT "half"
#define SCALAR __half
#define PAIR __half2
#include "narrow_scalar.inc"
#include "narrow_pair.inc"

typedef __half half;
typedef __half nv_half;
typedef __half __nv_half;
typedef __half2 half2;
typedef __half2 nv_half2;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
