// A reference to one of two components of a vector, used in a loop that reads the others by name.
// launch: --grid 1 --block 4
struct Record { char tag; bool flags[3]; char kind; uchar4 bytes; };

__device__ int churn(Record &record, int choice, int rounds) {
    unsigned char &chosen = *(record.bytes.y || choice ? &record.bytes.z : &record.bytes.w);
    int hash = 0;
    for (int round = 0; round < 3; round++) {
        hash += rounds ? record.flags[0] : !record.bytes.z;
        hash = hash * 3 + record.bytes.x;
        unsigned char old = chosen;
        chosen = round + 40;
        record.bytes.z = old;
        hash = hash * 31 + old;
    }
    return hash;
}

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    __shared__ Record records[4];
    Record &own = records[threadIdx.x];
    own.flags[0] = a[threadIdx.x] > 0;
    own.bytes.x = a[threadIdx.x + 4];
    own.bytes.y = a[threadIdx.x + 8] & 1;
    own.bytes.z = a[threadIdx.x + 12];
    own.bytes.w = a[threadIdx.x + 16];
    r[threadIdx.x] = churn(own, threadIdx.x & 2, a[threadIdx.x + 20] & 1);
}
