#define BINS 256

__kernel void histogram(__global const uchar *values, int n, __global uint *counts)
{
    __local uint group_counts[BINS];
    for (int bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        group_counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&group_counts[values[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        atomic_add(&counts[bin], group_counts[bin]);
}
