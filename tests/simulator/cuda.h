// CUDA's built-ins, after the CUDA C++ Programming Guide. Vector, half and complex types are the toolkit's
// own.
#pragma once

#include <vector_functions.h>
#include <vector_types.h>

#include "common.h"
#include "intrinsics.h"

#define __CUDACC__
#define __CUDA_ARCH__ 900

static const uint3 &threadIdx = (const uint3 &)sim::thread_index, &blockIdx = (const uint3 &)sim::block_index;
static const dim3 &blockDim = (const dim3 &)sim::block_size, &gridDim = (const dim3 &)sim::grid_size;
constexpr int warpSize = 32;

inline unsigned __activemask() { return (unsigned)sim::meet_active(0).present; }
inline void __syncwarp(unsigned mask = ~0u) { sim::meet_by_mask("__syncwarp", mask, 0); }
inline void __nanosleep(unsigned) { sim::sleep(); }
inline void __trap() { sim::fail("trap"); }

inline void __assertfail(const char *condition, const char *file, unsigned line, const char *, size_t)
{
    sim::fail("%s:%u: assertion `%s` failed", file, line, condition);
}

namespace sim
{

// The value of a lane that takes no part is undefined. This one is easy to spot.
constexpr uint64_t undefined = 0x7fc0dead7fc0dead;

// Small integers are promoted, as CUDA's overloads would do.
template <class T>
using Word =
    std::conditional_t<std::is_class_v<T>, T, decltype(+std::conditional_t<std::is_class_v<T>, int, T>())>;

template <class T> T shuffle(const char *kind, unsigned mask, T value, unsigned source)
{
    const Meeting &meeting = meet_by_mask(kind, mask, bits<uint64_t>(value));
    return bits<T>(meeting.present >> source & 1 ? meeting.values[source] : undefined);
}

inline unsigned segment(int width) { return lane & ~(width - 1); }

template <class Test> unsigned lanes_where(const char *kind, unsigned mask, uint64_t value, Test test)
{
    const Meeting &meeting = meet_by_mask(kind, mask, value);
    unsigned found = 0;
    for (unsigned i = 0; i < 32; i++)
        found |= (meeting.present >> i & 1 && test(meeting.values[i])) << i;
    return found;
}

inline unsigned vote(const char *kind, unsigned mask, bool predicate)
{
    return lanes_where(kind, mask, predicate, [](uint64_t other) { return other; });
}

template <class T, class Combine> T reduce(const char *kind, unsigned mask, T value, Combine combine)
{
    const Meeting &meeting = meet_by_mask(kind, mask, bits<uint64_t>(value));
    for (unsigned i = 0; i < 32; i++)
        if (meeting.present >> i & 1 && i != lane)
            value = combine(value, bits<T>(meeting.values[i]));
    return value;
}

} // namespace sim

template <class T> sim::Word<T> __shfl_sync(unsigned mask, T value, int source, int width = 32)
{
    return sim::shuffle<sim::Word<T>>("__shfl_sync", mask, value,
                                      sim::segment(width) | (source & (width - 1)));
}

template <class T> sim::Word<T> __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32)
{
    bool is_inside = sim::lane >= sim::segment(width) + delta % 32;
    return sim::shuffle<sim::Word<T>>("__shfl_up_sync", mask, value,
                                      sim::lane - (is_inside ? delta % 32 : 0));
}

template <class T> sim::Word<T> __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32)
{
    bool is_inside = sim::lane + delta % 32 < sim::segment(width) + width;
    return sim::shuffle<sim::Word<T>>("__shfl_down_sync", mask, value,
                                      sim::lane + (is_inside ? delta % 32 : 0));
}

// Lanes may read from earlier segments, but not from later ones.
template <class T> sim::Word<T> __shfl_xor_sync(unsigned mask, T value, int flipped, int width = 32)
{
    unsigned source = sim::lane ^ (flipped & 31);
    return sim::shuffle<sim::Word<T>>("__shfl_xor_sync", mask, value,
                                      source < sim::segment(width) + width ? source : sim::lane);
}

inline unsigned __ballot_sync(unsigned mask, int predicate)
{
    return sim::vote("__ballot_sync", mask, predicate);
}
inline int __any_sync(unsigned mask, int predicate) { return sim::vote("__any_sync", mask, predicate) != 0; }
inline int __all_sync(unsigned mask, int predicate) { return sim::vote("__all_sync", mask, !predicate) == 0; }

template <class T> unsigned __match_any_sync(unsigned mask, T value)
{
    uint64_t own = sim::bits<uint64_t>(value);
    return sim::lanes_where("__match_any_sync", mask, own, [=](uint64_t other) { return other == own; });
}

template <class T> unsigned __match_all_sync(unsigned mask, T value, int *predicate)
{
    uint64_t own = sim::bits<uint64_t>(value);
    *predicate =
        !sim::lanes_where("__match_all_sync", mask, own, [=](uint64_t other) { return other != own; });
    return *predicate ? mask : 0;
}

inline int __uni_sync(unsigned mask, int predicate)
{
    return !sim::lanes_where("__uni_sync", mask, !predicate,
                             [=](uint64_t other) { return other != !predicate; });
}

#define SIM_REDUCTION(T, name, result)                                                \
    inline T name(unsigned mask, T value)                                             \
    {                                                                                 \
        return sim::reduce(#name, mask, value, [](T a, T b) { return (T)(result); }); \
    }

SIM_REDUCTION(int, __reduce_add_sync, (unsigned)a + b)
SIM_REDUCTION(int, __reduce_min_sync, min(a, b))
SIM_REDUCTION(int, __reduce_max_sync, max(a, b))
SIM_REDUCTION(unsigned, __reduce_add_sync, a + b)
SIM_REDUCTION(unsigned, __reduce_min_sync, min(a, b))
SIM_REDUCTION(unsigned, __reduce_max_sync, max(a, b))
SIM_REDUCTION(unsigned, __reduce_and_sync, a &b)
SIM_REDUCTION(unsigned, __reduce_or_sync, a | b)
SIM_REDUCTION(unsigned, __reduce_xor_sync, a ^ b)
