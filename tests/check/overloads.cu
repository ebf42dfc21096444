// Name lookup, conversions and the choice among overloads.
#include "claims.h"

#define PICK(name, id, ...) CONSTEXPR int name(__VA_ARGS__) { return id; }
struct A {};
struct B : A {};
struct C : B {};
enum Plain { P };
enum Tiny : unsigned char { T };
PICK(number, 1, int) PICK(number, 2, long) PICK(number, 3, double) PICK(number, 4, unsigned char) PICK(number, 5, const char *)
PICK(bind, 1, int &) PICK(bind, 2, const int &) PICK(bind, 3, int &&)
PICK(base, 1, const A &) PICK(base, 2, const B &)
PICK(pointer, 1, bool) PICK(pointer, 2, const void *) PICK(pointer, 3, const A *) PICK(pointer, 4, std::nullptr_t)
PICK(quality, 1, int *) PICK(quality, 2, const int *) PICK(quality, 3, const volatile int *)
struct Meters { float value; CONSTEXPR Meters(float v) : value(v) {} CONSTEXPR explicit operator bool() const { return value != 0; } };
struct Strict { CONSTEXPR explicit Strict(int) {} };
struct Both { CONSTEXPR operator int() const { return 1; } CONSTEXPR operator float() const { return 2; } };
struct Index { int i; CONSTEXPR operator int() const { return i; } };
struct Reference { int *p; CONSTEXPR operator int &() const { return *p; } };
struct Pointer { int *p; CONSTEXPR operator int *() const { return p; } };
struct Two { int a, b; };
PICK(user, 1, Meters) PICK(user, 2, Strict) PICK(user, 3, const char *)
PICK(braced, 1, std::initializer_list<int>) PICK(braced, 2, Two) PICK(braced, 3, int)
PICK(shaped, 1, Two) PICK(shaped, 2, const char *)
struct Bag { int n; CONSTEXPR Bag() : n(-1) {} CONSTEXPR Bag(int, int) : n(0) {} CONSTEXPR Bag(std::initializer_list<int> l) : n(0) { for (int x : l) n += x; } };
struct Object {
    CONSTEXPR int which() & { return 1; }
    CONSTEXPR int which() const & { return 2; }
    CONSTEXPR int which() && { return 3; }
    static CONSTEXPR int which(int) { return 4; }
};
struct Inner { int x; };
struct Middle { Inner *p; CONSTEXPR Inner *operator->() const { return p; } };
struct Outer { Middle m; CONSTEXPR Middle operator->() const { return m; } CONSTEXPR Inner &operator*() const { return *m.p; } };
struct Counter { int n; CONSTEXPR Counter &operator++() { ++n; return *this; } CONSTEXPR Counter operator++(int) { return {n++}; } CONSTEXPR int operator-() const { return -n; } CONSTEXPR int operator,(int k) const { return n * k; } };
enum class Flags { X = 1, Y = 2 };
CONSTEXPR Flags operator|(Flags a, Flags b) { return Flags(int(a) | int(b)); }
CONSTEXPR Flags &operator|=(Flags &a, Flags b) { return a = a | b; }
CONSTEXPR int only(int) { return 1; }
__device__ int only(float) = delete;
template <class X, class = void> constexpr bool accepts = false;
template <class X> constexpr bool accepts<X, std::void_t<decltype(only(X()))>> = true;
template <class X, class Y, class = void> constexpr bool fits = false;
template <class X, class Y> constexpr bool fits<X, Y, std::void_t<decltype(X{std::declval<Y>()})>> = true;

namespace geometry {
struct Dot { friend CONSTEXPR int hidden(Dot) { return 7; } };
PICK(found, 1, Dot)
inline namespace v2 { constexpr int version = 2; }
namespace detail::deep { PICK(far, 5) }
}
namespace { constexpr int shadowed = 1; }
namespace shortcut = geometry::detail::deep;
template <class X> CONSTEXPR int late(X x) { return declared_later(x); }
struct Later {};
PICK(declared_later, 6, Later)
struct Parent { PICK(f, 1, int) PICK(g, 1, int) };
struct Child : Parent { using Parent::f; PICK(f, 2, double) PICK(g, 2, double) };
CONSTEXPR int defaults(int a, int b = 2);
CONSTEXPR int defaults(int a = 1, int b) { return a * 10 + b; }
struct stat { int x; };
PICK(stat, 8, int)

