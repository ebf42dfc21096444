// Function pointers, constructors and copies work on objects in any space.
// launch: --grid 1 --block 8 --shared 128
struct Cursor {
    int *at;
    __device__ int &operator*() const { return *at; }
    __device__ Cursor &operator++() { ++at; return *this; }
    __device__ bool operator!=(const Cursor &other) const { return at != other.at; }
};
struct Range {
    int *first, count;
    __device__ Cursor begin() const { return {first}; }
    __device__ Cursor end() const { return {first + count}; }
};
struct Restore {
    int &place, old;
    __device__ Restore(int &place) : place(place), old(place) {}
    __device__ ~Restore() { place = old; }
};
struct Packed { int low : 5; unsigned high : 11; short rest; };

__device__ const int weights[3] = {3, 5, 7};
__constant__ int offsets[4] = {10, 20, 30, 40};
__device__ const int *second = offsets + 1;
struct Entry { const int *numbers; const char *name; };
__constant__ Entry entry = {weights, "abc"};

__device__ int head(const int *p) { return p[0]; }
__device__ int next(const int *p) { return p[1]; }
__device__ int apply(int (*read)(const int *), const int *p) { return read(p); }
__device__ int total(Range range) {
    int sum = 0;
    for (int &item : range)
        sum += item++;
    return sum;
}
__device__ void fill(Packed &packed, int v) { packed.low = v, packed.high = 3 * v, packed.low += 1; }
__device__ int length(const char *text) {
    int count = 0;
    while (*text++)
        count++;
    return count;
}

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    extern __shared__ float4 quads[];
    __shared__ int tile[8][2];
    __shared__ Packed packed[8];
    int t = threadIdx.x, own[2] = {t, 2 * t}, *out = r + 16 * t;
    tile[t][0] = a[t], tile[t][1] = a[t + 8];
    memcpy(quads + t, x + 4 * t, sizeof(float4));
    __syncthreads();

    out[0] = second[t & 1] + entry.numbers[2] + entry.name[t % 3];
    out[1] = apply(head, tile[t]) + apply(next, offsets) + apply(next, own) + apply(head, weights);
    out[2] = total({tile[t], 2}) + total({own, 2}) + total({out, 2});
    {
        Restore shared(tile[t][0]), global(out[2]), local(own[1]);
        tile[t][0] = out[2] = own[1] = 0;
    }
    out[3] = tile[t][0] + own[1];

    Packed mine = {};
    packed[t] = mine;
    fill(t & 1 ? mine : packed[t], a[t]);
    out[4] = mine.low + 100 * packed[t].low + 1000 * (mine.high + packed[t].high);

    char word[] = "own";
    out[5] = length(t & 1 ? word : "literal") + 10 * length(word);
    float4 quad;
    memcpy(&quad, t & 2 ? (const void *)(quads + 7 - t) : x, sizeof quad);
    memset(t & 1 ? own : out + 8, 1, 8);
    y[t] = quad.y + reinterpret_cast<volatile float *>(quads)[t] + own[0] % 1000;
}
