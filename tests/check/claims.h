// Claims about C++, for crosswarp and for the host's compiler. A kernel counts in r[0] the claims that it
// has tried, and lists from r[2] the lines of the r[1] that are false.
#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

__device__ inline void claim(int *r, bool holds, int line)
{
    r[0]++;
    if (!holds)
        r[2 + r[1]++] = line;
}

#define RUNS(...) claim(r, (__VA_ARGS__), __LINE__)
#define FOLDS(...) static_assert(__VA_ARGS__)
#define BOTH(...)       \
    FOLDS(__VA_ARGS__); \
    RUNS(__VA_ARGS__)
#define TYPE(expression, ...) static_assert(std::is_same<decltype(expression), __VA_ARGS__>::value)
#define SAME(...) static_assert(std::is_same<__VA_ARGS__>::value)
#define CONSTEXPR __device__ constexpr