__global__ void test(int *r)
{
    int i = 1;
    const int k = 2;
    volatile int w = 0;
    char c = 0;
    BOTH(number('a') == 1 && number(true) == 1 && number(1l) == 2 && number(1.f) == 3 && number(P) == 1 && number(T) == 4 && number("") == 5);
    RUNS(bind(i) == 1 && bind(k) == 2 && bind(1) == 3 && bind(std::move(i)) == 3 && bind(c) == 3 && bind(i + 0) == 3);
    C derived;
    RUNS(base(derived) == 2 && base(A()) == 1 && pointer(&derived) == 3 && pointer(r) == 2 && pointer(nullptr) == 4 && pointer(1.0) == 1);
    RUNS(quality(r) == 1 && quality(&k) == 2 && quality(&w) == 3);
    BOTH(user(1) == 1 && user(Strict(1)) == 2 && user(0) == 3 && (Meters(1) ? true : false) && !Meters(0));
    int as_int = Both();
    float as_float = Both();
    int a[3] = {4, 5, 6};
    RUNS(as_int == 1 && as_float == 2 && a[Index{2}] == 6 && Index{2} * 1.5 == 3 && (Index{1} << Index{2}) == 4 && -Index{1} < 0);
    Reference{a} += 3;
    int &bound = Reference{a + 1};
    RUNS(a[0] == 7 && &bound == a + 1 && Pointer{a}[2] == 6 && *(Pointer{a} + 1) == 5 && *Pointer{a} == 7 && Pointer{a} != nullptr);
    BOTH(braced({1, 2}) == 1 && braced(1) == 3 && shaped({1, 2}) == 1 && shaped({"a"}) == 2);
    BOTH(Bag{1, 2}.n == 3 && Bag(1, 2).n == 0 && Bag{}.n == -1 && Bag({4}).n == 4);
    Object object;
    const Object fixed{};
    RUNS(object.which() == 1 && fixed.which() == 2 && Object().which() == 3 && object.which(0) == 4);
    Inner inner{3};
    Outer outer{{&inner}};
    outer->x++;
    Counter counter{0};
    RUNS((*outer).x == 4 && (++counter)++.n == 1 && -counter == -2 && (counter, 4) == 8 && counter.operator-() == -2);
    Flags flags = Flags::X;
    RUNS((flags |= Flags::Y) == Flags{3} && operator|(flags, flags) > Flags::Y);
    FOLDS(accepts<int> && accepts<char> && !accepts<float> && !accepts<double> && !accepts<A>);
    FOLDS(fits<long, int> && !fits<int, long> && !fits<float, int> && !fits<int, float> && fits<double, float>);
    BOTH(found(geometry::Dot()) == 1 && hidden(geometry::Dot()) == 7 && geometry::version == 2 && shortcut::far() == 5 && late(Later()) == 6);
    int shadowed = 2;
    RUNS(shadowed + ::shadowed == 3 && Child().f(1) == 1 && Child().f(1.0) == 2 && Child().g(1) == 2 && Child().Parent::g(1) == 1);
    struct stat s = {stat(0)};
    RUNS(defaults() == 12 && defaults(3) == 32 && s.x == 8);
    FOLDS(static_cast<int (*)(long)>(number)(1) == 2);

    TYPE(c + c, int); TYPE(1u + 1l, long); TYPE(1ul + 1ll, unsigned long long); TYPE(1ll * 1.f, float); TYPE(c << 1l, int);
    TYPE(i, int); TYPE((i), int &); TYPE(++i, int &); TYPE(i++, int); TYPE(a[0], int &); TYPE(r - r, long); TYPE(&a, int (*)[3]);
    TYPE(inner.x, int); TYPE((inner.x), int &);  TYPE(bound, int &); TYPE(+P, int); TYPE(!r, bool);
    TYPE(i ? i : i, int &); TYPE(i ? i : k, const int &); TYPE(i ? c : 'a', char); TYPE(i ? c : 1.f, float); TYPE(i ? r : nullptr, int *);
    TYPE(i ? r : &k, const int *); TYPE(i ? A() : B(), A); TYPE(i ? Meters(1) : 2.f, Meters); TYPE(i ? "a" : "bc", const char *);
    TYPE((i, c), char &); TYPE(sizeof i, size_t); TYPE(i ? Index{1} : 2, int); TYPE(i ? P : P, Plain);
    FOLDS(std::is_convertible<void, void>::value && !std::is_convertible<void, int>::value);
}
