// Each program appends what it sees to a log, whose first word is its length.
struct Log {
    long long *words;

    template <class T> __device__ T operator()(T value) const
    {
        words[++words[0]] = (long long)value;
        return value;
    }

    template <class... T> __device__ void all(T... values) const { ((*this)(values), ...); }
};
