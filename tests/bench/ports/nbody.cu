#ifndef HAND_PORT // HIP's float3 has these already
__device__ float3 operator-(float3 a, float3 b) { return make_float3(a.x - b.x, a.y - b.y, a.z - b.z); }
__device__ float3 operator*(float3 a, float s) { return make_float3(a.x * s, a.y * s, a.z * s); }
__device__ void operator+=(float3 &a, float3 b) { a = make_float3(a.x + b.x, a.y + b.y, a.z + b.z); }
#endif
__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

__global__ void nbody(const float3 *positions, const float *masses, float3 *accelerations, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float3 own = positions[i], sum = make_float3(0, 0, 0);
    for (int j = 0; j < n; j++) {
        float3 apart = positions[j] - own;
        float inverse = rsqrtf(dot(apart, apart) + 1e-4f);
        sum += apart * (masses[j] * inverse * inverse * inverse);
    }
    accelerations[i] = sum;
}
