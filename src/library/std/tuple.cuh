// <tuple>
#include "shorthand.inc"

#define PAIR pair<A, B>
#define TUPLE tuple<Types...>

namespace std {

template <class... Types> struct tuple {
    __device__ constexpr void assign(const tuple &) {}
    RETURNING(bool, operator==, (const tuple &) const, true)
    RETURNING(bool, operator<, (const tuple &) const, false)
};

// The rest is a base, so that the empty end of the chain takes no room.
template <class First, class... Rest> struct tuple<First, Rest...> : tuple<Rest...> {
    First head;

    __device__ constexpr tuple() : tuple<Rest...>(), head() {}
    __device__ constexpr tuple(const First &head, const Rest &...rest)
        : tuple<Rest...>(rest...), head(head)
    {
    }
    tuple(const tuple &) = default;
    template <class Other, class... Others, __cw_enable_if<sizeof...(Others) == sizeof...(Rest)> = 0>
    __device__ constexpr tuple(const tuple<Other, Others...> &other)
        : tuple<Rest...>(other.tail()), head(other.head)
    {
    }

    __device__ constexpr tuple<Rest...> &tail()
    {
        return *this;
    }
    __device__ constexpr const tuple<Rest...> &tail() const
    {
        return *this;
    }

    // Elements that are references, as those of `tie`, are assigned through.
    template <class Other> __device__ constexpr void assign(const Other &other)
    {
        head = other.head;
        tail().assign(other.tail());
    }
    RETURNING(tuple &, operator=, (const tuple &other), assign(other), *this)
    template <class... Others>
    RETURNING(tuple &, operator=, (const tuple<Others...> &other), assign(other), *this)
    template <class A, class B>
    RETURNING(tuple &, operator=, (const PAIR &other), head = other.first, tail().head = other.second, *this)

    RETURNING(bool, operator==, (const tuple &other) const, head == other.head && tail() == other.tail())
    RETURNING(bool, operator<, (const tuple &other) const,
              head < other.head || (!(other.head < head) && tail() < other.tail()))
    ORDERED_BY_LESS(tuple)
};

template <class... Types> RETURNING(TUPLE, make_tuple, (Types... values), TUPLE(values...))
template <class... Types> RETURNING(tuple<Types &...>, tie, (Types &...places), tuple<Types &...>(places...))

template <size_t I, class Tuple> __device__ constexpr auto &__cw_tuple_element(Tuple &whole)
{
    if constexpr (I == 0)
        return whole.head;
    else
        return __cw_tuple_element<I - 1>(whole.tail());
}

template <class... Types> struct tuple_size<TUPLE> : integral_constant<size_t, sizeof...(Types)> {};
template <size_t I, class First, class... Rest>
struct tuple_element<I, tuple<First, Rest...>>
    : conditional_t<I == 0, type_identity<First>, tuple_element<I - 1, tuple<Rest...>>> {};

GETTERS(TUPLE, __cw_tuple_element<I>(whole), class... Types)

} // namespace std
