#define THREADS 256

__kernel void reduce(__global const float *values, __global float *sums, int n)
{
    __local float partial[THREADS];
    int t = get_local_id(0);
    float sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        sum += values[i];
    partial[t] = sum;
    for (int half_width = THREADS / 2; half_width > 0; half_width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < half_width)
            partial[t] += partial[t + half_width];
    }
    if (t == 0)
        sums[get_group_id(0)] = partial[0];
}
