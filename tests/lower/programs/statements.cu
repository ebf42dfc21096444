// Jumps, conditions and initialisers that C spells differently.
#include <array>
#include <new>
#include <tuple>
#include <utility>

#include "log.cuh"

#define SWAP(a, b) do { auto old = a; a = b; b = old; } while (0)
#define LARGER(a, b) ({ auto first = (a); auto second = (b); first > second ? first : second; })

struct Point { int x = 1, y = x + 1; };
struct Matrix { int cells[2][2]; };
struct Named { char name[4]; const char *label; };
struct Counted { int *count; __device__ Counted(int *count) : count(count) { ++*count; } __device__ ~Counted() { --*count; } };
union Slot { int whole; float real; Counted counted; __device__ Slot() : whole(7) {} __device__ ~Slot() {} };
struct Flags { unsigned low : 4, high : 4; };
struct Limits { static constexpr int steps[3] = {1, 10, 100}; static constexpr float scale = 2.5f; };
constexpr Point ORIGIN{3};
constexpr const char *WORDS[] = {"one", "three"};

__device__ void copy_four(int *to, const int *from, int count)
{
    int rounds = (count + 1) / 2;
    switch (count % 2) {
    case 0: do { *to++ = *from++;
    case 1:      *to++ = *from++;
            } while (--rounds > 0);
    }
}

template <int N> __device__ int entered(int v)
{
    switch (v) {
        if (N) {
    case 1: return 10;
        }
    default: break;
    }
    return N;
}

__device__ Matrix transposed(const Matrix &m) { return {{{m.cells[0][0], m.cells[1][0]}, {m.cells[0][1], m.cells[1][1]}}}; }
__device__ std::pair<int, float> both(int v) { return {v, v / 2.0f}; }
__device__ void nothing(Log log) { return (void)log(5); }
__device__ const int &smaller(const int &a, const int &b) { return b < a ? b : a; }
__device__ int first_even(const int *p) { for (;; p++) if (*p % 2 == 0) return *p; }
__device__ void bump_then_read(int &a, const int &b, Log log) { a++; log(b); }
__device__ int early(int v) { return 1 + ({ if (v) return -1; 2; }); }
constexpr __device__ long factorial(int n) { return n ? n * factorial(n - 1) : 1; }

__global__ void test(long long *words, int one)
{
    Log log{words};
    int from[4] = {1, 3, 4, 5}, to[4] = {};
    copy_four(to, from, 2 + one);
    SWAP(to[0], to[2]);
    log.all(to[0], to[2], to[3], entered<0>(one), entered<0>(2), LARGER(LARGER(one, 4), to[1]), first_even(from));
    log.all(early(one), early(0), smaller(one, factorial(3)), one * factorial(15));

    Point points[3] = {{5}, {6, 7}}, copy = ORIGIN;
    const Point *origin = &ORIGIN;
    Matrix m{1, 2, 3, 4};
    m = transposed(m);
    log.all(points[0].y, points[1].y, points[2].y, copy.y, origin->x, m.cells[0][1], transposed(m).cells[0][one]);
    Named named{"abc", "de"}, other = named;
    other = {"x", one ? WORDS[one] : nullptr};
    log.all(named.name[2], named.label[1], other.name[1], other.label[4], "xyz"[one], Limits::steps[one], Limits::scale * 2);
    log(smaller(Limits::steps[2], one + 200));
    bump_then_read(from[0], from[0], log);
    nothing(log);

    int live = 0;
    Slot slot;
    log(slot.whole);
    new (&slot.counted) Counted(&live);
    log(live);
    slot.counted.~Counted();
    log(live);

    auto [whole, real] = both(5);
    std::array<int, 3> array = {4, 5, 6}, twin = array;
    std::tie(whole, twin[0]) = std::make_tuple(twin[2], 9);
    std::swap(array, twin);
    log.all(whole, real * 2, array[0], twin[0], std::get<1>(both(8)));

    Flags flags{};
    flags.high = 18 + one;
    flags.low = flags.high++ + 14;
    log.all(+flags.low, +flags.high, +(flags.low = 31));

    if (int found = one - 1) log(found); else if (int again = found + 2) log(again);
    switch (int v = one * 3; v) { case 3: log(v); [[fallthrough]]; case 4: { log(4); } }
    for (int i = 0, *p = from; int left = 2 - i; i++, p++) { if (left == 2) continue; log(*p); }
    while (one--) ;
    void *erased = &whole;
    volatile int watched = *static_cast<int *>(erased);
    watched += 2;
    log.all(+watched, one, erased != nullptr, !erased, reinterpret_cast<char &>(whole));
}
