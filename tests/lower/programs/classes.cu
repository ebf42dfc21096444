// Classes, lambdas and templates become plain structs and functions.
#include "log.cuh"

template <class T, int N> struct Vec {
    T data[N];
    static constexpr int size = N;
    __device__ T &operator[](int i) { return data[i]; }
    __device__ const T &operator[](int i) const { return data[i]; }
    __device__ T *begin() { return data; }
    __device__ T *end() { return data + N; }
    __device__ friend Vec operator+(Vec a, const Vec &b) { for (int i = 0; i < N; i++) a[i] += b[i]; return a; }
    template <class U> __device__ explicit operator Vec<U, N>() const { Vec<U, N> v{}; for (int i = 0; i < N; i++) v[i] = data[i]; return v; }
};

struct Cursor {
    int at;
    __device__ int operator*() const { return at * at; }
    __device__ Cursor &operator++() { ++at; return *this; }
    __device__ Cursor operator++(int) { return {at++}; }
    __device__ bool operator!=(Cursor other) const { return at != other.at; }
    __device__ const Cursor *operator->() const { return this; }
};
struct Squares { int count; };
__device__ Cursor begin(Squares) { return {0}; }
__device__ Cursor end(Squares s) { return {s.count}; }

template <class Self> struct Shape { __device__ int twice() const { return 2 * static_cast<const Self *>(this)->area(); } };
struct Box : Shape<Box> {
    int w = 2, h = w + 1;
    mutable int asked = 0;
    __device__ int area() const { asked++; return w * h; }
    __device__ auto scaler() const { return [*this](int k) { return k * w; }; }
    __device__ auto grower() { return [this](int k) { w += k; }; }
};
struct Alias { int &target; const int fixed; __device__ void set() const { target = fixed; } };

struct Proxy {
    unsigned &word;
    int bit;
    __device__ operator bool() const { return word >> bit & 1; }
    __device__ Proxy &operator=(bool on) { word = (word & ~(1u << bit)) | unsigned(on) << bit; return *this; }
};

__device__ int square(int v) { return v * v; }
__device__ int cube(int v) { return v * v * v; }
__device__ int apply(int (*f)(int), int v) { return f(v); }
template <int (*F)(int)> __device__ int applied(int v) { return F(v); }
template <class... F> struct Overloaded : F... { using F::operator()...; };
template <class T> __device__ void exchange(T &a, T &b) { T old = a; a = b; b = old; }
template <class T, int N> __device__ int total(const T (&items)[N]) { int sum = 0; for (T item : items) sum += item; return sum; }
__device__ int (&row_of(int (&grid)[2][3], int i))[3] { return grid[i]; }
template <bool Doubled> __device__ int maybe(int v) { if (Doubled) v *= 2; else if (v) return -v; return Doubled && v > 2 ? v : 0; }
__device__ int counter() { static int count = 10; return count++; }

struct Table { int cells[4]; constexpr __device__ Table() : cells() { for (int i = 0; i < 4; i++) cells[i] = i * i; } };
constexpr __device__ Table TABLE;
struct Node { int value; Node *next; };

__global__ void test(long long *words, int one)
{
    Log log{words};
    Vec<float, 3> v{{1.5f, 2.5f}};
    for (auto &item : v) item += one;
    auto rounded = static_cast<Vec<int, 3>>(v + v);
    log.all(rounded[0], rounded[2], (v + v)[1], (v + v).data[one], decltype(v)::size);
    for (int item : Squares{3}) log(item);
    for (int item : {4, one, 6}) log(item);
    Cursor cursor{2};
    log.all(*cursor++, (++cursor)->at);

    const Box box;
    Box other{{}, 5};
    auto scale = other.scaler();
    other.grower()(2);
    log.all(box.twice(), box.twice() + box.asked, other.twice(), scale(3), sizeof(Box), Box().h);
    int target = 0;
    Alias{target, 9}.set();
    unsigned word = 0;
    Proxy{word, 3} = true;
    log.all(target, word, Proxy{word, 3} + 1);

    auto count = [n = one]() mutable { return n *= 2; };
    auto twin = count;
    auto curried = [&](auto a) { return [=, &target](auto b) { return target += a * b; }; };
    log.all(count(), count(), twin(), curried(2)(3), curried(0.5)(4), apply(square, 3), apply(cube, 3), applied<cube>(2));
    log(apply([](int k) { return k + 1; }, 1));
    auto by_int = [](int) { return 1; };
    auto by_float = [one](float) { return one + 1; };
    Overloaded<decltype(by_int), decltype(by_float)> both{by_int, by_float};
    log.all(both(1), both(1.0f));

    __shared__ int grid[2][3];
    for (int i = 0; i < 6; i++) grid[i / 3][i % 3] = i;
    exchange(row_of(grid, 1)[2], target);
    auto &[a, b, c] = grid[1];
    b = 20;
    auto [p, q, r] = grid[1];
    p = 30;
    log.all(total(grid[1]), total({1, 2}), a, c, p, q, r, maybe<true>(2), maybe<false>(2), counter(), counter());
    log(TABLE.cells[one + 2]);
    Node tail{1, nullptr}, head{2, &tail}, ring{3, &ring};
    for (Node *node = &head; node; node = node->next) log(node->value);
    log(ring.next->next->value);
    float4 quad = make_float4(1, 2, 3, 4);
    exchange(quad.x, quad.w);
    log.all(quad.x, (&quad.x)[3], (one ? quad : float4{}).y, dim3(2).y);
}
