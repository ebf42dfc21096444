// Pointers keep their space in arrays, behind pointers, in unions, lists and closures, and as integers.
// launch: --grid 2 --block 8 --shared 256
struct Node {
    const int *value;
    Node *next;
};

union Word {
    const float *pointer;
    unsigned long long bits;
};

template <class Derived> struct Reader {
    __device__ int first() const { return static_cast<const Derived *>(this)->data[0]; }
};

struct Span : Reader<Span> {
    const int *data;
    int length;
};

struct Pair {
    const int *left, *right;
};

__device__ int counts[4] = {1, 2, 3, 4};

__device__ void exchange(const int *&p, const int *&q) {
    const int *old = p;
    p = q;
    q = old;
}

__device__ void advance(const int **cursor, int by) { *cursor += by; }
__device__ Pair flipped(Pair p) { return {p.right, p.left}; }
__device__ int through_void(const void *pair) { return *((const Pair *)pair)->right; }
__device__ int or_else(const int *p, int fallback) { return p ? *p : fallback; }

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    static const char *const names[] = {"zero", "one", "two"};
    extern __shared__ char bytes[];
    __shared__ int tile[16];
    __shared__ const int *published[8];
    int t = threadIdx.x, i = blockIdx.x * 8 + t, own = 1000 + i;
    float *aligned = (float *)(((size_t)(bytes + 1) + 15) & ~(size_t)15);
    aligned[t] = x[i];
    tile[t] = a[i + 50];
    tile[t + 8] = -i;
    published[t] = t & 1 ? tile + t : counts + t / 2;
    __syncthreads();

    int *out = r + 12 * i;
    const int *p = a, *q = tile;
    for (int k = 0; k < t; k++)
        exchange(p, q);
    advance(&p, 3);
    const int **which = t < 4 ? &p : &q;
    (*which)++;
    out[0] = *p + 2 * *q;
    out[1] = *published[7 - t];

    Node last = {&own, nullptr}, middle = {tile + t, &last}, head = {a + i, &middle};
    for (const Node *node = &head; node; node = node->next)
        out[2] = 2 * out[2] + *node->value;

    Word word;
    word.pointer = t & 1 ? aligned : x;
    word.bits += 2 * sizeof(float);
    size_t address = (size_t)aligned;
    address += 4 * (7 - t);
    y[i] = *word.pointer + *(float *)address + (address % 4 == 0) + ((char *)aligned - bytes);

    Span near, far;
    near.data = tile + 8 + t;
    far.data = a + i;
    out[3] = near.first() + 3 * far.first();

    Pair pair = flipped({tile + 1, &own}), copy;
    memcpy(&copy, &pair, sizeof pair);
    out[4] = through_void(&copy) + *copy.left + sizeof(Pair);

    auto mix = [&, q](int k) { return own + tile[k] + q[k] + a[k]; };
    out[5] = mix(t);
    out[6] = names[t % 3][1];
    out[7] = or_else(nullptr, 5) + or_else(tile, 0) + or_else(a, 0) + or_else(t & 1 ? &own : nullptr, 9);

    const int *rows[3] = {tile};
    const int *const *row = t & 1 ? rows : published + 1;
    out[8] = **row + (rows[2] == nullptr);
}
