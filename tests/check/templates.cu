// Templates: specialisation, deduction, substitution failure and packs.
#include "claims.h"

template <int N> struct Factorial { static constexpr int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { enum { value = 1 }; };
template <class T> struct Shape { static const int id = 0; };
template <class T> struct Shape<T *> { static const int id = 1; };
template <class T> struct Shape<const T *> { static const int id = 2; };
template <class T, size_t N> struct Shape<T[N]> { static const int id = 10 + N; };
template <class R, class... A> struct Shape<R(A...)> { static const int id = 20 + sizeof...(A); };
template <class R, class... A> struct Shape<R (*)(A...)> { static const int id = 30 + sizeof...(A); };
template <template <class...> class C, class... A> struct Shape<C<A...>> { static const int id = 40 + sizeof...(A); };
template <class T> constexpr T pi = T(3.25);
template <> constexpr int pi<int> = 4;
template <class T> constexpr int depth = 0;
template <class T> constexpr int depth<T *> = 1 + depth<T>;
template <auto V> struct Value { static constexpr auto value = V; };
template <class T, T V = T(2), class U = T *> struct Defaults { using type = U; static constexpr T value = V; };
template <int A, int B, bool = (A > B)> struct Max { static constexpr int value = A; };
template <int A, int B> struct Max<A, B, false> { static constexpr int value = B; };

template <class... T> struct List {};
template <class A, class B> struct Join;
template <class... A, class... B> struct Join<List<A...>, List<B...>> { using type = List<A..., B...>; };
template <int I, class H, class... T> struct Nth : Nth<I - 1, T...> {};
template <class H, class... T> struct Nth<0, H, T...> { using type = H; };
template <template <class> class F, class... T> using Map = List<typename F<T>::type...>;
template <class... T> CONSTEXPR auto sum(T... v) { return (v + ... + 0); }
template <class... T> CONSTEXPR int left(T... v) { return (... - v); }
template <class... T> CONSTEXPR int right(T... v) { return (v - ...); }
template <bool... B> constexpr bool every = (B && ...);
template <class T> CONSTEXPR T last(T v) { return v; }
template <class T, class... R> CONSTEXPR auto last(T, R... rest) { return last(rest...); }
template <class... T> CONSTEXPR int nested(T... v) { return sum(sum(v...) * v...); }
template <size_t... I> CONSTEXPR int weigh(const int *a, std::index_sequence<I...>) { int s = 0; ((s += a[I] * I), ...); return s; }
template <class... T> CONSTEXPR int expand(T... v) { int s = 0; int unused[] = {0, (s = s * 10 + v, 0)...}; return s + unused[0]; }
template <class... F> struct Overloaded : F... { using F::operator()...; };
template <class... F> Overloaded(F...) -> Overloaded<F...>;
template <class F, class... A> CONSTEXPR decltype(auto) call(F &&f, A &&...a) { return std::forward<F>(f)(std::forward<A>(a)...); }
template <int N, class F> CONSTEXPR void unroll(F f) { if constexpr (N > 0) { unroll<N - 1>(f); f(std::integral_constant<int, N - 1>{}); } }

struct Sized { using value_type = int; CONSTEXPR int size() const { return 3; } };
template <class T, class = void> struct HasSize : std::false_type {};
template <class T> struct HasSize<T, std::void_t<decltype(std::declval<T>().size())>> : std::true_type {};
template <class T> __device__ char (&probe(typename T::value_type *))[1];
template <class T> __device__ char (&probe(...))[2];
template <class T> CONSTEXPR std::enable_if_t<std::is_integral<T>::value, int> kind(T) { return 1; }
template <class T> CONSTEXPR std::enable_if_t<std::is_floating_point<T>::value, int> kind(T) { return 2; }
template <class T, std::enable_if_t<std::is_class_v<T>, int> = 0> CONSTEXPR int kind(T) { return 3; }
template <class T, typename std::enable_if<std::is_pointer_v<T>>::type * = nullptr> CONSTEXPR int kind(T) { return 4; }
template <class T> CONSTEXPR auto size_of(const T &t, int) -> decltype(t.size()) { return t.size(); }
template <class T> CONSTEXPR int size_of(const T &, long) { return -1; }
template <int N> CONSTEXPR typename std::enable_if<(N > 1), int>::type halvings();
template <int N> CONSTEXPR typename std::enable_if<N <= 1, int>::type halvings() { return 0; }
template <int N> CONSTEXPR typename std::enable_if<(N > 1), int>::type halvings() { return 1 + halvings<N / 2>(); }

template <class T> CONSTEXPR int order(T) { return 0; }
template <class T> CONSTEXPR int order(T *) { return 1; }
template <class T> CONSTEXPR int order(const T *) { return 2; }
template <> CONSTEXPR int order<char>(char) { return 3; }
CONSTEXPR int order(long) { return 4; }
template <class A, class B> CONSTEXPR int pair_order(A, B) { return 0; }
template <class A> CONSTEXPR int pair_order(A, A) { return 1; }
template <class T> __device__ List<T> forwarded(T &&);
template <class T, int N, int M> CONSTEXPR int cells(T (&)[N][M]) { return N * M; }
template <class To, class From> CONSTEXPR To convert(From v) { return static_cast<To>(v); }

template <class T, int N> struct Vec {
    T v[N];
    static constexpr int size = N;
    static const int twice;
    struct Cursor;
    template <class U> struct Rebind { using type = Vec<U, N>; };
    CONSTEXPR T &operator[](int i) { return v[i]; }
    CONSTEXPR const T &operator[](int i) const;
    template <int I> CONSTEXPR T get() const { return v[I]; }
    template <class U> CONSTEXPR Vec<U, N> as() const;
    friend CONSTEXPR Vec operator+(Vec a, const Vec &b) { for (int i = 0; i < N; i++) a[i] += b[i]; return a; }
    template <class U> friend CONSTEXPR bool operator==(const Vec &a, const Vec<U, N> &b) { return a[0] == b[0]; }
};
template <class T, int N> const int Vec<T, N>::twice = 2 * N;
template <class T, int N> struct Vec<T, N>::Cursor { int at = N; CONSTEXPR int next() const; };
template <class T, int N> CONSTEXPR int Vec<T, N>::Cursor::next() const { return at + 1; }
template <class T, int N> CONSTEXPR const T &Vec<T, N>::operator[](int i) const { return v[i]; }
template <class T, int N> template <class U> CONSTEXPR Vec<U, N> Vec<T, N>::as() const { Vec<U, N> o{}; for (int i = 0; i < N; i++) o[i] = U(v[i]); return o; }
template <class T, int N> CONSTEXPR Vec<T, N + 1> grow(const Vec<T, N> &a) { return {{a[0]}}; }
template <class V> CONSTEXPR auto second(V v) { typename V::template Rebind<long>::type w = v.template as<long>(); return w.template get<1>(); }
struct Pixel : Vec<char, 3> {};
template <class D> struct Twice { CONSTEXPR int twice() const { return 2 * static_cast<const D *>(this)->once(); } };
template <class T> struct Once : Twice<Once<T>> { CONSTEXPR int once() const { return sizeof(T); } CONSTEXPR int more() const { return this->twice() + 1; } };
template <class T> struct Box { T value; CONSTEXPR Box(T v) : value(v) {} template <class U> CONSTEXPR Box(const Box<U> &o) : value(o.value) {} };
struct Anything { template <class T> CONSTEXPR operator T() const { return T(sizeof(T)); } };
template <int (*F)(long)> CONSTEXPR int through() { return F(0); }
template <class T> struct Lazy { __device__ int broken() { return T::missing; } CONSTEXPR int fine() const { return 1; } };
template <class T> struct Named { CONSTEXPR int id() const { return 0; } };
template <> CONSTEXPR int Named<float>::id() const { return 1; }

__global__ void test(int *r)
{
    BOTH(Factorial<5>::value == 120 && Max<3, 9>::value == 9 && Max<(8 >> 1), 2>::value == 4);
    FOLDS(Shape<int>::id == 0 && Shape<int **>::id == 1 && Shape<const int *>::id == 2 && Shape<int[3]>::id == 13);
    FOLDS(Shape<void(int, char)>::id == 22 && Shape<int (*)()>::id == 30 && Shape<List<int, int>>::id == 42);
    BOTH(pi<float> == 3.25f && pi<int> == 4 && depth<int **> == 2);
    TYPE(Value<'a'>::value, const char);
    TYPE(Value<97>::value, const int);
    SAME(Defaults<short>::type, short *);
    SAME(Join<List<int>, List<char, long>>::type, List<int, char, long>);
    SAME(Nth<2, int, char, float, long>::type, float);
    SAME(Map<std::remove_pointer, int *, char>, List<int, char>);
    BOTH(sum() == 0 && sum(1, 2.5) == 3.5 && left(9, 3, 1) == 5 && right(9, 3, 1) == 7 && every<> && !every<true, false>);
    BOTH(last(1, 'a', 2.5f) == 2.5f && nested(1, 2) == 9 && expand(1, 2, 3) == 123);
    int a[2][3] = {{1, 2, 3}};
    RUNS(weigh(a[0], std::make_index_sequence<3>()) == 8);
    Overloaded visitor{[](int) { return 1; }, [](float) { return 2; }, [](auto *) { return 3; }};
    RUNS(visitor(1) == 1 && visitor(1.f) == 2 && visitor(r) == 3);
    call([](int &x, int y) -> int & { return x += y; }, a[1][0], 2) *= 3;
    unroll<3>([&](auto i) { a[1][1] += Factorial<i>::value + decltype(i)::value; });
    RUNS(a[1][0] == 6 && a[1][1] == 7);
    FOLDS(HasSize<Sized>::value && !HasSize<int>::value && sizeof(probe<Sized>(0)) == 1 && sizeof(probe<int>(0)) == 2);
    BOTH(kind(1) == 1 && kind(1.0) == 2 && kind(Sized{}) == 3 && kind("") == 4);
    BOTH(size_of(Sized(), 0) == 3 && size_of(1, 0) == -1 && halvings<32>() == 5);
    RUNS(order(1) == 0 && order(r) == 1 && order("") == 2 && order('a') == 3 && order(1l) == 4 && order<>(1l) == 0);
    BOTH(pair_order(1, 'a') == 0 && pair_order(1, 1) == 1 && cells(a) == 6 && convert<int>(2.5) == 2);
    TYPE(forwarded(a[0][0]), List<int &>);
    TYPE(forwarded(1), List<int>);
    TYPE(forwarded("a"), List<const char (&)[2]>);
    constexpr Vec<float, 2> v{{1.5f, 2.5f}};
    BOTH((v + v)[1] == 5 && second(v) == 2 && grow(v).size == 3 && (v + v) == Vec<int, 2>{3});
    RUNS(grow(Pixel{}).size == 4 && v.twice == 4);
    BOTH(Vec<int, 4>::Cursor{}.next() == 5);
    BOTH(Once<short>().more() == 5 && Box<int>(Box(2.5)).value == 2);
    TYPE(Box(Box(1)), Box<int>);
    short measured = Anything();
    RUNS(measured == 2 && through<order>() == 4 && Lazy<int>().fine() && Named<float>().id() && !Named<int>().id());
}
