// C++ objects in shared, global and constant memory, and the pointers and references that lead to them.
#include "log.cuh"

struct Stack {
    int items[4];
    int count;
    __device__ void push(int v) { items[count++] = v; }
    __device__ int &top() { return items[count - 1]; }
    __device__ int top() const { return items[count - 1]; }
    __device__ Stack &operator=(int v) { count = 0; push(v); return *this; }
};

template <class T> struct Span {
    T *data;
    int size;
    __device__ T &operator()(int i) const { return data[i]; }
    __device__ Span from(int i) const { return {data + i, size - i}; }
    __device__ T *begin() const { return data; }
    __device__ T *end() const { return data + size; }
};

struct Poly {
    float c[3];
    __device__ float operator()(float x) const { return (c[2] * x + c[1]) * x + c[0]; }
};
struct Sum { int total; __device__ void operator+=(const volatile Sum &other) volatile { total += other.total; } };
struct Fixed {
    int raw;
    constexpr __device__ Fixed(float v = 0) : raw(v * 256) {}
    __device__ operator float() const { return raw / 256.0f; }
    __device__ friend bool operator<(Fixed a, Fixed b) { return a.raw < b.raw; }
};

__constant__ Poly square = {{1, 0, 2}};
__constant__ float4 corners[2] = {{1, 2, 3, 4}, {5}};
__device__ Fixed steps[3] = {0.5f, 1.5f};
__device__ int2 totals;
const Stack PREFILLED = {{7, 8}, 2};
template <int N> constexpr int POWER = 2 * POWER<N - 1>;
template <> constexpr int POWER<0> = 1;

template <class T> __device__ T *scratch() { __shared__ T cells[4]; return cells; }
template <class T> __device__ const T &least(const T &a, const T &b) { return b < a ? b : a; }
template <class F> __device__ auto twice(F &&f) { return [&f](auto v) { return f(f(v)); }; }
__device__ void redirect(const int **pointer, const int *to) { *pointer = to; }
__device__ int sum_rows(const int rows[][2], int count) { return count ? rows[count - 1][0] + (*rows)[1] : 0; }

__global__ void test(long long *words, int one)
{
    Log log{words};
    __shared__ Stack shared;
    Stack own = PREFILLED, &global = *reinterpret_cast<Stack *>(words + 1000);
    shared = global = 3;
    for (Stack *stack : {&own, &shared, &global}) {
        stack->push(one);
        stack->top() += 10;
    }
    log.all(own.top(), shared.top(), global.top(), PREFILLED.top(), (one ? shared : global).count);

    Span<int> near{scratch<int>(), 4}, far{global.items, 2};
    for (int &cell : near) cell = far(one)++;
    scratch<float>()[0] = 2;
    log.all(near.from(2)(one), far(1), *scratch<int>(), least(near(0), far(0)), least(POWER<4>, own.count));
    const int *chosen = nullptr;
    redirect(&chosen, one ? near.data : own.items);
    log(chosen[1]);
    __shared__ int rows[2][2];
    const int table[2][2] = {1, 2, 3, 4};
    memcpy(rows, table, sizeof rows);
    log.all(sum_rows(rows, 2), sum_rows(table, one));

    float4 corner = corners[one - 1];
    log.all(square(2), twice(square)(1.0f), corner.w, corners[one].x, (&corners[0].x)[one]);
    steps[2] = steps[one] + steps[0];
    totals.y += least(steps[2], Fixed(9)) * 2;
    log.all(steps[2].raw, totals.y, Fixed().raw);

    __shared__ Sum sums[2];
    volatile Sum *watched = sums;
    watched[0].total = 1;
    watched[1].total = 2;
    watched[0] += watched[1];
    log(+watched->total);
}
