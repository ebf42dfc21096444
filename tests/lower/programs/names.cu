// Names that OpenCL, C or the translation use for themselves keep their meaning.
#include "log.cuh"

#define WIDTH 3
namespace first { constexpr int size = 2; __device__ int get(int v) { return v + size; } }
namespace second { constexpr int size = 5; __device__ int get(int v) { return v * size; } }
__device__ int first_get(int v) { return -v; }
constexpr int x = 4, tmp = 6, second_size = 8;
enum { local = 10, kernel, M_PI_F };
struct image2d_t { int global, constant, restrict, self, base, padding; };
struct Derived : image2d_t { int base; __device__ int sum(int self) { return self + this->self + base + image2d_t::base; } };
typedef short half;
typedef int Count;

__device__ int dot(int a, int b) { return a * b; }
__device__ int dot_(int a) { return a; }
__device__ int select(int a) { return a + 1; }
__device__ int index(int a) { return a + 2; }
__device__ int y1(int a, int b, int c) { return a + b + c; }
__device__ int convert_int_sat(int a) { return a + 3; }
__device__ int __hidden(int _Upper, int __lower, int lower) { return _Upper - __lower * lower; }
__device__ int größe(int $) { return $ + 1; }
__device__ __noinline__ int isdigit(int c) { return c + 9; }
__device__ int bump(int &v) { return ++v; }
template <int N> __device__ int sized() { const int size = N + 1; int cells[size] = {}; return sizeof cells + cells[N]; }

__global__ void test(long long *words, int one)
{
    Log log{words};
    int get_local_id = 2, barrier = 3, uint4 = 4, sqrt = 9, THREAD = 5, cw_dim3 = 6, NULL_ = 7, float16 = 8;
    __syncthreads();
    log.all(get_local_id + threadIdx.x, barrier, uint4, sqrtf(sqrt), THREAD, cw_dim3, NULL_, float16);
    log.all(first::get(one), second::get(one), first_get(one), x, tmp, second_size, local, kernel, M_PI_F);
    log.all(dot(2, 3), dot_(4), select(1), index(1), y1(1, 2, 3), convert_int_sat(1), (int)(one * 1e10f));
    log.all(__hidden(1, 2, 3), größe(1), sized<1>(), sized<WIDTH>(), make_int2(1, 2).x);
    log(isdigit(one + 'a'));
    Derived derived{{1, 2, 3, 4, 5, 6}, 7};
    half generic = derived.sum(derived.restrict);
    log(generic);
    {
        int tmp = one, condition = tmp + bump(tmp);
        {
            Count Count = tmp, one = Count + ::tmp;
            int tmp = one + (::Count)condition;
            log(tmp);
        }
        int dot = ::dot(tmp, condition);
        log(dot);
    }
    goto global;
    log(-1);
global:
    int main = 1;
    log(main);
}
