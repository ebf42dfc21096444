// Cooperative groups, after the CUDA C++ Programming Guide.
#pragma once

namespace cooperative_groups
{

// Some of a block's threads, by their ranks in it.
class thread_group
{
  public:
    thread_group(unsigned first, unsigned count, unsigned mask = 0) : first(first), count(count), mask(mask)
    {
    }
    unsigned size() const { return count; }
    unsigned num_threads() const { return count; }
    unsigned thread_rank() const
    {
        return mask ? __popc(mask & ((1u << sim::lane) - 1)) : in_block() - first;
    }
    unsigned meta_group_rank() const { return place; }
    unsigned meta_group_size() const { return places; }

    void sync() const
    {
        static unsigned arrivals[1024][11]; // for each tile that is wider than a warp
        if (mask)
            return __syncwarp(mask);
        if (count == block_threads())
            return __syncthreads();
        unsigned &arrived = arrivals[first][__ffs(count) - 1];
        for (unsigned complete = (arrived++ / count + 1) * count; arrived < complete;)
            sim::sleep();
    }

    // Calls `use` on the values of all members, in the order of their ranks.
    template <class T, class Use> auto gather(T value, Use use) const
    {
        alignas(T) static char places[1024][sizeof(T)];
        memcpy(places[in_block()], &value, sizeof value);
        sync();
        auto result = use([&](unsigned rank) { return *(T *)places[member(rank)]; });
        sync();
        return result;
    }

    template <class T> T shfl(T value, unsigned rank) const
    {
        return gather(value, [&](auto of) { return of(rank % count); });
    }
    template <class T> T shfl_up(T value, unsigned delta) const { return from(value, thread_rank() - delta); }
    template <class T> T shfl_down(T value, unsigned delta) const
    {
        return from(value, thread_rank() + delta);
    }
    template <class T> T shfl_xor(T value, unsigned flipped) const
    {
        return from(value, thread_rank() ^ flipped);
    }
    unsigned ballot(int predicate) const { return ranks_with(predicate != 0, true); }
    int any(int predicate) const { return ranks_with(predicate != 0, true) != 0; }
    int all(int predicate) const { return ranks_with(predicate != 0, false) == 0; }
    template <class T> unsigned match_any(T value) const { return ranks_with(value, value); }

    template <class T> unsigned match_all(T value, int &predicate) const
    {
        unsigned same = match_any(value);
        predicate = __popc(same) == (int)count;
        return predicate ? same : 0;
    }

    thread_group tile(unsigned size) const
    {
        unsigned start = thread_rank() / size * size, lanes = 0;
        for (unsigned rank = start; size <= 32 && rank < start + size && rank < count; rank++)
            lanes |= 1u << member(rank) % 32;
        thread_group part(lanes ? in_block() - sim::lane : first + start, is_coalesced ? __popc(lanes) : size,
                          lanes);
        part.place = start / size;
        part.places = (count + size - 1) / size;
        part.is_coalesced = is_coalesced;
        return part;
    }

    static unsigned in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
    static unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }

    unsigned first, count, mask;
    unsigned place = 0, places = 1;
    bool is_coalesced = false;

  private:
    unsigned member(unsigned rank) const
    {
        unsigned rest = mask;
        for (unsigned i = 0; i < rank; i++)
            rest &= rest - 1;
        return rest ? first + __ffs(rest) - 1 : mask ? in_block() : first + rank;
    }

    template <class T> T from(T value, unsigned rank) const
    {
        return shfl(value, rank < count ? rank : thread_rank());
    }

    template <class T> unsigned ranks_with(T value, T wanted) const
    {
        return gather(value, [&](auto of) {
            unsigned found = 0;
            for (unsigned rank = 0; rank < count; rank++)
                found |= (of(rank) == wanted) << rank % 32;
            return found;
        });
    }
};

struct thread_block : thread_group {
    thread_block() : thread_group(0, block_threads()) {}
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_dim() { return blockDim; }
    static dim3 dim_threads() { return blockDim; }
};

template <unsigned Size, class Parent = void> struct thread_block_tile : thread_group {
    thread_block_tile(const thread_group &group) : thread_group(group) {}
    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
};

struct coalesced_group : thread_group {
    explicit coalesced_group(unsigned lanes) : thread_group(in_block() - sim::lane, __popc(lanes), lanes)
    {
        is_coalesced = true;
    }
    coalesced_group(const thread_group &group) : thread_group(group) {}
};

struct grid_group {
    static unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long block_rank()
    {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static unsigned long long size() { return num_blocks() * thread_group::block_threads(); }
    static unsigned long long num_threads() { return size(); }
    static unsigned long long thread_rank()
    {
        return block_rank() * thread_group::block_threads() + thread_group::in_block();
    }
    static dim3 dim_blocks() { return gridDim; }
    static dim3 group_dim() { return gridDim; }
    static dim3 block_index() { return blockIdx; }
};

template <unsigned MaxThreads = 1024> struct block_tile_memory {
};

inline thread_block this_thread_block() { return {}; }
template <unsigned MaxThreads> thread_block this_thread_block(block_tile_memory<MaxThreads> &) { return {}; }
inline grid_group this_grid() { return {}; }
inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
inline thread_block_tile<1> this_thread() { return thread_block().tile(1); }
template <unsigned Size, class Parent> thread_block_tile<Size> tiled_partition(const Parent &parent)
{
    return parent.tile(Size);
}
inline thread_group tiled_partition(const thread_group &parent, unsigned size) { return parent.tile(size); }
inline coalesced_group tiled_partition(const coalesced_group &parent, unsigned size)
{
    return parent.tile(size);
}
template <class Label> coalesced_group labeled_partition(const thread_group &parent, Label label)
{
    coalesced_group part(__match_any_sync(parent.mask, label));
    unsigned leaders = __ballot_sync(parent.mask, part.thread_rank() == 0);
    part.place = __popc(leaders & ((part.mask & -part.mask) - 1));
    part.places = __popc(leaders);
    return part;
}
inline coalesced_group binary_partition(const thread_group &parent, bool label)
{
    coalesced_group part = labeled_partition(parent, label);
    part.place = part.places > 1 && label;
    return part;
}
inline void sync(const thread_group &group) { group.sync(); }
template <class Group> auto thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> auto group_size(const Group &group) { return group.size(); }

#define SIM_OPERATION(name, value)                     \
    template <class T> struct name {                   \
        T operator()(T a, T b) const { return value; } \
    };
SIM_OPERATION(plus, a + b)
SIM_OPERATION(less, b < a ? b : a)
SIM_OPERATION(greater, a < b ? b : a)
SIM_OPERATION(bit_and, a &b)
SIM_OPERATION(bit_or, a | b)
SIM_OPERATION(bit_xor, a ^ b)

template <class T, class Operation>
T fold_first(const thread_group &group, unsigned count, T value, Operation operation)
{
    return group.gather(value, [&](auto of) {
        T result = count ? of(0) : T{};
        for (unsigned rank = 1; rank < count; rank++)
            result = operation(result, of(rank));
        return result;
    });
}

template <class T, class Operation> T reduce(const thread_group &group, T value, Operation operation)
{
    return fold_first(group, group.size(), value, operation);
}
template <class T, class Operation = plus<T>>
T inclusive_scan(const thread_group &group, T value, Operation operation = {})
{
    return fold_first(group, group.thread_rank() + 1, value, operation);
}
template <class T, class Operation = plus<T>>
T exclusive_scan(const thread_group &group, T value, Operation operation = {})
{
    return fold_first(group, group.thread_rank(), value, operation);
}

} // namespace cooperative_groups
