// A strided view of an array. The runtime fills in these three fields, in this order.
namespace cw {

template <class T, int N> struct [[cw::layout("strided")]] array {
    static_assert(N >= 1, "cw::array needs at least one dimension");

    T *data;
    long shape[N];
    long strides[N]; // in bytes

    __device__ T &operator()(long i) const
    {
        static_assert(N == 1, "cw::array takes one index for each dimension");
        return *(T *)((char *)data + i * strides[0]);
    }

    __device__ T &operator()(long i, long j) const
    {
        static_assert(N == 2, "cw::array takes one index for each dimension");
        return *(T *)((char *)data + i * strides[0] + j * strides[1]);
    }

    template <class... Rest> __device__ T &operator()(long i, long j, long k, Rest... rest) const
    {
        static_assert(3 + sizeof...(Rest) == N, "cw::array takes one index for each dimension");
        long offset = i * strides[0] + j * strides[1] + k * strides[2];
        if constexpr (N > 3) {
            int axis = 3;
            ((offset += (long)rest * strides[axis++]), ...);
        }
        return *(T *)((char *)data + offset);
    }

    // An element of a one-dimensional array, and otherwise a view with one dimension fewer.
    __device__ decltype(auto) operator[](long index) const
    {
        T *first = (T *)((char *)data + index * strides[0]);
        if constexpr (N == 1) {
            return *first;
        } else {
            array<T, N - 1> slice;
            slice.data = first;
            for (int axis = 1; axis < N; axis++) {
                slice.shape[axis - 1] = shape[axis];
                slice.strides[axis - 1] = strides[axis];
            }
            return slice;
        }
    }

    __device__ long size() const
    {
        long count = 1;
        for (int axis = 0; axis < N; axis++)
            count *= shape[axis];
        return count;
    }

    template <class U, __cw_enable_if<__is_same(U, const T) && !__is_same(U, T)> = 0>
    __device__ operator array<U, N>() const
    {
        array<U, N> view;
        view.data = data;
        for (int axis = 0; axis < N; axis++) {
            view.shape[axis] = shape[axis];
            view.strides[axis] = strides[axis];
        }
        return view;
    }
};

} // namespace cw
