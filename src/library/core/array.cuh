// A strided view of an array. The runtime fills in these three fields, in this order.
namespace cw {

template <class T, int N> struct [[cw::layout("strided")]] array {
    static_assert(N >= 1, "cw::array needs at least one dimension");

    T *data;
    long shape[N];
    long strides[N]; // in bytes

    template <class... Indices> __device__ T &operator()(Indices... indices) const
    {
        static_assert(sizeof...(Indices) == N, "cw::array takes one index for each dimension");
        return *(T *)((char *)data + offset<0>(indices...));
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

private:
    template <int Axis, class... Rest> __device__ long offset(long index, Rest... rest) const
    {
        if constexpr (sizeof...(Rest) == 0)
            return index * strides[Axis];
        else
            return index * strides[Axis] + offset<Axis + 1>(rest...);
    }
};

} // namespace cw
