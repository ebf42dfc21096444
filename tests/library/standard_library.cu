// Each CHECK sets one element of `passed`. `one` is 1. This is also plain C++, so that g++ can judge it.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

using namespace std;

struct Base {};
struct Derived : Base {
    int value;
};
struct Wrapped {
    __device__ explicit Wrapped(int) {}
};
enum class Small : uint8_t { first };

template <class A, class B> constexpr bool same = is_same<A, B>::value;

static_assert(same<remove_cv_t<const volatile int>, int> && same<remove_reference_t<int &&>, int>);
static_assert(same<remove_pointer_t<float *const>, float> && same<add_pointer_t<int &>, int *>);
static_assert(same<decay_t<const int (&)[3]>, const int *> && same<decay_t<const int &>, int>);
static_assert(same<decay_t<int(int)>, int (*)(int)> && same<remove_all_extents_t<int[2][3]>, int>);
static_assert(same<make_unsigned_t<long long>, unsigned long long> && same<make_signed_t<size_t>, long>);
static_assert(same<make_signed_t<const unsigned char>, const signed char>);
static_assert(same<common_type_t<char, int, float>, float> && same<underlying_type_t<Small>, uint8_t>);
static_assert(same<conditional_t<false, int, short>, short> && same<enable_if_t<true>, void>);
static_assert(same<invoke_result_t<plus<>, int, double>, double>);
static_assert(same<make_index_sequence<5>, index_sequence<0, 1, 2, 3, 4>>);
static_assert(is_integral_v<const bool> && !is_integral_v<float> && is_floating_point_v<double>);
static_assert(is_signed_v<char> && is_signed_v<float> && is_unsigned_v<bool> && !is_signed_v<Base>);
static_assert(is_pointer_v<int *> && !is_pointer_v<int[2]> && is_array_v<int[2]> && is_function_v<void()>);
static_assert(is_enum_v<Small> && is_scalar_v<Small> && is_empty_v<Base> && is_base_of_v<Base, Derived>);
static_assert(is_convertible_v<Derived *, Base *> && !is_convertible_v<Base *, Derived *>);
static_assert(is_constructible_v<Wrapped, int> && !is_convertible_v<int, Wrapped>);
static_assert(!is_default_constructible_v<Wrapped> && is_copy_constructible_v<Wrapped>);
static_assert(!is_constructible_v<int *, float *> && !is_constructible_v<int, Base>);
static_assert(conjunction_v<true_type, negation<false_type>> && !disjunction_v<false_type>);
static_assert(rank_v<int[2][3]> == 2 && extent_v<int[2][3], 1> == 3 && alignment_of_v<double> == 8);

static_assert(numeric_limits<int>::min() == -2147483647 - 1 && numeric_limits<int8_t>::max() == 127);
static_assert(numeric_limits<uint64_t>::max() == ~0ul && numeric_limits<const short>::lowest() == -32768);
static_assert(numeric_limits<bool>::max() && !numeric_limits<bool>::min() && numeric_limits<bool>::digits == 1);
static_assert(numeric_limits<long>::digits10 == 18 && !numeric_limits<Base>::is_specialized);
static_assert(numeric_limits<float>::max() == 3.40282347e38f && numeric_limits<float>::digits10 == 6);
static_assert(numeric_limits<double>::min_exponent10 == -307 && numeric_limits<double>::max_digits10 == 17);
static_assert(numeric_limits<float>::max_exponent10 == 38 && numeric_limits<float>::min_exponent == -125);
static_assert(std::max({1, 7, 3}) == 7 && std::clamp(9, 0, 5) == 5 && tuple_size_v<array<int, 4>> == 4);

template <size_t... Indices> __device__ int weighted(const array<int, 3> &values, index_sequence<Indices...>)
{
    return ((get<Indices>(values) * (int)Indices) + ...);
}

#define CHECK(...) *passed++ = (__VA_ARGS__)

__global__ void test(int one, int *passed)
{
    float nan = numeric_limits<float>::quiet_NaN(), unit = one;
    CHECK(std::isnan(std::min(nan, unit)) && std::min(unit, nan) == 1);
    CHECK(std::isnan(std::max(nan, unit)) && std::max(unit, nan) == 1);
    CHECK(std::min({3, one, 2}) == 1 && std::max(one, -5, greater<int>()) == -5);
    CHECK(std::clamp(unit, 2.0f, 3.0f) == 2 && std::hypot(unit, 2.0f, 2.0f) == 3);
    CHECK(unit + numeric_limits<float>::epsilon() > 1 && std::isinf(numeric_limits<double>::infinity() * one));
    CHECK(std::fpclassify(numeric_limits<float>::denorm_min() * one) == FP_SUBNORMAL && std::isnormal(unit));
    CHECK(std::isunordered(nan, unit) && !std::islessgreater(nan, unit) && std::isgreater(2, unit));

    int a = one, b = 2;
    std::swap(a, b);
    CHECK(a == 2 && b == 1 && std::exchange(a, 5) == 2 && a == 5);

    array<int, 3> values = {one, 2, 3}, others{};
    others.fill(4);
    int sum = 0;
    for (int value : values)
        sum += value;
    CHECK(sum == 6 && values.back() == 3 && values < others && values != others);
    values.swap(others);
    auto [first, second, third] = others;
    CHECK(first == 1 && third == 3 && weighted(others, make_index_sequence<3>()) == 8 && values[second] == 4);

    auto both = make_pair(one, 2.5f);
    auto &[whole, real] = both;
    whole += 1;
    CHECK(both.first == 2 && real == 2.5f && get<1>(both) == 2.5f && both < make_pair(2, 3.0f));

    auto three = make_tuple(one, 0.5, 'x');
    get<0>(three) = 9;
    auto [number, half, letter] = three;
    CHECK(number == 9 && half == 0.5 && letter == 'x' && three == make_tuple(9, 0.5, 'x'));
    tie(a, b) = make_tuple(7, 8);
    CHECK(a == 7 && b == 8);
    tie(a, b) = make_pair(b, a);
    CHECK(a == 8 && b == 7 && tie(a, b) > tie(b, a));

    int plain[] = {one, 2};
    CHECK(std::size(plain) == 2 && *std::begin(plain) == 1 && std::end(values) - std::data(values) == 3);
}
