// The comparisons of <algorithm>, and the operator objects of <functional>.
#include "shorthand.inc"

namespace std {

template <class T> RETURNING(const T &, min, (const T &a, const T &b), b < a ? b : a)
template <class T> RETURNING(const T &, max, (const T &a, const T &b), a < b ? b : a)
template <class T>
RETURNING(const T &, clamp, (const T &x, const T &low, const T &high), x < low ? low : high < x ? high : x)

template <class T, class Less>
RETURNING(const T &, min, (const T &a, const T &b, Less less), less(b, a) ? b : a)
template <class T, class Less>
RETURNING(const T &, max, (const T &a, const T &b, Less less), less(a, b) ? b : a)
template <class T, class Less>
RETURNING(const T &, clamp, (const T &x, const T &low, const T &high, Less less),
          less(x, low) ? low : less(high, x) ? high : x)

#define OF_LIST(name)                                                          \
    template <class T> __device__ constexpr T name(initializer_list<T> values) \
    {                                                                          \
        T best = *values.begin();                                              \
        for (const T &value : values)                                          \
            best = std::name(best, value);                                     \
        return best;                                                           \
    }

OF_LIST(min)
OF_LIST(max)

#define OPERATOR_OBJECT(name, Result, symbol)                                                               \
    template <class T = void> struct name {                                                                 \
        RETURNING(Result, operator(), (const T &a, const T &b) const, a symbol b)                           \
    };                                                                                                      \
    template <> struct name<void> {                                                                         \
        template <class A, class B> RETURNING(auto, operator(), (const A &a, const B &b) const, a symbol b) \
    };

OPERATOR_OBJECT(plus, T, +)
OPERATOR_OBJECT(minus, T, -)
OPERATOR_OBJECT(multiplies, T, *)
OPERATOR_OBJECT(divides, T, /)
OPERATOR_OBJECT(modulus, T, %)
OPERATOR_OBJECT(bit_and, T, &)
OPERATOR_OBJECT(bit_or, T, |)
OPERATOR_OBJECT(bit_xor, T, ^)
OPERATOR_OBJECT(logical_and, bool, &&)
OPERATOR_OBJECT(logical_or, bool, ||)
OPERATOR_OBJECT(equal_to, bool, ==)
OPERATOR_OBJECT(not_equal_to, bool, !=)
OPERATOR_OBJECT(less, bool, <)
OPERATOR_OBJECT(less_equal, bool, <=)
OPERATOR_OBJECT(greater, bool, >)
OPERATOR_OBJECT(greater_equal, bool, >=)

} // namespace std
