#include <cstdio>

#define TILE 16 // threads along each side of a block
#define AT(matrix, row, column) matrix[(row) * n + (column)]

// c = a * b, for square matrices whose size is a multiple of TILE.
__global__ void multiply(const float *__restrict__ a, const float *__restrict__ b, float *c, int n)
{
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;

    float sum = 0.0f;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = AT(a, row, start + x);
        b_tile[y][x] = AT(b, start + y, column);
        __syncthreads();

#pragma unroll
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads(); // before the tiles are overwritten
    }
    AT(c, row, column) = sum;
}

int main()
{
    puts("host code is left out");
}
