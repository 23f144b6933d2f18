// OpenCL C's integer functions, and those that take integers and reals alike.

namespace opencl {

// Defines `name` for scalars and vectors, from a formula in lanes of type T.
#define CLPROG_INTEGER(name, parameters, ...)                                               \
    template <class... A>                                                                   \
        requires Integer<Lane<Common<A...>>>                                                \
    auto name(A... arguments) {                                                             \
        using T = Lane<Common<A...>>;                                                       \
        return lanewise([] parameters { return __VA_ARGS__; }, Common<A...>(arguments)...); \
    }

template <class T>
constexpr int bits_in = 8 * sizeof(T);

template <class T>
T high_product(T x, T y) {
    if constexpr (sizeof(T) < 8) {
        return T(Either<is_signed<T>, long, ulong>(x) * y >> bits_in<T>);
    } else if constexpr (is_signed<T>) {
        return __mul64hi(x, y);
    } else {
        return __umul64hi(x, y);
    }
}

template <class T>
T rotate_left(T x, int count) {
    const UnsignedLike<T> bits = x;
    return T(bits << (count & (bits_in<T> - 1)) | bits >> (-count & (bits_in<T> - 1)));
}

template <class T>
T saturated_sum(T x, T y) {
    if (y > 0) return x > highest<T> - y ? highest<T> : x + y;
    return x < lowest<T> - y ? lowest<T> : x + y;
}

template <class T>
T saturated_difference(T x, T y) {
    if (y > 0) return x < lowest<T> + y ? lowest<T> : x - y;
    return x > highest<T> + y ? highest<T> : x - y;
}

template <class T>
UnsignedLike<T> gap(T x, T y) {
    return x > y ? UnsignedLike<T>(x) - UnsignedLike<T>(y) : UnsignedLike<T>(y) - UnsignedLike<T>(x);
}

CLPROG_INTEGER(abs, (T x), gap(x, T(0)))
CLPROG_INTEGER(abs_diff, (T x, T y), gap(x, y))
CLPROG_INTEGER(add_sat, (T x, T y), saturated_sum(x, y))
CLPROG_INTEGER(sub_sat, (T x, T y), saturated_difference(x, y))
CLPROG_INTEGER(hadd, (T x, T y), T((x >> 1) + (y >> 1) + (x & y & 1)))
CLPROG_INTEGER(rhadd, (T x, T y), T((x >> 1) + (y >> 1) + ((x | y) & 1)))
CLPROG_INTEGER(clz, (T x), T(sizeof(T) == 8 ? __clzll(x) : __clz(UnsignedLike<T>(x)) - 32 + bits_in<T>))
CLPROG_INTEGER(popcount, (T x), T(__popcll(UnsignedLike<T>(x))))
CLPROG_INTEGER(mul_hi, (T x, T y), high_product(x, y))
CLPROG_INTEGER(mad_hi, (T x, T y, T z), T(high_product(x, y) + z))
CLPROG_INTEGER(mul24, (T x, T y), T(x* y))
CLPROG_INTEGER(mad24, (T x, T y, T z), T(x* y + z))
CLPROG_INTEGER(rotate, (T x, T y), rotate_left(x, int(y)))

template <class A, class B>
Common<A, B> min(A a, B b) {
    using T = Lane<Common<A, B>>;
    if constexpr (Floating<T>) {
        return fmin(a, b);
    } else {
        return lanewise([](T x, T y) { return y < x ? y : x; }, a, b);
    }
}

template <class A, class B>
Common<A, B> max(A a, B b) {
    using T = Lane<Common<A, B>>;
    if constexpr (Floating<T>) {
        return fmax(a, b);
    } else {
        return lanewise([](T x, T y) { return x < y ? y : x; }, a, b);
    }
}

template <class T, class Low, class High>
auto clamp(T value, Low low, High high) {
    return min(max(value, low), high);
}

// A scalar condition is true if it is not zero, and a lane if its top bit is set.
template <class A, class B, class Condition>
    requires Integer<Lane<Condition>>
Common<A, B> select(A a, B b, Condition condition) {
    using T = Lane<Common<A, B>>;
    return lanewise(
        [](T x, T y, SignedLike<Lane<Condition>> c) { return (width<Condition> == 1 ? c != 0 : c < 0) ? y : x; }, a, b,
        condition);
}

template <class A, class B, class C>
Common<A, B, C> bitselect(A a, B b, C c) {
    using T = Lane<Common<A, B, C>>;
    using Bits = UnsignedLike<T>;
    return lanewise(
        [](T x, T y, T z) {
            const Bits mask = same_bits<Bits>(z);
            return same_bits<T>(Bits((same_bits<Bits>(x) & ~mask) | (same_bits<Bits>(y) & mask)));
        },
        a, b, c);
}

template <class T>
    requires Integer<Lane<T>>
int count_top_bits(T value) {
    int count = 0;
#pragma unroll
    for (int i = 0; i < int(width<T>); ++i) count += SignedLike<Lane<T>>(lane_of(value, i)) < 0;
    return count;
}

template <class T>
int any(T value) {
    return count_top_bits(value) > 0;
}

template <class T>
int all(T value) {
    return count_top_bits(value) == width<T>;
}

}  // namespace opencl
