// Literals, arithmetic, and constexpr functions.
#include "claims.h"

CONSTEXPR int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
CONSTEXPR int log2_of(unsigned n) { int k = 0; while (n >>= 1) ++k; return k; }
CONSTEXPR int length(const char *s) { const char *p = s; while (*p) p++; return p - s; }
CONSTEXPR unsigned hash(const char *s) { unsigned h = 2166136261u; for (; *s; ++s) h = (h ^ *s) * 16777619u; return h; }
CONSTEXPR void exchange(int &a, int &b) { int t = a; a = b; b = t; }
CONSTEXPR int median() { int a[] = {5, 1, 4, 2, 3}; for (int &x : a) for (int &y : a) if (x < y) exchange(x, y); return a[0] * 100 + a[2] * 10 + a[4]; }
CONSTEXPR int choose(int n) { int s = 0; switch (n) { case 0: s += 1; case 1: s += 2; break; default: s = 9; case 5: { s += 4; } } return s; }
CONSTEXPR int skips() { int s = 0, i = 0; do { if (++i % 2) continue; if (i > 6) break; s += i; } while (true); return s; }
CONSTEXPR double root(double x) { double r = x; for (int i = 0; i < 40; i++) r = (r + x / r) / 2; return r; }
CONSTEXPR int narrow() { unsigned char c = 250; c += 10; short s = 1; s *= 2.75; bool b = false; b |= true;  float f = 1; f++; return c + s * 10 + b * 100 + (int)f * 1000; }
CONSTEXPR const int &larger(const int &a, const int &b) { return a < b ? b : a; }
CONSTEXPR int apply(int (*f)(unsigned), int x) { return f(x); }

struct Point {
    int x = 1, y = x + 1;
    CONSTEXPR Point operator+(Point o) const { return {x + o.x, y + o.y}; }
    CONSTEXPR Point &operator*=(int k) { x *= k; y *= k; return *this; }
};
CONSTEXPR int swapped() { Point p{3, 4}; p = Point{p.y, p.x}; (p *= 2) *= 5; return p.x - p.y; }
template <int N> struct Squares {
    int at[N];
    CONSTEXPR Squares() : at{} { for (int i = 0; i < N; i++) at[i] = i * i; }
};
struct Empty {};
struct Padded : Empty { int a; char b; CONSTEXPR Padded(int a) : a(a), b(2) {} };
struct Tail : Padded { char c; CONSTEXPR Tail() : Padded(1), c(3) {} CONSTEXPR Tail(int) : Tail() { c++; } };
CONSTEXPR int slices() { Tail t(0); static_cast<Padded &>(t) = Padded(7); return t.a * 10 + t.c; }
struct Bits { unsigned a : 3; int b : 5; unsigned long long c : 40; };
CONSTEXPR long long bits() { Bits s{7, -3, 1ull << 39}; s.a++; s.b -= 14; return s.a + s.b + (long long)s.c; }
union Word { float f; int i; CONSTEXPR Word(int i) : i(i) {} };
struct Holder { int &value; };
CONSTEXPR int held() { int x = 1; Holder h{x}; h.value += 4; return x; }
struct Nested { char tag; Point points[3]; double weight; };
enum class Small : unsigned char { A = 200, B };
enum { FIRST = log2_of(64), SECOND };

constexpr int primes[6] = {2, 3, 5, 7};
constexpr const int *third = &primes[2];
constexpr const char *names[] = {"zero", "one" "two"};
constexpr Squares<8> squares;
#ifndef __CW_HIP__ // see BEYOND_THE_VENDOR in test_claims.py
constexpr Point grid[2][2] = {{{5}, {}}, {{6, 7}}};
FOLDS(grid[0][0].y == 6 && grid[1][1].y == 2);
#endif
constexpr int (*measure)(unsigned) = log2_of;
__constant__ Squares<5> table = Squares<5>();
__device__ Tail tail(0);
__device__ Word word(0x7f800001);
__device__ Bits packed = {5, -2, 99};
__device__ char sparse[1 << 16] = {1, 2};
__device__ char greeting[8] = "hi";
struct Idle { int x; __device__ Idle() {} };
__device__ Idle idle[3];

