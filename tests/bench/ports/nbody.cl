__kernel void nbody(__global const float *positions, __global const float *masses, __global float *accelerations,
                    int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float3 own = vload3(i, positions), sum = 0;
    for (int j = 0; j < n; j++) {
        float3 apart = vload3(j, positions) - own;
        float inverse = rsqrt(dot(apart, apart) + 1e-4f);
        sum += apart * (masses[j] * inverse * inverse * inverse);
    }
    vstore3(sum, i, accelerations);
}
