// Sizes and offsets are CUDA's: each struct is written by member and read back as bytes.
#include "log.cuh"

struct Empty {};
struct Tail { double d; char c; __device__ Tail() = default; __device__ Tail(int v) : d(v), c(v) {} };
struct Reuses : Empty, Tail { char e; short f; };
struct Two : Tail { Empty empty; char g; };
struct Left { int l; };
struct Right { short r; };
struct Both : Left, Right { char b; };
struct Bits { unsigned a : 3; int b : 9; unsigned : 0; bool c : 1; char d; long long e : 40; unsigned : 5; unsigned char f : 7; };
struct __attribute__((packed)) Packed { char a; int b; short c; double d; };
#pragma pack(push, 2)
struct Paired { char a; long long b; unsigned c : 21; unsigned d : 30; };
#pragma pack(pop)
struct Aligned { char a; alignas(32) short b; char c; };
struct Vectors { char a; float3 b; char c; float2 d; uchar3 e; double4 f; short4 g; };
struct Anonymous { char tag; union { int whole; struct { char low; short high; }; }; };
enum Tiny : char { TINY = 3 };
enum class Huge : unsigned long long { TOP = 1ull << 63 };
struct Enums { Tiny tiny; bool flag; Huge huge; };
union Overlay { char small; long long large; Left left; };

constexpr Bits CONSTANT_BITS = {5, -100, true, 'x', -3, 77};
constexpr Aligned CONSTANT_ALIGNED[2] = {{1, 2, 3}, {4}};

template <class T, class Fill> __device__ void show(Log log, Fill fill)
{
    __shared__ __align__(32) unsigned char bytes[sizeof(T)];
    for (auto &byte : bytes) byte = 0;
    fill(*reinterpret_cast<T *>(bytes));
    log.all(sizeof(T), alignof(T));
    for (auto byte : bytes) log(byte);
}

__global__ void test(long long *words, int one)
{
    Log log{words};
    show<Reuses>(log, [=](auto &s) { s.e = 1; s.f = 2; s.c = 3; s.d = one; });
    show<Two>(log, [](auto &s) { s.g = 1; s.c = 2; s.empty = Empty(); });
    show<Both>(log, [](auto &s) { s.b = 1; Right *right = &s; right->r = 2; static_cast<Both *>(right)->l = 3; });
    show<Bits>(log, [=](auto &s) { s.a = 13; s.b = -one; s.c = 2; s.d = 4; s.e = -5; s.f = 126; s.f += 3; s.b -= 300; });
    show<Packed>(log, [](auto &s) { s.a = 1; s.b = -2; s.c = 3; s.d = 4; });
    show<Paired>(log, [](auto &s) { s.a = 1; s.b = -2; s.c = 0x12345; s.d = 0x2abcdef1; });
    show<Aligned>(log, [](auto &s) { s.a = 1; s.b = 2; s.c = 3; });
    show<Vectors>(log, [](auto &s) { s.b.z = 1; s.c = 2; s.d.y = 3; s.e.z = 4; s.f.w = 5; *&s.g.z = 6; });
    show<Anonymous>(log, [](auto &s) { s.tag = 1; s.low = 2; s.high = 3; });
    show<Enums>(log, [](auto &s) { s.tiny = TINY; s.flag = 8; s.huge = Huge::TOP; });

    Reuses reuses;
    reuses.e = 7;
    reuses.f = 8;
    static_cast<Tail &>(reuses) = Tail(one);
    log.all(reuses.c, reuses.e, reuses.f);

    Bits bits = CONSTANT_BITS, built = {1, one, false, 2, one - 2};
    log.all(+bits.a, +bits.b, +bits.c, bits.d, +bits.e, +bits.f, +built.b, +built.e, +built.f, bits.a - 6 < 0);
    Aligned aligned = {1, 2};
    log.all(aligned.b, aligned.c, CONSTANT_ALIGNED[one].a, CONSTANT_ALIGNED[one - 1].c);
    static const Overlay zeros[2] = {};
    log(zeros[one].small);
    Both *none = one ? nullptr : (Both *)words;
    log(static_cast<Right *>(none) == nullptr);
}