__global__ void test(int *r)
{
    TYPE(2147483647, int); TYPE(2147483648, long); TYPE(0x80000000, unsigned); TYPE(0x100000000, long);
    TYPE(1ul, unsigned long); TYPE(1LLu, unsigned long long); TYPE(0xffffffffffffffffll, unsigned long long);
    TYPE(1.f, float); TYPE(1e3, double); TYPE('a', char); TYPE("ab", const char (&)[3]);
    BOTH(0b1010 == 10 && 017 == 15 && 1'000'000 == 1000000 && 0xE + 1 == 15);
    BOTH(0x1.8p1 == 3 && 09.5 == 9.5 && .5e1f == 5 && 1'0.2'5 == 10.25);
    BOTH('\377' == -1 && '\n' == 10 && '\x41' == 'A' && '\'' == 39);
    BOTH(sizeof("a\0b" "c") == 5 && R"x(\n")x"[2] == '"');
    BOTH(-7 / 2 == -3 && -7 % 2 == -1 && -7 >> 1 == -4 && -1u / 2 == 0x7fffffff && (-1 < 0u) == false);
    BOTH(~0ull > 1 && 1 << 31 < 0 && (signed char)200 == -56 && (bool)0.1 && (int)-2.9 == -2);
    BOTH(0.1f + 0.2f == 0.3f && 0.1 + 0.2 != 0.3 && (float)16777217 == 16777216 && (double)~0ull == 0x1p64);
    FOLDS((float)0x1000001000000001ll == 0x1.000002p60f);
    FOLDS(__builtin_inff() > 3e38f && __builtin_nan("") != __builtin_nan(""));
#ifndef __CW_CUDA__ // see BEYOND_THE_VENDOR in test_claims.py
    FOLDS(!(__builtin_nanf("") <= 0));
#endif
    FOLDS(fibonacci(15) == 610);
    BOTH(log2_of(1000) == 9 && length("four") == 4 && hash("a") == 0xe40c292c);
    BOTH(median() == 135 && skips() == 12 && root(144) == 12 && narrow() == 2124);
    BOTH(choose(0) == 3 && choose(1) == 2 && choose(2) == 13 && choose(5) == 4);
    BOTH(larger(larger(1, 7), 3) == 7 && held() == 5);
    FOLDS(apply(measure, 8) == 3);
    BOTH((Point{} + Point{5}).y == 8 && swapped() == 10);
    BOTH(slices() == 74 && bits() == (1ll << 39) + 15);
    FOLDS(third[1] == 7 && third - primes == 2 && primes[5] == 0 && third > primes && third != nullptr);
    FOLDS(length(names[1]) == 6 && squares.at[7] == 49);
    BOTH((int)Small::B == 201 && SECOND == 7);
    SAME(__underlying_type(Small), unsigned char);
    BOTH(offsetof(Nested, points[2].y) == 24 && offsetof(Nested, weight) == 32);
    BOTH([](int n) { auto add = [&n](int k) { n += k; }; add(2); add(3); return n; }(1) == 6);
    BOTH(__builtin_expect(3, 0) == 3 && sizeof(__func__) == 5);
    FOLDS(__is_empty(Empty) && __is_base_of(Empty, Tail) && !__is_base_of(Tail, Empty) && __is_union(Word));
    FOLDS(__is_trivially_copyable(Tail[2]) && !__is_trivial(Point) && __is_pod(Bits) && !__is_class(Small));

    const int count = log2_of(16);
    constexpr Squares<count> local;
    int sized[local.at[count - 1]];
    std::integral_constant<int, 3> tag;
    FOLDS(sizeof sized == 36 && tag == 3 && tag() == 3);
    int two = r[1] + 2;
    RUNS(local.at[two] == 4 && table.at[two + 2] == 16 && tail.c == 4 && tail.a == 1 && word.i == 0x7f800001);
    RUNS(packed.a == 5 && packed.b == -2 && packed.c == 99 && sparse[1] == 2 && sparse[two] == 0);
    RUNS(greeting[1] == 'i' && greeting[7] == 0 && idle[two].x == 0);
}
