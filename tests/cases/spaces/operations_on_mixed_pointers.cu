// Every operation on a pointer works when only the run tells whether it is global, shared, private or constant.
// launch: --grid 1 --block 16
struct Cell {
    char tag;
    int counts[3];
    float2 pair;
    bool is_set;
};

__device__ const int &smaller(const int &p, const int &q) { return q < p ? q : p; }

__device__ int walk(const int *p, const int *end) {
    int sum = 0;
    while (p < end)
        sum = 3 * sum + *p++;
    sum += *--p;
    p -= 2;
    return sum + *(1 + p) + p[-1] + (int)(end - p);
}

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    static const int primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
    __shared__ int tile[16][4];
    __shared__ Cell cells[16];
    __shared__ int total;
    int t = threadIdx.x, own[4];
    for (int k = 0; k < 4; k++) {
        tile[t][k] = a[100 + 4 * t + k];
        own[k] = t + k;
    }
    if (t == 0)
        total = 0;
    __syncthreads();

    const int *from = t % 4 == 0 ? a + t : t % 4 == 1 ? tile[t] : t % 4 == 2 ? own : primes + t / 4;
    int *out = r + 16 * t;
    out[0] = walk(from, from + 4);
    out[1] = (from == own) + 2 * (from != tile[t]) + 4 * (from == a + t) + 8 * !from;
    out[2] = smaller(smaller(a[t], own[1]), smaller(tile[t][2], primes[t % 8]));

    int *to = t % 3 == 0 ? out + 12 : t % 3 == 1 ? tile[t] : own;
    to[0] = 7;
    to[1] = to[0]++ * 2;
    to[2] = --to[1];
    to[2] <<= 2;
    to[3] = 9;
    to[3] *= 1.5f;
    ((unsigned char *)to)[1] |= 1;
    out[3] = to[0] + 10 * to[1] + 100 * to[2] + 1000 * to[3];
    out[4] = own[0] + tile[t][1];

    Cell mine = {}, *cell = t % 3 == 0 ? &mine : t % 3 == 1 ? &cells[t] : (Cell *)(y + 128) + t;
    *cell = mine;
    cell->counts[t % 2] = a[t];
    cell->pair.y = x[t];
    cell->is_set = a[t] & 256;
    int *count = cell->counts;
    count[2] += 5;
    Cell copy = *cell;
    out[5] = copy.counts[0] + 2 * copy.counts[1] + copy.counts[2] + 1000 * copy.is_set;
    y[t] = (*cell).pair.y + mine.pair.y;

    int *maybe = nullptr;
    if (t & 1)
        maybe = tile[t];
    int *either = t & 2 ? maybe : out + 8;
    out[6] = (maybe == nullptr) + 2 * (either != 0) + (either ? 4 * *either : 0);

    atomicAdd(t & 1 ? &total : &r[300], a[t]);
    float whole, *part = t & 1 ? &whole : &y[16 + t];
    y[32 + t] = modff(x[t], part);
    y[48 + t] = *part;
    __syncthreads();
    out[7] = total;

    if (t & 1)
        a = tile[15 - t];
    out[9] = a[1];
}
