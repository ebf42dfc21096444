__global__ void stencil(const float *__restrict__ in, float *__restrict__ out, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    float sum = in[y * n + max(x - 1, 0)] + in[y * n + min(x + 1, n - 1)] + in[max(y - 1, 0) * n + x] +
                in[min(y + 1, n - 1) * n + x];
    out[y * n + x] = 0.6f * in[y * n + x] + 0.1f * sum;
}
