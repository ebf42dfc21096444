// Objects whose making, copying or end is easy to lose in C.
#include "claims.h"

__device__ int ended;
struct Counted { __device__ ~Counted() { ended++; } };

struct Adds { __device__ Adds(int &to) { to += 5; } __device__ Adds(const Counted &) {} };
struct OnAdds : Adds { int v; };
__device__ int first(const int &v, Adds) { return v; }

__device__ int length;
struct Partly { int v[12]; __device__ Partly() { for (int i = 0; i < length; i++) v[i] = 9; } };
struct HoldsPartly { Partly part; };

struct Padded { int a; char b; __device__ Padded(int a) : a(a), b(1) {} };
struct InPadding : Padded { char c; __device__ InPadding(int a, char c) : Padded(a), c(c) {} };

struct Narrow { unsigned low : 5; int : 3; unsigned high : 4; };
struct Cached { mutable int uses; int v; };
__device__ const Cached cached{1, 2};

struct Plain { int v; };
struct Extended : Plain { int w; __device__ Extended &operator=(const Extended &other) { Plain::operator=(other); w = -other.w; return *this; } };
struct Lenient : Plain { int w; using Plain::operator=; };

__global__ void test(int *r)
{
    Counted(); Counted{}; (void)Counted(); r[0] < 99 ? Counted() : Counted();
    RUNS(ended == 4);

    int sum = 0;
    OnAdds on{Adds(sum), 1}, other{Adds(Counted{}), 2};
    RUNS(sum == 5 && on.v == 1 && other.v == 2 && ended == 5);
    RUNS(first(sum, Adds(sum)) == 10);

    for (length = 12; length >= 0; length -= 6) {
        HoldsPartly zeroed = HoldsPartly();
        sum = 0;
        for (int v : zeroed.part.v)
            sum += v;
        RUNS(sum == 9 * length);
    }

    InPadding target(1, 33), source(2, 44);
    Padded *to = &target, *from = &source;
    to[0] = from[0];
    RUNS(target.a == 2 && target.c == 33);

    Narrow narrow{3, 4};
    RUNS(narrow.low++ - 10 < 0 && (sum++, narrow.low) - 10 < 0);
    auto &[low, high] = narrow;
    RUNS(low == 4 && high == 4);
    cached.uses++;
    RUNS(cached.uses == 2 && cached.v == 2);

    struct Nest { Plain inner; int next, last; };
    const Nest nest = {{r[1] + 3}, nest.inner.v + 1, nest.next * 2};
    RUNS(nest.next == 4 && nest.last == 8);

    Extended copy{{1}, 2}, original{{3}, 4};
    Lenient lenient{{1}, 2};
    copy = original;
    lenient = Plain{7};
    RUNS(copy.v == 3 && copy.w == -4 && lenient.v == 7 && lenient.w == 2);
}
