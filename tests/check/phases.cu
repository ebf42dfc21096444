// Which names in a template mean what they meant at its definition, and which wait for its arguments.
#include "claims.h"

namespace shapes {
struct Dot { int v; };
CONSTEXPR int kind(...) { return 1; }
template <class T> struct Tag {};
template <int N> struct Number {};

template <class T> CONSTEXPR int of_temporary() { return kind(Dot{}); }
template <class T> CONSTEXPR int of_parameter(T, Dot dot) { return kind(dot); }
template <class T> CONSTEXPR int of_local(T t) { using Point = Dot; Point dot{t}; return kind(dot); }
template <int N> CONSTEXPR int of_made() { return kind(Dot{N}); }
template <class T> CONSTEXPR int of_argument(T t) { return kind(t); }
template <class T> CONSTEXPR int of_auto(T t) { auto copy = t; return kind(copy); }
template <class T> CONSTEXPR int of_alias() { using Point = T; Point dot{}; return kind(dot); }
template <class T> CONSTEXPR int of_element(T t) { for (auto &dot : {t}) return kind(dot); return 0; }
template <int N> CONSTEXPR int of_constant() { constexpr int m = N + 1; Number<m> number; return kind(number); }
template <class... T> CONSTEXPR int of_pack(T... t) { return kind(Dot{}, t...); }
template <class T> struct Holder { T dot; CONSTEXPR int of_field() const { return kind(dot); } };
template <class T> CONSTEXPR int operator+(T, long) { return 1; }
template <class T> CONSTEXPR int sums(T t) { Dot dot{}; return (dot + 1) * 10 + (t + 1); }

CONSTEXPR int kind(Dot) { return 2; }
template <int N> CONSTEXPR int kind(Number<N>) { return 2; }
CONSTEXPR int operator+(Dot, int) { return 2; }
}

constexpr int origin = 1;
struct Plain { static constexpr int origin = 2; };
template <class T> struct Outer {
    using Given = T;
    using Known = Plain;
    struct Nested { static constexpr int origin = 2; };
    struct FromGiven : Given { static constexpr int seen = origin; };
    struct FromKnown : Known { static constexpr int seen = origin; };
    struct FromNested : Nested { static constexpr int seen = origin; };
};

using Item = char;
template <class Item> struct Box {
    using Size = short;
    __device__ int size();
    __device__ int item();
    template <class U> __device__ int own();
};
template <class Size> __device__ int Box<Size>::size() { return sizeof(Size); }
template <class T> __device__ int Box<T>::item() { return sizeof(Item); }
template <class T> template <class Size> __device__ int Box<T>::own() { return sizeof(Size); }

__global__ void test(int *r)
{
    using namespace shapes;
    BOTH(of_temporary<Dot>() == 1);
    BOTH(of_parameter(Dot{}, Dot{}) == 1);
    BOTH(of_local(3) == 1);
    BOTH(of_made<3>() == 1);
    BOTH(of_argument(Dot{}) == 2 && of_auto(Dot{}) == 2 && of_alias<Dot>() == 2 && of_element(Dot{}) == 2);
    BOTH(of_constant<1>() == 2 && of_pack() == 2 && Holder<Dot>{}.of_field() == 2);
    BOTH(sums(Dot{}) == 12);

    BOTH(Outer<Plain>::FromGiven::seen == 1);
    BOTH(Outer<Plain>::FromKnown::seen == 2);
    BOTH(Outer<Plain>::FromNested::seen == 1);

    RUNS(Box<double>().size() == 2);
    RUNS(Box<double>().item() == 1);
    RUNS(Box<double>().own<int>() == 4);
}
