struct Header {
    unsigned kind : 4, length : 12;
    alignas(8) short checksum;
};

// Counts the scopes that are open.
struct Depth {
    int &count;
    __device__ explicit Depth(int &count) : count(count) { ++count; }
    __device__ ~Depth() { --count; }
};

__device__ int take(const int *&cursor) { return *cursor++; }

template <class T> __device__ T clamp(T value, T low, T high) { return min(max(value, low), high); }

__global__ void decode(const Header *headers, const int *words, float4 *out)
{
    const int *cursor = words + threadIdx.x;
    int open = 0;
    switch (headers[threadIdx.x].kind) {
    // A difference, in the order of the words.
    case 1: {
        Depth depth(open);
        out[threadIdx.x].x = take(cursor) - take(cursor);
        break;
    }
    default:
        out[threadIdx.x] = make_float4(clamp(__ldg(cursor), 0, 9), clamp(1.5f * *cursor, 0.0f, 1e3f), open,
                                       threadIdx.x - 1);
    }
}
