// Where a thread of a generated kernel is in its launch, in 64 bits.
namespace cw {

#define POSITION(name, axis, number)                                 \
    __device__ long name()                                           \
    {                                                                \
        return (long)blockIdx.axis * blockDim.axis + threadIdx.axis; \
    }                                                                \
    [[cw::target("opencl")]] __device__ long name()                  \
    {                                                                \
        return (long)::get_global_id(number);                        \
    }

POSITION(position_x, x, 0)
POSITION(position_y, y, 1)
POSITION(position_z, z, 2)

} // namespace cw
