// Operands and arguments are evaluated left to right, and assignments right to left.
#include "log.cuh"

__device__ int next(int &counter) { return ++counter; }
__device__ int digits(int a, int b, int c) { return 100 * a + 10 * b + c; }
__device__ int seen_late(const int &a, int b) { return 100 * a + b; }
__device__ int &element(Log log, int *array, int i) { return array[log(i)]; }
__device__ int *advance(int *&p) { return p++; }

struct Chain {
    Log log;
    int total;
    __device__ Chain &add(int v) { total = total * 10 + log(v); return *this; }
    __device__ Chain &operator<<(int v) { return add(v); }
    __device__ Chain &operator+=(int v) { return add(v); }
    __device__ int operator[](int v) { return total + v; }
};
__device__ Chain &found(Chain &chain) { chain.log(-1); return chain; }

struct Pair { int first, second; };
struct Reordered {
    int a, b;
    __device__ Reordered(int &counter) : b(next(counter)), a(next(counter)) {}
};
__device__ int with_default(int a, int b = threadIdx.x + 5) { return a * b; }

__global__ void test(long long *words, int one)
{
    Log log{words};
    int n = 0;
    log(digits(next(n), next(n), next(n)));
    log(n + next(n) * 10 + n);
    log(seen_late(n, next(n)));
    log(n << next(n) % 3);

    int array[4] = {next(n), next(n), n};
    log.all(array[0], array[1], array[2], array[3]);
    element(log, array, 1) = log(50);
    element(log, array, 2) += log(60);
    n = 0;
    array[n] = next(n);
    array[next(n)] = n;
    n += next(n);
    log.all(array[0], array[1], array[2], n);

    int *p = array;
    *advance(p) = *p + 7;
    advance(p)[*p & 1] ^= 3;
    log.all(array[0], array[1], array[2], p - array);

    Chain chain{log, 0};
    chain.add(log(1)).add(log(2)) << log(3) << log(4);
    found(chain) += log(5);
    log(found(chain)[log(6)]);

    Pair pair{next(n), next(n)};
    pair = {pair.second, pair.first};
    Reordered reordered(n);
    log.all(pair.first, pair.second, reordered.a, reordered.b, with_default(next(n)));

    log(log(0) && log(1));
    log(log(one) || log(2));
    log((log(3), log(4)));
    (one ? n : array[0]) = log(8);
    (n = 3) += 4;
    ++ ++n;
    array[0] = array[1] = n++;
    log.all(n, array[0], array[1]);

    __shared__ int shared;
    shared = one;
    log(shared + atomicAdd(&shared, 5) * 10 + shared * 100);
    log(({ int inner = next(n); inner * 2; }) + n);
    for (int i = 0, j = next(n); i < log(2); log(i++), j += next(n))
        if (i) continue; else log(j);
}
