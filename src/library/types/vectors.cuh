// CUDA's vector types. OpenCL's have the same layout only with two or four elements, up to 16 bytes.
#pragma cw cuda_builtin

#define STRUCT_OF_4(name, T, attributes) \
    struct attributes name {             \
        T x, y, z, w;                    \
    };

#define MAKE_4(name, T)                             \
    __device__ name make_##name(T x, T y, T z, T w) \
    {                                               \
        return {x, y, z, w};                        \
    }

#define SHORTER_VECTORS(name, T, opencl)                                      \
    struct name##1 {                                                          \
        T x;                                                                  \
    };                                                                        \
    struct [[cw::native(#opencl, "opencl")]] alignas(2 * sizeof(T)) name##2 { \
        T x, y;                                                               \
    };                                                                        \
    struct name##3 {                                                          \
        T x, y, z;                                                            \
    };                                                                        \
    __device__ name##1 make_##name##1(T x)                                    \
    {                                                                         \
        return {x};                                                           \
    }                                                                         \
    __device__ name##2 make_##name##2(T x, T y)                               \
    {                                                                         \
        return {x, y};                                                        \
    }                                                                         \
    __device__ name##3 make_##name##3(T x, T y, T z)                          \
    {                                                                         \
        return {x, y, z};                                                     \
    }

#define ALSO_IN_OPENCL(name) [[cw::native(#name, "opencl")]]

#define NARROW(name, T)                                                     \
    SHORTER_VECTORS(name, T, name##2)                                       \
    STRUCT_OF_4(name##4, T, ALSO_IN_OPENCL(name##4) alignas(4 * sizeof(T))) \
    MAKE_4(name##4, T)

#define WIDE(name, T, opencl)                \
    SHORTER_VECTORS(name, T, opencl##2)      \
    STRUCT_OF_4(name##4, T, alignas(16))     \
    STRUCT_OF_4(name##4_16a, T, alignas(16)) \
    STRUCT_OF_4(name##4_32a, T, alignas(32)) \
    MAKE_4(name##4, T)

NARROW(char, signed char)
NARROW(uchar, unsigned char)
NARROW(short, short)
NARROW(ushort, unsigned short)
NARROW(int, int)
NARROW(uint, unsigned)
NARROW(float, float)
WIDE(long, long, long)
WIDE(ulong, unsigned long, ulong)
WIDE(longlong, long long, long)
WIDE(ulonglong, unsigned long long, ulong)
WIDE(double, double, double)

struct dim3 {
    unsigned x, y, z;

    __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    __device__ constexpr operator uint3() const
    {
        return uint3{x, y, z};
    }
};

// NVRTC has these types, but not their functions.
#pragma cw addition
#define MAKE_ALIGNED(name, T) MAKE_4(name##4_16a, T) MAKE_4(name##4_32a, T)

MAKE_ALIGNED(long, long)
MAKE_ALIGNED(ulong, unsigned long)
MAKE_ALIGNED(longlong, long long)
MAKE_ALIGNED(ulonglong, unsigned long long)
MAKE_ALIGNED(double, double)
