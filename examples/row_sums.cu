// One warp adds up each row of a matrix.
__global__ void row_sums(const float *matrix, float *sums, int rows, int columns)
{
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (row >= rows)
        return;

    float sum = 0;
    for (int column = lane; column < columns; column += 32)
        sum += matrix[row * columns + column];
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (lane == 0)
        sums[row] = sum;
}
