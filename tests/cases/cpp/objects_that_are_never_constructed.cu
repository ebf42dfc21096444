// Shared objects are not constructed, and device variables with empty constructors start as zeros.
// launch: --grid 1 --block 4
struct Settings {
    int depth;
    Settings() {}
    __device__ Settings(int depth) : depth(depth) {}
    ~Settings() = default;
};

struct Scene {
    Settings settings[2];
    float scale;
};

template <class T> struct Pair {
    T re, im;
    __device__ Pair(T re = 100, T im = 100) : re(re), im(im) {}
};

struct Counter {
    int v;
    __device__ Counter() {}
    __device__ explicit Counter(int v) : v(v) {}
};

struct Tagged {
    int tag;
    __device__ Tagged() : tag(100) {}
    __device__ Tagged(int tag) : tag(tag) {}
};

__constant__ Settings settings;
__device__ Scene scenes[2];

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    __shared__ Pair<int> pairs[4];
    __shared__ Counter counters[4];
    __shared__ Tagged tags[2][2], last;
    int t = threadIdx.x;
    pairs[t] = Pair<int>(t, 10);
    counters[t] = Counter(20 * t);
    tags[t / 2][t % 2] = Tagged(1000 * t);
    if (t == 3) last = Tagged(1);
    __syncthreads();
    int o = 3 - t;
    r[t] = pairs[o].re + pairs[o].im + counters[o].v + tags[o / 2][o % 2].tag + last.tag;
    r[4 + t] = settings.depth + scenes[t % 2].settings[1].depth + Settings(t + 1).depth;
}
