// Cooperative groups: reductions, scans and copies. Operands meet in the order that they do on CUDA.

#pragma cw cuda_builtin <cooperative_groups/reduce.h>

namespace cooperative_groups {

#define OPERATION(name, combined)                                                                   \
    template <class T> struct name {                                                                \
        T operator()(T a, T b) const { return combined; }                                           \
    };

OPERATION(plus, a + b)
OPERATION(less, b < a ? b : a)
OPERATION(greater, a < b ? b : a)
OPERATION(bit_and, a & b)
OPERATION(bit_or, a | b)
OPERATION(bit_xor, a ^ b)

template <unsigned Size, class Parent, class T, class Operation>
T reduce(const thread_block_tile<Size, Parent> &tile, T value, Operation operation)
{
    constexpr unsigned lanes = Size < 32 ? Size : 32;
    for (unsigned distance = lanes / 2; distance > 0; distance /= 2)
        value = operation(value, __cw_shuffle(__cw_tile_lanes(lanes), value, laneid() ^ distance));
    if constexpr (Size > 32)
        return tile.__cw_combine_warps(value, laneid() == 0, 0, Size / 32, operation);
    else
        return value;
}

template <class T, class Operation> T reduce(const coalesced_group &group, T value, Operation operation)
{
    return __cw_reduce_lanes(group.__cw_lanes, value, operation);
}

} // namespace cooperative_groups

#pragma cw cuda_builtin <cooperative_groups/scan.h>

namespace cooperative_groups {

// For a group within a warp, of at most Lanes threads.
template <unsigned Lanes, class Group, class T, class Operation>
T __cw_scan_lanes(const Group &group, T value, Operation operation)
{
    for (unsigned distance = 1; distance < Lanes; distance *= 2) {
        T below = group.shfl_up(value, distance);
        if (distance <= group.thread_rank())
            value = operation(value, below);
    }
    return value;
}

template <class T, class Operation> T inclusive_scan(const coalesced_group &group, T value, Operation operation)
{
    return __cw_scan_lanes<32>(group, value, operation);
}

template <unsigned Size, class Parent, class T, class Operation>
T inclusive_scan(const thread_block_tile<Size, Parent> &tile, T value, Operation operation)
{
    if constexpr (Size <= 32) {
        return __cw_scan_lanes<Size>(tile, value, operation);
    } else {
        unsigned warp = tile.thread_rank() / 32;
        value = __cw_scan_lanes<32>(thread_block_tile<32>(warp, Size / 32), value, operation);
        T before = tile.__cw_combine_warps(value, laneid() == 31, 0, warp, operation);
        return warp > 0 ? operation(value, before) : value;
    }
}

template <class Group, class T> T inclusive_scan(const Group &group, T value)
{
    return inclusive_scan(group, value, plus<T>());
}

// The value of the thread of the rank before.
template <class T> T __cw_previous(const coalesced_group &group, T value)
{
    return group.shfl_up(value, 1);
}

template <unsigned Size, class Parent, class T> T __cw_previous(const thread_block_tile<Size, Parent> &tile, T value)
{
    if constexpr (Size <= 32) {
        return tile.shfl_up(value, 1);
    } else {
        unsigned warp = tile.thread_rank() / 32;
        T in_warp = __cw_shuffle(0xffffffffu, value, __cw_lane_below(1, 32));
        T last = tile.__cw_combine_warps(value, laneid() == 31, warp > 0 ? warp - 1 : 0, 0, [](T a, T b) { return a; });
        return laneid() > 0 ? in_warp : last;
    }
}

template <class Group, class T, class Operation> T exclusive_scan(const Group &group, T value, Operation operation)
{
    T before = __cw_previous(group, inclusive_scan(group, value, operation));
    return group.thread_rank() > 0 ? before : T();
}

template <class Group, class T> T exclusive_scan(const Group &group, T value)
{
    return exclusive_scan(group, value, plus<T>());
}

} // namespace cooperative_groups

#pragma cw cuda_builtin <cooperative_groups/memcpy_async.h>

// Copying at once is one of the behaviours that an asynchronous copy allows.
namespace cooperative_groups {

template <class Group, class T> void memcpy_async(const Group &group, T *to, const T *from, size_t bytes)
{
    for (size_t i = group.thread_rank(); i < bytes; i += group.size())
        ((unsigned char *)to)[i] = ((const unsigned char *)from)[i];
}

template <class Group, class T>
void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count)
{
    for (size_t i = group.thread_rank(); i < room && i < count; i += group.size())
        to[i] = from[i];
}

template <class Group> void wait(const Group &group)
{
    group.sync();
}

template <unsigned Stages, class Group> void wait_prior(const Group &group)
{
    group.sync();
}

} // namespace cooperative_groups
