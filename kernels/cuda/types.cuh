// OpenCL C's scalar types, and what the translated program needs of C++.

#define CLPROG_TYPE(...) ::opencl::Type<__VA_ARGS__>
#define CLPROG_TYPE_OF(...) ::opencl::Unreferenced<decltype(__VA_ARGS__)>

namespace opencl {

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using size_t = ulong;
using ptrdiff_t = long;
using intptr_t = long;
using uintptr_t = ulong;

template <class T>
struct Identity {
    using Type = T;
};
template <class T>
using Type = typename Identity<T>::Type;

template <class T>
Identity<T> strip_reference(Identity<T>);
template <class T>
Identity<T> strip_reference(Identity<T&>);
template <class T>
using Unreferenced = typename decltype(strip_reference(Identity<T>()))::Type;

template <bool Condition, class A, class B>
struct Choice : Identity<A> {};
template <class A, class B>
struct Choice<false, A, B> : Identity<B> {};
template <bool Condition, class A, class B>
using Either = typename Choice<Condition, A, B>::Type;

template <class A, class B>
constexpr bool is_same = false;
template <class A>
constexpr bool is_same<A, A> = true;
template <class T, class... Candidates>
constexpr bool is_among = (is_same<const volatile T, const volatile Candidates> || ...);

struct half;

template <class T>
concept Integer =
    __is_enum(T) ||
    is_among<T, bool, char, signed char, uchar, short, ushort, int, uint, long, ulong, long long, unsigned long long>;
template <class T>
concept Floating = is_among<T, half, float, double>;
template <class T>
concept Number = Integer<T> || Floating<T>;

template <class T>
using SignedLike =
    Either<sizeof(T) == 1, signed char, Either<sizeof(T) == 2, short, Either<sizeof(T) == 4, int, long>>>;
template <class T>
using UnsignedLike = Either<sizeof(T) == 1, uchar, Either<sizeof(T) == 2, ushort, Either<sizeof(T) == 4, uint, ulong>>>;

template <class T>
constexpr bool is_signed = T(-1) < T(0);
template <class T>
constexpr T highest = T(UnsignedLike<T>(-1) >> is_signed<T>);
template <class T>
constexpr T lowest = T(~highest<T>);

// A compound literal is an lvalue.
template <class T>
constexpr T& lvalue(T&& temporary) {
    return static_cast<T&>(temporary);
}

constexpr float not_a_number = -(0.0f / 0.0f);  // the quotient has its sign bit set

// Not __builtin_bit_cast, which early versions of NVRTC 12 lack.
template <class To, class From>
    requires(sizeof(To) == sizeof(From))
To same_bits(From value) {
    To result;
    memcpy(&result, &value, sizeof result);
    return result;
}

// A pointer that converts to any other, as in C.
struct AnyPointer {
    const volatile void* address;

    template <class T>
    operator T*() const {
        return (T*)address;
    }
    template <class T>
        requires is_same<T, bool>
    operator T() const {
        return address != nullptr;
    }
};
template <class T>
AnyPointer any_pointer(T* pointer) {
    return {pointer};
}
template <class T>
constexpr T any_pointer(T value) {
    return value;
}

// The bits of the nearest half, for tables that the compiler fills in.
constexpr ushort constant_half_bits(double value) {
    if (value != value) return 0x7FFF;
    const int sign = value < 0 || (value == 0 && 1 / value < 0) ? 0x8000 : 0;
    double units = (sign != 0 ? -value : value) * 0x1p24;
    if (units >= 0x1p40) return sign | 0x7C00;
    int exponent = 0;
    for (; units >= 2048; units /= 2) ++exponent;
    const int below = int(units);
    const bool rounds_up = units - below > 0.5 || (units - below == 0.5 && below % 2 == 1);
    return sign | (1024 * exponent + below + rounds_up);
}

template <class A, class B>
concept HalfOperands = (is_same<A, half> && (is_same<B, half> || Integer<B>)) || (Integer<A> && is_same<B, half>);

// Arithmetic goes through float, which has enough digits for + - * / to round as if done in half.
struct half {
    ushort bits;

    half() = default;
    template <class T>
        requires(Integer<T> || is_among<T, float, double>)
    constexpr half(T value) : bits(__builtin_is_constant_evaluated() ? constant_half_bits(value) : rounded(value)) {}

    operator float() const {
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
        return value;
    }

    constexpr half operator+() const { return *this; }
    constexpr half operator-() const {
        half negated = *this;
        negated.bits ^= 0x8000;
        return negated;
    }

private:
    template <class T>
    static ushort rounded(T value) {
        ushort result;
        if constexpr (is_same<T, double>) {
            asm("cvt.rn.f16.f64 %0, %1;" : "=h"(result) : "d"(value));
        } else {
            asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result) : "f"(float(value)));
        }
        return result;
    }
};

#define CLPROG_HALF_OPERATOR(op)                 \
    template <class A, class B>                  \
        requires HalfOperands<A, B>              \
    half operator op(A a, B b) {                 \
        return float(half(a)) op float(half(b)); \
    }                                            \
    template <Number B>                          \
    half& operator op##=(half & a, B b) {        \
        return a = a op b;                       \
    }
CLPROG_HALF_OPERATOR(+)
CLPROG_HALF_OPERATOR(-)
CLPROG_HALF_OPERATOR(*)
CLPROG_HALF_OPERATOR(/)

// `a << n` is translated to `a << Shift() << n`, and `a <<= n` to `a <<= Shift() = n`.
template <class T>
struct ShiftOperand {
    T value;
};
struct Shift {
    template <class T>
    constexpr ShiftOperand<T> operator=(T count) const {
        return {count};
    }
};

#define CLPROG_SHIFT_OPERATOR(op)                                             \
    template <class T>                                                        \
    constexpr ShiftOperand<T> operator op(T value, Shift) {                   \
        return {value};                                                       \
    }                                                                         \
    template <class T, class Count>                                           \
    constexpr auto operator op(ShiftOperand<T> left, Count count) {           \
        if constexpr (Integer<T>) {                                           \
            return left.value op(count & (8 * int(sizeof(+left.value)) - 1)); \
        } else {                                                              \
            return left.value op count;                                       \
        }                                                                     \
    }                                                                         \
    template <class T, class Count>                                           \
    auto operator op##=(T&& value, ShiftOperand<Count> count) {               \
        return +(value = +value op Shift() op count.value);                   \
    }
CLPROG_SHIFT_OPERATOR(<<)
CLPROG_SHIFT_OPERATOR(>>)

}  // namespace opencl
