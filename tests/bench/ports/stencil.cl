__kernel void stencil(__global const float *restrict in, __global float *restrict out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n)
        return;
    float sum = in[y * n + max(x - 1, 0)] + in[y * n + min(x + 1, n - 1)] + in[max(y - 1, 0) * n + x] +
                in[min(y + 1, n - 1) * n + x];
    out[y * n + x] = 0.6f * in[y * n + x] + 0.1f * sum;
}
