// Members of templates and of repeated bases, friends, and what substitution can observe.
#include "claims.h"

struct Cell { int v = 1; CONSTEXPR int get() const { return v; } CONSTEXPR void set(int k) { v = k; } };
struct North : Cell {};
struct South : Cell {};
struct Poles : North, South { CONSTEXPR int mix() { North::v = 2; South::set(3); return North::get() * 10 + South::v; } };

template <int I, class T> struct Leaf { T value; };
template <class Indices, class... T> struct Leaves;
template <size_t... I, class... T> struct Leaves<std::index_sequence<I...>, T...> : Leaf<I, T>... { CONSTEXPR Leaves(T... t) : Leaf<I, T>{t}... {} };
template <int I, class T> CONSTEXPR T leaf(const Leaf<I, T> &l) { return l.value; }
template <auto V> struct Value {};
template <class T, T V> CONSTEXPR int width(Value<V>) { return sizeof(T); }
template <int N> CONSTEXPR int parity(char (*)[N % 2 == 0] = 0) { return 0; }
template <int N> CONSTEXPR int parity(char (*)[N % 2 == 1] = 0) { return 1; }
template <class T, int N> struct Row { T v[N]; CONSTEXPR auto operator[](int i) const -> decltype(v[i]) { return v[i]; } };
template <class T, class... U> Row(T, U...) -> Row<T, 1 + sizeof...(U)>;
template <class T> struct Wrap { T v; template <class U> CONSTEXPR explicit operator Wrap<U>() const { return {U(v)}; } };

struct Money { int v; friend CONSTEXPR int worth(Money); };
CONSTEXPR int worth(...) { return -1; }
__device__ int ask(Money m) { return worth(m); }
CONSTEXPR int worth(Money m) { return m.v; }

struct Strict { CONSTEXPR explicit Strict(int) {} };
struct Refers { int &r; };
struct Needs { Strict s; };
template <class T> __device__ void take(T);
template <class T, class = void> constexpr bool from_braces = false;
template <class T> constexpr bool from_braces<T, decltype(take<T>({1}))> = true;
struct Machine { enum { IDLE, BUSY } state; };
template <class Tag> CONSTEXPR int next(const Tag &) { return Tag::value + 1; }

template <class T, int N> struct Split { __device__ int which(); static const int k; };
template <class T> struct Split<T, 1> { __device__ int which(); };
template <class T, int N> __device__ int Split<T, N>::which() { return 1; }
template <class T> __device__ int Split<T, 1>::which() { return 2; }
template <class T, int N> const int Split<T, N>::k = N;
struct Number { int v; CONSTEXPR Number(int) : v(1) {} CONSTEXPR Number(char) : v(2) {} CONSTEXPR operator int() { return v; } };
struct Digit : Number { using Number::Number; CONSTEXPR Digit(char) : Number(0) { v = 3; } CONSTEXPR operator int() const { return -v; } };
namespace shapes { inline namespace v1 { struct Disc {}; } CONSTEXPR int sides(Disc) { return 1; } }

struct Copied { int times = 0; Copied() = default; CONSTEXPR Copied(const Copied &other) : times(other.times + 1) {} };
struct Bits { Copied copied; unsigned low : 3; int high : 5; CONSTEXPR Bits(unsigned v) : low(v), high(-2) {} };
template <class T> __device__ T counter = T(2);

__global__ void test(int *r)
{
    BOTH(Poles().mix() == 23);
    BOTH(leaf<1>(Leaves<std::index_sequence<0, 1>, int, char>(1, 2)) == 2);
    BOTH(width(Value<'a'>()) == 1 && parity<3>() == 1 && parity<4>() == 0);
    constexpr Row row{1, 2, 3};
    std::pair pair(1, 'a');
    TYPE(row, const Row<int, 3>); TYPE(row[0], const int &); TYPE(pair, std::pair<int, char>);
    BOTH(row[2] == 3 && static_cast<Wrap<int>>(Wrap<float>{2.5f}).v == 2);
    RUNS(ask(Money{4}) == 4);
    FOLDS(from_braces<int> && !from_braces<Strict>);
    FOLDS(!std::is_default_constructible_v<Refers> && !std::is_default_constructible_v<Needs>);
    FOLDS(std::is_pointer_v<int *> && !std::is_pointer_v<int>);
    Machine machine{Machine::BUSY};
    int calls = 0;
#ifndef __CW_CUDA__ // see BEYOND_THE_VENDOR in test_claims.py
    RUNS((machine.state ?: 7) == 1 && (calls++ ?: 7) == 7 && calls == 1);
#endif
    std::integral_constant<int, 2> two;
    RUNS(next(two) == 3);
    RUNS(Split<int, 2>().which() == 1 && Split<int, 1>().which() == 2 && Split<int, 7>::k == 7);
    BOTH(Digit(1) + 0 == -1 && Digit('a') + 0 == -3 && sides(shapes::Disc()) == 1);
    RUNS(worth(calls++, 2.5) == -1 && calls == 2);
    counter<short>++;
    RUNS(counter<short> == 3 && counter<long> == 2);
    Bits bits(calls + 7), same = bits;
    RUNS(bits.low == 1 && same.low == 1 && same.high == -2 && same.copied.times == 1);
    const int limit = 4;
    RUNS([&] { return *&limit; }() == 4);
}
