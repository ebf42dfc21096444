// NaN, infinite and huge arguments give the same results when the compiler can see them.
// launch: --grid 1 --block 1
__device__ float nearest(float v) { return rintf(v); }

__global__ void test(const int *a, const float *x, int *r, float *y, int n)
{
    float results[] = {floorf(NAN), ceilf(NAN),  truncf(NAN),   roundf(NAN),    nearest(NAN * n), expf(NAN),
                       exp2f(NAN),  exp10f(NAN), expm1f(NAN),   sinhf(NAN),     coshf(NAN),       tanhf(NAN),
                       tanf(NAN),   erff(NAN),   erfcf(NAN),    powf(2, NAN),   fmodf(NAN, 2),    logf(NAN),
                       cbrtf(NAN),  atanf(NAN),  ldexpf(NAN, 2), (float)exp((double)NAN), (float)floor((double)NAN)};
    for (int i = 0; i < 23; i++)
        r[i] = isnan(results[i]);
    r[23] = __float2int_rn(3e10f);
    r[24] = __float2int_rz(NAN) + 1;
    r[25] = __double2ll_rd(-1e300) < 0;
    y[0] = nearest(INFINITY);
    y[1] = nearest(3e10f);
}
