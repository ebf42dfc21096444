// Translated by crosswarp from "saxpy.cu" for opencl (1.2), with warps of 32 threads.
// Build with: -cl-fp32-correctly-rounded-divide-sqrt

// y = a * x + y
__kernel void saxpy(float a, __global const float *x, __global float *y, int n)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}
