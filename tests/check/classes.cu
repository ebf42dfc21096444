// Classes, lifetimes, initialisation and lambdas.
#include "claims.h"

// Appends a digit for each thing that happens to it.
struct Trace {
    int *log, id;
    __device__ void note(int digit) const { *log = *log * 10 + digit; }
    __device__ Trace(int *log, int id) : log(log), id(id) { note(id); }
    __device__ Trace(const Trace &o) : log(o.log), id(o.id) { note(7); }
    __device__ Trace(Trace &&o) : log(o.log), id(o.id) { note(8); }
    __device__ Trace &operator=(const Trace &) { note(9); return *this; }
    __device__ ~Trace() { note(id); }
};
struct Couple { Trace a, b; __device__ Couple(int *log) : a(log, 1), b(log, 2) {} };
struct Family : Couple { Trace c{a.log, 3}; using Couple::Couple; };
__device__ Trace make(int *log) { return Trace(log, 1); }
__device__ int take(Trace t) { return t.id; }
#define LOGS(expected, ...) { int log = 0; { __VA_ARGS__; } RUNS(log == expected); }

struct Left { int l = 1; };
struct Right { int r = 2; __device__ int get() const { return r; } };
struct Joined : Left, Right { int j = l + r; };
struct Deep { int a[2]; struct { int x, y; } in; char s[4]; };
struct Variant { int tag; union { int i; float f; struct { short lo, hi; }; }; };
class Account {
    mutable int reads = 0;
    int balance;
    friend __device__ int audit(const Account &);
public:
    enum Kind { SAVING = 4 };
    typedef long Money;
    static constexpr Money limit = 100;
    static inline constexpr int rates[2] = {1, 2};
    __device__ explicit Account(Money m = limit);
    __device__ Money get() const noexcept { return ++reads, balance + later(); }
    struct Receipt { int total = SAVING; };
    __device__ auto twice() const { return [*this] { return balance * 2; }; }
    __device__ void add(int k) { [=] { balance += k; }(); }
private:
    __device__ static int later() { return 0; }
};
__device__ Account::Account(Money m) : balance(m) {}
__device__ int audit(const Account &a) { return a.reads; }
struct alignas(16) Wide { char c; };
struct Range { int n; struct Iterator { int i; __device__ int operator*() const { return i; } __device__ void operator++() { i++; } __device__ bool operator!=(int end) const { return i != end; } }; __device__ Iterator begin() const { return {0}; } __device__ int end() const { return n; } };
struct Unique { int v; __device__ Unique(int v) : v(v) {} Unique(const Unique &) = delete; __device__ Unique(Unique &&o) : v(o.v) { o.v = 0; } };
struct HoldsUnique { Unique u; };
__device__ Unique pass(Unique u) { return u; }
struct Zeroed { int a; float b; Zeroed() = default; };
typedef struct { int x; } Old, *OldPointer;

__global__ void test(int *r)
{
    LOGS(1221, Trace a(&log, 1), b(&log, 2));
    LOGS(123321, Family f(&log));
    LOGS(11, Trace t = make(&log));
    LOGS(1711, Trace t = make(&log); take(t));
    LOGS(1811, Trace t = make(&log); take(std::move(t)));
    LOGS(1221, const Trace &t = make(&log); Trace(&log, 2));
    LOGS(12921, Trace t(&log, 1); t = Trace(&log, 2));
    LOGS(127721, Couple c(&log); Couple d = c; d.a.log = d.b.log = r + 63);
    LOGS(1221, Trace many[] = {{&log, 1}, {&log, 2}});
    LOGS(1122, for (int i = 1;; i++) { Trace t(&log, i); if (i == 1) continue; break; });
    LOGS(1711, Trace t(&log, 1); auto f = [t] { return t.id; }; f());

    Joined joined;
    Right *part = &joined, *none = (Joined *)nullptr;
    RUNS(joined.j == 3 && part->get() == 2 && static_cast<Joined *>(part) == &joined && part == &joined && !none);
    Joined listed{{5}, {6}};
    Right sliced = listed;
    RUNS(listed.j == 11 && sliced.r == 6);
    Deep flat = {1, 2, 3, 4, "ab"}, partial = {{1}}, named = {.in = {.y = 5}};
    RUNS(flat.in.y == 4 && flat.s[1] == 'b' && partial.a[1] == 0 && partial.s[3] == 0 && named.in.y == 5 && named.in.x == 0);
    Variant variant = {1, {0x20001}};
    RUNS(variant.lo == 1 && variant.hi == 2 && sizeof variant == 8);
    Account account;
    account.add(5);
    RUNS(account.get() == 105 && audit(account) == 1 && account.twice()() == 210 && Account::Receipt().total == account.SAVING);
    FOLDS(Account::rates[1] == 2);
    FOLDS(sizeof(Wide[2]) == 32 && alignof(Wide) == 16 && sizeof(Joined::j) == 4);
    int total = 0;
    for (int i : Range{4})
        total += i;
    for (auto x : {10, 20})
        total += x;
    RUNS(total == 36);
    HoldsUnique from{5}, to = std::move(from);
    RUNS(from.u.v == 0 && to.u.v == 5 && pass(3).v == 3 && Zeroed().b == 0 && int() == 0);
    FOLDS(!std::is_copy_constructible_v<Unique> && !std::is_copy_constructible_v<HoldsUnique> && std::is_move_constructible_v<HoldsUnique>);
    Old old{1};
    OldPointer pointer = &old;
    struct Local { int k; __device__ int operator()(int x) const { return k * x; } } local{3};
    RUNS(local(pointer->x) == 3);

    auto [x, y] = flat.in;
    auto &[first, second] = flat.a;
    const auto [key, value] = std::pair<int, float>(1, 2.5f);
    second = x + y;
    RUNS(flat.a[1] == 7 && first == 1 && key + value == 3.5f);
    TYPE(x, int); TYPE(value, const float);
    if (int n = total - 36; n)
        total = 0;
    else switch (int m = n + 1; m) { case 1: total++; }
    RUNS(total == 37);

    int n = 1, table[2] = {3, 4};
    constexpr int fixed = 5;
    auto by_value = [n]() mutable { return ++n; };
    auto by_reference = [&, k = n * 2](int d = 1) { n += k + d; };
    auto curried = [=](auto a) { return [=](auto b) { return a + b + n + table[1]; }; };
    by_value();
    by_reference();
    table[1] = 0;
    RUNS(by_value() == 3 && n == 4 && curried(1)(0.5) == 6.5 && [] { int a[fixed]; return sizeof a + fixed; }() == 25);
    auto variadic = [&n](auto... v) { return [&] { return (n + ... + v); }(); };
    [&m = n] { m = 10; }();
    RUNS(variadic(1, 2) == 13 && variadic() == 10);
    constexpr int (*plain)(int) = [](int v) { return -v; };
    BOTH(plain(2) == -2);
}
