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
template <class T> struct Names { using type = Dot; };
template <class T> struct Uses : Names<T> { using typename Names<T>::type; CONSTEXPR int of_member_type() const { type dot{}; return kind(dot); } };
template <class T> CONSTEXPR int sort(...) { return 1; }
template <class T> CONSTEXPR int of_arguments() { Dot dot{}; return sort<T>(dot); }
template <class T> CONSTEXPR int operator+(T, long) { return 1; }
template <class T> CONSTEXPR int sums(T t) { Dot dot{}; return (dot + 1) * 10 + (t + 1); }

CONSTEXPR int kind(Dot) { return 2; }
template <class T> CONSTEXPR int sort(Dot) { return 2; }
template <int N> CONSTEXPR int kind(Number<N>) { return 2; }
CONSTEXPR int operator+(Dot, int) { return 2; }
}

constexpr int origin = 1;
struct Plain { static constexpr int origin = 2; };
template <int N> struct Numbered { static constexpr int origin = N; };
template <class T> struct Outer {
    static constexpr int three = 3, size = sizeof(T);
    enum { FOUR = 4, FIVE };
    struct FromConstant : Numbered<three> { static constexpr int seen = origin; };
    struct FromEnumerator : Numbered<FIVE> { static constexpr int seen = origin; };
    struct FromSize : Numbered<size + 7> { static constexpr int seen = origin; };
    struct Special;
    struct Replaced { int v = 1; };
    static CONSTEXPR int take(const Replaced &replaced) { return replaced.v; }
    using Given = T;
    using Known = Plain;
    struct Nested { static constexpr int origin = 2; };
    struct FromGiven : Given { static constexpr int seen = origin; };
    struct FromKnown : Known { static constexpr int seen = origin; };
    struct FromNested : Nested { static constexpr int seen = origin; };
};

template <> struct Outer<int>::Special { struct Part : Plain { static constexpr int seen = origin; }; };
template <> struct Outer<int>::Replaced { char pad = 0; int v = 2; };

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
    BOTH(Uses<int>().of_member_type() == 2 && of_arguments<int>() == 2);
    BOTH(sums(Dot{}) == 12);

    BOTH(Outer<Plain>::FromGiven::seen == 1);
    BOTH(Outer<Plain>::FromKnown::seen == 2);
    BOTH(Outer<Plain>::FromNested::seen == 1);
    BOTH(Outer<Plain>::FromConstant::seen == 3 && Outer<Plain>::FromEnumerator::seen == 1);
    BOTH(Outer<Plain>::FromSize::seen == 1 && Outer<int>::Special::Part::seen == 2);
    BOTH(Outer<int>::take({}) == 2 && Outer<char>::take({}) == 1);

    RUNS(Box<double>().size() == 2);
    RUNS(Box<double>().item() == 1);
    RUNS(Box<double>().own<int>() == 4);
}
