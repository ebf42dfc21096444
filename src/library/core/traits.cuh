// The few type traits that the library's own signatures need. They load faster than those of `std`.

template <bool Condition, class T> struct __cw_enabled {};
template <class T> struct __cw_enabled<true, T> {
    typedef T type;
};
template <bool Condition, class T = int> using __cw_enable_if = typename __cw_enabled<Condition, T>::type;

// T, for a parameter that takes no part in deduction.
template <class T> using __cw_given = typename __cw_enabled<true, T>::type;

template <class T>
constexpr bool __cw_is_integer =
    __is_same(T, int) || __is_same(T, unsigned) || __is_same(T, long) || __is_same(T, unsigned long) ||
    __is_same(T, long long) || __is_same(T, unsigned long long) || __is_same(T, short) ||
    __is_same(T, unsigned short) || __is_same(T, char) || __is_same(T, signed char) ||
    __is_same(T, unsigned char) || __is_same(T, bool);

template <class T> constexpr bool __cw_is_real = __is_same(T, float) || __is_same(T, double);
template <class T> constexpr bool __cw_is_number = __cw_is_real<T> || __cw_is_integer<T>;
template <class T> constexpr bool __cw_is_signed = (T)-1 < (T)0;

template <class T>
constexpr T __cw_largest_integer = (T)(~0ull >> (64 - 8 * sizeof(T) + (__cw_is_signed<T> ? 1 : 0)));
template <class T> constexpr T __cw_smallest_integer = (T)~__cw_largest_integer<T>;
