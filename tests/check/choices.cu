// Choices among overloads, conversions and specialisations that a near miss would make silently.
#include "claims.h"

template <int N> struct Scale {
    template <class T> static CONSTEXPR T of(T x) { return x * N; }
    template <class T> struct Tag { static constexpr int v = 1; };
    template <class T> struct Tag<T *> { static constexpr int v = 3; };
};
template <> template <class T> CONSTEXPR T Scale<1>::of(T x) { return -x; }
#ifndef __CW_HIP__ // see BEYOND_THE_VENDOR in test_claims.py
template <> template <class T> struct Scale<1>::Tag { static constexpr int v = 2; };
#endif

struct Precise {
    CONSTEXPR operator double() const { return 16777217; }
    CONSTEXPR explicit operator int() const { return 1; }
    CONSTEXPR explicit operator bool() const { return true; }
};

namespace lazy {
enum class Mode { ON, OFF };
template <class A, class B> CONSTEXPR int operator==(const A &, const B &) { return 7; }
}

template <int N> struct Row {};
template <class T> struct Length { static constexpr int v = -1; };
template <unsigned long N> struct Length<Row<N>> { static constexpr int v = N; };
template <short N> CONSTEXPR int bound(const int (&)[N]) { return N; }

__device__ int push(const int *const &) { return 1; }
__device__ int push(const int *&&) { return 2; }
CONSTEXPR int fill(const int (&)[2]) { return 2; }
CONSTEXPR int fill(const int (&)[3]) { return 3; }
struct Proxy { int &to; __device__ operator int &() const { return to; } };
struct Anything {
    template <class T> CONSTEXPR operator T *() const { return nullptr; }
    template <class T> CONSTEXPR operator T() const { return T(8); }
};

__global__ void test(int *r)
{
    BOTH(Scale<1>::of(5) == -5 && Scale<2>::of(5) == 10);
    BOTH(Scale<2>::Tag<int *>::v == 3 && Scale<2>::Tag<int>::v == 1);
#ifndef __CW_HIP__
    BOTH(Scale<1>::Tag<int *>::v == 2);
#endif
    BOTH(Precise() * 1.0f == 16777217.0 && sizeof(Precise() + 1.0f) == 8);
    BOTH((lazy::Mode::ON == lazy::Mode::OFF) + (lazy::Mode::ON == 1) == 7);
    BOTH(Length<Row<4>>::v == -1 && bound({1, 2, 3}) == 3);
    BOTH(fill({1, 2}) == 2 && fill({1, 2, 3}) == 3);
    RUNS(push(r) == 1 && push(r + 1) == 2);

    int one = 1, other = 2;
    (r[0] < 0 ? one : Proxy{other}) = 8;
    long *nowhere = Anything();
    RUNS(one == 1 && other == 8 && !nowhere);
}
